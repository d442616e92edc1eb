"""Word documents: the body, tables, text boxes, headers, footers, footnotes and endnotes."""

import collections
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from zhengzi.documents.document import Change, Changes, Document
from zhengzi.documents.office import Element, Package, element_at, lay_out, namespace
from zhengzi.documents.revisions import Reviser
from zhengzi.documents.runs import Run, Splice

_STORIES = "header", "footer", "footnotes", "endnotes"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_NOT_SHOWN = {"pPr", "rPr", "del", "moveFrom", "rt", "p", "drawing", "pict"}
_STAND_INS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "□", "object": "□"}


class _Paragraph(NamedTuple):
    part: str
    element: Element


class Word(Document):
    """Edits become tracked changes, and the others comments."""

    has_comments = True

    def __init__(self, name: str, data: bytes, columns: Sequence[str] = ()) -> None:
        super().__init__(name, data, columns)
        self._package = package = Package(name, data)
        with package.reading():
            self._main = package.main("document")
            self._w = namespace(package[self._main.part])
            self._parts = {self._main.part: ""}
            for kind in _STORIES:
                links = package.links(self._main.part, kind)
                self._parts |= {link.part: f"{kind}, " for link in links}

    def render(self, changes: Changes) -> bytes:
        draft = Word(self.name, self.data)  # so that this one stays as it was read
        with draft._package.reading():
            return draft._package.write(draft._revise(changes))

    def _read(self) -> Iterator[Run]:
        numbers: collections.Counter[str] = collections.Counter()
        with self._package.reading():
            for part, story in self._parts.items():
                for paragraph in self._package[part].iter(f"{self._w}p"):
                    if next(paragraph.iterancestors(f"{_COMPATIBILITY}Fallback"), None) is None:
                        numbers[story] += 1
                        yield Run(
                            lay_out([self._shown(node) for node in self._nodes(paragraph)]),
                            label=f"{story}paragraph {numbers[story]}",
                            origin=_Paragraph(part, paragraph),
                        )

    def _nodes(self, parent: Element) -> Iterator[Element]:
        """What a paragraph shows, without deleted text, ruby guides or its text boxes."""
        for child in parent.iterchildren("{*}*"):
            name = cast(str, child.tag).removeprefix(self._w)
            if name == "t" or name in _STAND_INS or name.endswith("}oMath"):
                yield child
            elif name not in _NOT_SHOWN and not name.startswith("{"):
                yield from self._nodes(child)

    def _shown(self, node: Element) -> tuple[str, bool]:
        name = cast(str, node.tag).removeprefix(self._w)
        return (node.text or "", False) if name == "t" else (_STAND_INS.get(name, "□"), True)

    def _revise(self, changes: Changes) -> set[str]:
        reviser = Reviser(self._package, self._main, list(self._parts))
        for run, made in list(self._changed_runs(changes)):
            part, paragraph = cast(_Paragraph, run.origin)
            if not all(change.comment for change in made):
                reviser.changed.add(part)
            if (twin := self._twins.get(paragraph)) is not None:
                self._revise_paragraph(reviser, twin, run, [c for c in made if not c.comment])
            self._revise_paragraph(reviser, paragraph, run, made)
        return reviser.changed

    def _revise_paragraph(
        self, reviser: Reviser, paragraph: Element, run: Run, changes: Sequence[Change]
    ) -> None:
        nodes = list(self._nodes(paragraph))
        # From the end backwards, since a node keeps the text before each cut.
        for edit, comment in reversed(changes):
            if comment:
                (first, start), (last, end) = map(element_at, run.span(edit))
                reviser.comment(nodes[first], start, nodes[last], end, comment, run.label)
                continue
            for splice in reversed(cast(list[Splice], run.splices(edit))):
                n, at = element_at(splice.start)
                reviser.replace(nodes[n], at, at + splice.end - splice.start, splice.text)
        reviser.tidy(paragraph)

    @functools.cached_property
    def _twins(self) -> dict[Element, Element]:
        """Word writes each text box twice, the second time for older programs."""
        twins = {}
        for part in self._parts:
            for both in self._package[part].iter(f"{_COMPATIBILITY}AlternateContent"):
                if len(both) > 1:
                    new, old = both[0].iter(f"{self._w}p"), both[-1].iter(f"{self._w}p")
                    for pair in zip(new, old, strict=False):
                        ours, theirs = (list(map(self._shown, self._nodes(p))) for p in pair)
                        if ours == theirs:
                            twins[pair[0]] = pair[1]
        return twins
