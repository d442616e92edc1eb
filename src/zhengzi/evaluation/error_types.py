"""Character-level correction scores by type of error.

The PSIF paper has a language model sort the errors, and the HCR paper has annotators. Here the
pinyin of the right character in its context, and the likeness of the glyphs, decide.
"""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from zhengzi.datasets.pairs import Changes, Pair
from zhengzi.edits import Kind
from zhengzi.evaluation.metrics import STRICT, Score, Settings, scored_rows
from zhengzi.language.kinds import kind_of
from zhengzi.language.tables import Language
from zhengzi.language.tokens import FIRST_HAN

SCHEMES = {
    "psif": ("homophone", "tone", "other"),
    "hcr": ("sound", "shape", "sound_and_shape", "other"),
}
_BY_SOUND = (Kind.HOMOPHONE, Kind.TONE, Kind.NEAR_SOUND)


class TypeScore(NamedTuple):
    """`recall` is what the PSIF paper calls accuracy."""

    errors: int
    precision: float
    recall: float
    f1: float


def classify(language: Language, typed: str, corrected: str) -> tuple[str, str]:
    """The types, in each of `SCHEMES`, of `typed` for the middle of three characters."""
    ids = language.vocabulary.lookup(corrected + typed)
    if len(corrected) != 3 or len(typed) != 1 or min(ids[1], ids[3]) < FIRST_HAN:
        return "other", "other"
    kind = kind_of(language, ids[:3], 1, int(ids[3]))
    looks = language.glyphs.similarity(ids[1:2], ids[3:])[0] > 0
    if kind not in _BY_SOUND:
        return "other", "shape" if looks else "other"
    return (
        "other" if kind == Kind.NEAR_SOUND else kind.value,
        "sound_and_shape" if looks else "sound",
    )


def score_types(
    language: Language, pairs: Sequence[Pair], outputs: Sequence[str], settings: Settings = STRICT
) -> dict[str, dict[str, TypeScore]]:
    """By scheme, then type. A wrong change counts against the type of error that it supposed."""
    right, changes, errors = (collections.Counter[tuple[str, str]]() for _ in range(3))
    for (source, target), output in scored_rows(pairs, outputs, settings):
        gold, made = settings.changes(source, target), settings.changes(source, output)
        for span in gold:
            types = _types(language, source, gold, span)
            errors.update(types)
            if made.get(span) == gold[span]:
                right.update(types)
                changes.update(types)
        for span, _ in made.items() - gold.items():
            if settings.strict or span not in gold:
                changes.update(_types(language, source, made, span))

    def type_score(key: tuple[str, str]) -> TypeScore:
        return TypeScore(errors[key], *Score.of(right[key], changes[key], errors[key]))

    return {s: {name: type_score((s, name)) for name in names} for s, names in SCHEMES.items()}


def _types(
    language: Language, source: str, changes: Changes, span: tuple[int, int]
) -> list[tuple[str, str]]:
    start, end = span
    left, right = (changes.get((i, i + 1), source[i : i + 1]) or " " for i in (start - 1, end))
    types = classify(language, source[start:end], left + changes[span] + right)
    return list(zip(SCHEMES, types, strict=True))
