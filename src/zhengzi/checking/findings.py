"""Run a corrector over a document, and say where each of its edits is."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, Self

from zhengzi.documents import Document, Place, Run
from zhengzi.edits import Alternative, Edit, Kind, Result, in_order

_CHARACTERS_AT_ONCE = 32_000  # enough to fill the model's batches, and it bounds memory
_CONTEXT = 16  # characters on each side
_REASONS = {
    Kind.HOMOPHONE: "same sound",
    Kind.TONE: "same syllable, another tone",
    Kind.NEAR_SOUND: "similar sound",
    Kind.SHAPE: "similar shape",
    Kind.EXTRA: "extra character",
    Kind.MISSING: "missing character",
    Kind.DICTIONARY: "in your word list",
}


@dataclasses.dataclass(frozen=True, slots=True)
class Finding:
    run: int  # the number of the document's run, to which the edit's offsets refer
    edit: Edit
    place: Place
    before: str
    after: str
    is_confident: bool
    is_fixable: bool

    @property
    def message(self) -> str:
        return f"{wording(self.edit)} ({reason(self.edit.kind)}, {self.edit.confidence:.0%})"

    @property
    def verdict(self) -> str:
        """The message, with its doubt and its alternatives."""
        others = ", ".join(other.replacement or "delete" for other in self.edit.alternatives)
        doubt = "" if self.is_confident else "perhaps "
        return doubt + self.message + (others and f"; or {others}")

    @property
    def context(self) -> str:
        return f"{self.before}【{self.edit.original}】{self.after}"

    def to_row(self) -> list[Any]:
        flags = self.is_confident, self.is_fixable
        return [self.run, edit_to_row(self.edit), self.place, self.before, self.after, *flags]

    @classmethod
    def from_row(cls, row: list[Any]) -> Self:
        run, edit, place, *rest = row
        return cls(run, edit_from_row(edit), Place(*place), *rest)


def wording(edit: Edit) -> str:
    old, new = edit.original, edit.replacement
    return f"{old} → {new}" if old and new else f"delete {old}" if old else f"insert {new}"


def reason(kind: Kind) -> str:
    return _REASONS.get(kind, "likelier in context")


def edit_to_row(edit: Edit) -> list[Any]:
    others = [(other.replacement, other.confidence) for other in edit.alternatives]
    return [
        edit.start,
        edit.end,
        edit.original,
        edit.replacement,
        edit.kind,
        edit.confidence,
        others,
    ]


def edit_from_row(row: list[Any]) -> Edit:
    start, end, original, replacement, kind, confidence, others = row
    alternatives = tuple(Alternative(*other) for other in others)
    return Edit(start, end, original, replacement, Kind(kind), confidence, alternatives)


def find(
    document: Document, correct_batch: Callable[[list[str]], list[Result]]
) -> Iterator[Finding]:
    """The edits and suggestions for a document, in order."""
    return (finding for _, finding in find_in_runs(document, correct_batch))


def find_in_runs(
    document: Document,
    correct_batch: Callable[[list[str]], list[Result]],
    characters_at_once: int = _CHARACTERS_AT_ONCE,
) -> Iterator[tuple[Run, Finding]]:
    """Each of `find`'s findings, with its run."""
    for block in _blocks(document, characters_at_once):
        results = correct_batch([run.text for _, run in block])
        for (number, run), result in zip(block, results, strict=True):
            for edit, is_confident in in_order(result):
                if not document.ignores(run, edit):
                    finding = Finding(
                        number,
                        edit,
                        document.place(run, edit),
                        run.text[max(edit.start - _CONTEXT, 0) : edit.start].lstrip(),
                        run.text[edit.end : edit.end + _CONTEXT].rstrip(),
                        is_confident,
                        document.can_apply(run, edit),
                    )
                    yield run, finding


def choices(document: Document, run: Run, finding: Finding) -> list[Edit]:
    """The finding's edit, then its alternatives: those that the document can hold."""
    edit = finding.edit
    others = (dataclasses.replace(edit, replacement=x.replacement) for x in edit.alternatives)
    return [choice for choice in (edit, *others) if document.can_apply(run, choice)]


def _blocks(document: Document, characters: int) -> Iterator[list[tuple[int, Run]]]:
    block, size = [], 0
    for number, run in enumerate(document.runs()):
        block.append((number, run))
        size += len(run.text)
        if size >= characters:
            yield block
            block, size = [], 0
    if block:
        yield block
