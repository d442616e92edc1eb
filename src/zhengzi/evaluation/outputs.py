"""What a system made of a test set: from a corrector, or from any system's file."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from zhengzi.datasets import records, sighan
from zhengzi.datasets.columns import USUAL, Columns
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.readers import WORKBOOKS, is_spaced, parse_pairs, read_limited, read_pairs
from zhengzi.edits import Edit, Kind, Result, in_order, position
from zhengzi.errors import InputError

_NAMES = ["output", "prediction", "predict", "predicted", "pred", "hypothesis", "输出", "预测"]
_COLUMNS = Columns(USUAL.source, [*_NAMES, "text", *USUAL.target])
_TABLES = (".csv", *records.SUFFIXES)


@dataclasses.dataclass(frozen=True)
class Outputs:
    system: str  # names it in a signature
    texts: list[str]
    proposals: list[list[Edit]] | None = None  # applied or not, where the system tells them

    @classmethod
    def of_results(cls, system: str, results: Sequence[Result]) -> Self:
        proposals = [[edit for edit, _ in in_order(result)] for result in results]
        return cls(system, [result.text for result in results], proposals)


def read_outputs(path: Path, pairs: Sequence[Pair]) -> Outputs:
    """A line for each pair, or a table or JSON records of sources and outputs."""
    system, suffix = f"outputs:{path.name}", path.suffix.lower()
    text = "" if suffix in WORKBOOKS else read_limited(path)
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.rstrip())]
    if suffix in WORKBOOKS:
        rows = read_pairs(path, _COLUMNS)
    elif suffix in _TABLES or 2 * sum("\t" in line for line in lines) > len(lines):
        rows = parse_pairs(text, path, _COLUMNS)
    else:
        lines = lines if len(lines) == len(pairs) else list(filter(None, lines))
        if is_spaced(lines):
            lines = [line.replace(" ", "") for line in lines]
        _check_count(path, len(lines), len(pairs))
        return Outputs(system, lines)

    _check_count(path, len(rows), len(pairs))
    for n, (row, pair) in enumerate(zip(rows, pairs, strict=True), 1):
        if row.source != pair.source:
            raise InputError(
                f"{path}: row {n} is for {row.source[:30]!r}, not for {pair.source[:30]!r}"
            )
    saved = records.read_records(text, str(path)) if suffix in records.SUFFIXES else []
    return Outputs(system, [row.target for row in rows], _saved_proposals(saved))


def _check_count(path: Path, outputs: int, pairs: int) -> None:
    if outputs != pairs:
        raise InputError(f"{path}: there are {outputs:,} outputs for {pairs:,} pairs")


def _saved_proposals(saved: list[dict[str, Any]]) -> list[list[Edit]] | None:
    """The edits in Zhengzi's own JSON; `None` for another system's records."""

    def edit(e: dict[str, Any]) -> Edit:
        span, kind = (int(e["start"]), int(e["end"])), Kind(e.get("kind", Kind.OTHER))
        return Edit(*span, e["original"], str(e["replacement"]), kind, float(e["confidence"]))

    try:
        rows = (row["edits"] + row["suggestions"] for row in saved)
        return [sorted(map(edit, row), key=position) for row in rows] or None
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def read_test(
    path: Path, columns: Columns, outputs: Sequence[Path]
) -> tuple[list[Pair], list[Outputs]]:
    """A test set and systems' files for it. Those may be SIGHAN Result files, which go by id."""
    texts = {file: read_limited(file) for file in outputs if file.suffix.lower() not in WORKBOOKS}
    results = {
        file: sighan.parse_labels(text, str(file))
        for file, text in texts.items()
        if sighan.is_labels(text)
    }
    if not results:
        pairs = read_pairs(path, columns)
        return pairs, [read_outputs(file, pairs) for file in outputs]

    by_id = _labelled_pairs(path, list(results.values()))
    pairs, sources = list(by_id.values()), {key: pair.source for key, pair in by_id.items()}
    return pairs, [
        Outputs(f"outputs:{file.name}", sighan.apply_labels(sources, results[file], str(file)))
        if file in results
        else read_outputs(file, pairs)
        for file in outputs
    ]


def _labelled_pairs(path: Path, results: list[sighan.Labels]) -> dict[str, Pair]:
    """Labels can be scored with no Input file, as the official scorer does: on blank passages."""
    text = read_limited(path)
    if not (sighan.is_input(text) or sighan.is_labels(text)):
        raise InputError(f"{path}: a SIGHAN Result file is scored against a SIGHAN Truth file")
    if sighan.is_input(text) or sighan.other_half(path).is_file():
        return sighan.read_test(path, text)
    truth = sighan.parse_labels(text, str(path))
    blanks = {
        key: " "
        * max((at + 1 for each in (truth, *results) for at in each.get(key, ())), default=0)
        for key in truth
    }
    targets = sighan.apply_labels(blanks, truth, str(path))
    return dict(zip(blanks, map(Pair, blanks.values(), targets), strict=True))
