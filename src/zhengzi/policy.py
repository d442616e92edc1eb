"""Decide which of a scorer's proposals are applied, and which are only suggested."""

import dataclasses
from collections.abc import Iterable

from zhengzi.edits import Edit, Result, apply_edits
from zhengzi.errors import InputError

SUGGESTION_FLOOR = 0.15


@dataclasses.dataclass(frozen=True)
class Policy:
    threshold: float

    def __post_init__(self) -> None:
        if isinstance(self.threshold, bool) or not isinstance(self.threshold, int | float):
            raise TypeError(f"threshold must be a number, not {type(self.threshold).__name__}")
        if not 0 <= self.threshold <= 1:
            raise InputError(f"threshold must be between 0 and 1, not {self.threshold}")

    def decide(self, source: str, proposals: Iterable[Edit]) -> Result:
        edits, suggestions = [], []
        for edit in proposals:
            if edit.confidence >= self.threshold:
                edits.append(edit)
            elif edit.confidence >= SUGGESTION_FLOOR:
                suggestions.append(edit)
        return Result(source, apply_edits(source, edits), edits, suggestions)
