"""Everything that is known of one system on one test set, as JSON or as tables."""

import dataclasses
import hashlib
import json
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from zhengzi.datasets.pairs import Pair
from zhengzi.evaluation.curves import Curve
from zhengzi.evaluation.error_types import TypeScore
from zhengzi.evaluation.metrics import LEVELS, TASKS, Scores
from zhengzi.evaluation.significance import Difference


@dataclasses.dataclass
class Report:
    test: str
    checksum: str  # of the pairs, whatever the format of their file
    system: str
    scores: Scores
    types: dict[str, dict[str, TypeScore]] = dataclasses.field(default_factory=dict)
    curve: Curve = dataclasses.field(default_factory=dict)
    lead: dict[str, dict[str, Difference]] = dataclasses.field(default_factory=dict)
    bootstrap: str = ""  # against what, and how, the lead was tested

    @property
    def signature(self) -> str:
        return f"{self.system}|data:{self.checksum}|{self.scores.signature}"

    def to_dict(self) -> dict[str, Any]:
        curve = [{"threshold": at, **scores.to_dict()} for at, scores in self.curve.items()]
        parts = {
            "types": _plain(self.types),
            "curve": curve,
            "bootstrap": self.bootstrap,
            "lead": _plain(self.lead),
        }
        head = {"test": self.test, **self.scores.to_dict(), "signature": self.signature}
        return head | {name: part for name, part in parts.items() if part}

    def lines(self) -> Iterator[str]:
        scores = self.scores
        yield f"{self.test}: {scores.rows:,} rows; {scores.skipped:,} of unequal length skipped"
        yield _row("", ["P", "R", "F1", "accuracy"])
        for level in LEVELS:
            for task, score in getattr(scores, level)._asdict().items():
                accuracy = [getattr(scores, f"{task}_accuracy")] if level == "sentence" else []
                yield _row(f"{level} {task}", _percent(*score, *accuracy))
        changed = _row("clean sentences changed", _percent(scores.clean_changed))
        yield f"{changed}  of {scores.clean_rows:,}"
        for scheme, types in self.types.items():
            yield _row(f"{scheme.upper()} error types", ["P", "R", "F1", "errors"])
            for name, (errors, *rates) in types.items():
                yield _row(f"  {name.replace('_', ' ')}", [*_percent(*rates), f"{errors:,}"])
        if self.lead:
            yield _row("lead in F1", ["points", "95% from", "to", "p"])
            for level, tasks in self.lead.items():
                for task, (*gaps, p) in tasks.items():
                    yield _row(f"  {level} {task}", [*_percent(*gaps), f"{p:.4f}"])
            yield f"  {self.bootstrap}"
        yield f"  {self.signature}"


def checksum(pairs: Sequence[Pair]) -> str:
    return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()[:8]


def mean_f1(reports: Sequence[Report]) -> dict[str, dict[str, float]]:
    """By level, then task; each test set weighs the same, as LEMON's domains do."""
    return {
        level: {
            task: statistics.fmean(getattr(getattr(r.scores, level), task).f1 for r in reports)
            for task in TASKS
        }
        for level in LEVELS
    }


def mean_lines(reports: Sequence[Report]) -> Iterator[str]:
    yield f"Mean F1 of {len(reports)} test sets"
    for level, tasks in mean_f1(reports).items():
        yield from (_row(f"{level} {task}", _percent(f1)) for task, f1 in tasks.items())


def _plain(groups: Mapping[str, Mapping[str, TypeScore | Difference]]) -> dict[str, Any]:
    return {k: {name: row._asdict() for name, row in rows.items()} for k, rows in groups.items()}


def _percent(*shares: float) -> list[str]:
    return [f"{100 * share:.2f}" for share in shares]


def _row(name: str, cells: Iterable[str]) -> str:
    return f"  {name:<24}" + "".join(f"{cell:>10}" for cell in cells)
