"""Toned pinyin for token ids, and how alike two readings sound."""

import enum
import re
from functools import cache, cached_property

import numpy as np

from zhengzi.language.arrays import Array, Ints, PairTable

NO_SOUND, MASKED_SOUND = 0, 1
_CONSONANTS = "bpmfdtnlgkhjqxzcsryw"


class Relation(enum.IntEnum):
    """How two readings differ, closest first."""

    SAME_TONE = 0
    SAME_SYLLABLE = 1
    FUZZY = 2
    ONE_KEY = 3
    SAME_INITIAL = 4
    SAME_FINAL = 5
    UNRELATED = 6


def toneless(syllable: str) -> str:
    return syllable.rstrip("12345")


@cache
def blur(syllable: str) -> str:
    """Merge the sounds that speakers and input methods confuse: z/zh, n/l, an/ang and so on."""
    merged = re.sub(r"^([zcs])h", r"\1", toneless(syllable))
    return re.sub(r"ng$", "n", re.sub(r"^n", "l", merged)).replace("v", "u")


def relate(a: str, b: str) -> Relation:
    """The relation of two toned syllables, such as `shui3` and `sui4`."""
    if a == b:
        return Relation.SAME_TONE
    a, b = toneless(a), toneless(b)
    if a == b:
        return Relation.SAME_SYLLABLE
    if blur(a) == blur(b):
        return Relation.FUZZY
    if _one_key_apart(*sorted((a, b), key=len)):
        return Relation.ONE_KEY
    if a[0] == b[0]:
        return Relation.SAME_INITIAL
    if blur(a).lstrip(_CONSONANTS) == blur(b).lstrip(_CONSONANTS):
        return Relation.SAME_FINAL
    return Relation.UNRELATED


def _one_key_apart(short: str, long: str) -> bool:
    if len(short) == len(long):
        return sum(x != y for x, y in zip(short, long, strict=True)) == 1
    return any(long[:k] + long[k + 1 :] == short for k in range(len(long)))


class Pinyin:
    """A default reading for each token, which a neighbouring character can override.

    A row of `overrides` is (left token, right token, which of the two it reads, syllable).
    """

    def __init__(self, syllables: list[str], default: Ints, overrides: Ints) -> None:
        self.syllables, self.default, self._overrides = syllables, default, overrides
        self._by_right, self._by_left = (
            PairTable(*overrides[overrides[:, 2] == side][:, [0, 1, 3]].T) for side in (0, 1)
        )

    def __call__(self, ids: Ints) -> Ints:
        """The syllable id of each token of a sequence. The right neighbour has the last word."""
        sounds = self.default[ids]
        for table, view in (self._by_left, sounds[1:]), (self._by_right, sounds[:-1]):
            found = table(ids[:-1], ids[1:])
            np.copyto(view, found, where=found > 0)
        return sounds

    def readings(self, token: int) -> list[str]:
        """The common readings of a token, its default first."""
        others = self.other_readings[self.other_readings[:, 0] == token, 1]
        return [self.syllables[i] for i in (self.default[token], *others)]

    @cached_property
    def other_readings(self) -> Ints:
        """Rows of (token, syllable): polyphones' second readings that several words attest."""
        left, right, side, syllable = self._overrides.astype(np.int32).T
        keys, uses = np.unique(np.where(side, right, left) << 16 | syllable, return_counts=True)
        return np.stack(np.divmod(keys[uses >= 3], 1 << 16), 1)

    @cached_property
    def toneless_ids(self) -> Ints:
        """For each syllable id, the first id that has the same syllable in any tone."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(toneless(s), i) for i, s in enumerate(self.syllables)])

    @cached_property
    def relations(self) -> Array:
        """`[syllable, token]`: the `Relation` of a syllable to the token's closest reading."""
        distinct, base = np.unique(self.toneless_ids, return_inverse=True)
        names = [toneless(self.syllables[i]) for i in distinct]
        table = np.array([[relate(a + "1", b + "2") for b in names] for a in names], np.uint8)
        between = table[base][:, base]
        np.fill_diagonal(between, Relation.SAME_TONE)
        relations = np.ascontiguousarray(between[:, self.default])
        for token, syllable in self.other_readings:
            relations[:, token] = np.minimum(relations[:, token], between[:, syllable])
        return relations
