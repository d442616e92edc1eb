"""A labelled pair: a text as it was written, and as it should be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhengzi.language.arrays import Ints
from zhengzi.language.tokens import CLS, FIRST_HAN, SEP, Vocabulary, code_points

UNREACHABLE = -1


class Pair(NamedTuple):
    source: str
    target: str


def align_tokens(vocabulary: Vocabulary, pairs: Sequence[Pair]) -> tuple[Ints, Ints]:
    """The equal-length pairs as two aligned streams of `[CLS] ... [SEP]` segments.

    A target that is not one known Han character in place of another is `UNREACHABLE`.
    """
    same_length = [pair for pair in pairs if len(pair.source) == len(pair.target)]
    typed = vocabulary.stream([pair.source for pair in same_length])
    source, target = ("\n".join(pair[side] for pair in same_length) for side in (0, 1))
    ids, starts = vocabulary.encode(source)
    wanted = vocabulary.lookup(target)[starts]
    wanted = np.where((ids >= FIRST_HAN) & (wanted >= FIRST_HAN), wanted, UNREACHABLE)
    changed = (code_points(source) != code_points(target))[starts]
    meant = typed.copy()
    meant[(typed != CLS) & (typed != SEP)] = np.where(changed, wanted, ids)
    return typed, meant
