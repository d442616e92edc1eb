"""Decide which of the proposed edits are applied, and which are only suggested."""

import dataclasses
from collections.abc import Iterable

from zhengzi.edits import Claims, Edit, Kind, Result, apply_edits
from zhengzi.lexicon.review import Review
from zhengzi.scoring.scorer import check_share

SUGGESTION_FLOOR = 0.15


@dataclasses.dataclass(frozen=True)
class Policy:
    threshold: float

    def __post_init__(self) -> None:
        check_share("threshold", self.threshold)

    def decide(self, source: str, proposals: Iterable[Edit], lists: Review) -> Result:
        """Where edits overlap, one that is applied wins, and then one from the user's lists."""
        settled, taken = Claims(len(source), lists.settled), Claims(len(source))
        allowed = (edit for edit in proposals if settled.allow(edit.start, edit.end))
        ranked = sorted([*lists.edits, *allowed], key=lambda e: e.confidence < self.threshold)
        edits: list[Edit] = []
        suggestions: list[Edit] = []
        for edit in ranked:
            sure = edit.confidence >= self.threshold
            if (sure or edit.confidence >= SUGGESTION_FLOOR) and taken.allow(edit.start, edit.end):
                (edits if sure else suggestions).append(edit)
                taken.add(edit.start, edit.end)
                if edit.kind == Kind.DICTIONARY:  # an insertion beside it would mend it twice
                    taken.add(edit.start, edit.start)
                    taken.add(edit.end, edit.end)
        for chosen in edits, suggestions:
            chosen.sort(key=lambda edit: (edit.start, edit.end))
        return Result(source, apply_edits(source, edits), edits, suggestions)
