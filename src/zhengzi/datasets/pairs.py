"""A labelled pair: a text as it was written, and as it should be."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from zhengzi.language.arrays import Ints
from zhengzi.language.tokens import CLS, FIRST_HAN, SEP, Vocabulary, code_points

UNREACHABLE = -1
HAN, NOT_HAN = re.compile("[\u4e00-\u9fff]"), re.compile("[^\u4e00-\u9fff]+")

Changes = dict[tuple[int, int], str]  # a span of the source, and what takes its place


class Pair(NamedTuple):
    source: str
    target: str

    @property
    def same_length(self) -> bool:
        return len(self.source) == len(self.target)


def find_changes(source: str, text: str) -> Changes:
    """What turns `source` into `text`, a character or a gap at a time.

    Texts of one length are compared place by place, as the field does; others are aligned.
    """
    if source == text:
        return {}
    if len(source) == len(text):
        return {(i, i + 1): b for i, (a, b) in enumerate(zip(source, text, strict=True)) if a != b}
    changes: Changes = {}
    for op in Levenshtein.editops(source, text, score_hint=1):
        step, i, j = op.tag, op.src_pos, op.dest_pos
        span = (i, i) if step == "insert" else (i, i + 1)
        changes[span] = changes.get(span, "") + ("" if step == "delete" else text[j])
    return changes


def align_tokens(vocabulary: Vocabulary, pairs: Sequence[Pair]) -> tuple[Ints, Ints]:
    """The equal-length pairs as two aligned streams of `[CLS] ... [SEP]` segments.

    A target that is not one known Han character in place of another is `UNREACHABLE`.
    """
    same_length = [pair for pair in pairs if pair.same_length]
    typed = vocabulary.stream([pair.source for pair in same_length])
    source, target = ("\n".join(pair[side] for pair in same_length) for side in (0, 1))
    ids, starts = vocabulary.encode(source)
    wanted = vocabulary.lookup(target)[starts]
    wanted = np.where((ids >= FIRST_HAN) & (wanted >= FIRST_HAN), wanted, UNREACHABLE)
    changed = (code_points(source) != code_points(target))[starts]
    meant = typed.copy()
    meant[(typed != CLS) & (typed != SEP)] = np.where(changed, wanted, ids)
    return typed, meant
