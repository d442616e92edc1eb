"""Weigh the evidence about a doubtful position, giving each candidate a calibrated confidence."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np

from zhengzi.language.arrays import Floats, softmax


@dataclasses.dataclass(frozen=True, eq=False)
class Ranker:
    """Log-odds against the typed character: linear in the named features, plus one hidden layer."""

    features: list[str]
    linear: Floats  # [features]
    hidden: Floats  # [features, units]
    output: Floats  # [units]

    @classmethod
    def plain(cls, rescored: bool) -> Self:
        """For a model that was not calibrated: the first pass, averaged with the masked one."""
        weights = {"odds": 1.0}
        if rescored:
            weights = {"odds": 0.5, "masked_odds": 0.5, "prior": 0.5, "one": -2.0}
        linear = np.array(list(weights.values()))
        return cls(list(weights), linear, np.zeros((len(weights), 0)), np.zeros(0))

    @classmethod
    def load(cls, path: Path) -> Self:
        table = json.loads(path.read_bytes())
        return cls(table.pop("features"), **{name: np.array(x) for name, x in table.items()})

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name).round(5) for name in ("linear", "hidden", "output")}
        table = {"features": self.features} | {name: x.tolist() for name, x in arrays.items()}
        path.write_text(json.dumps(table) + "\n", "utf-8")

    def __call__(self, evidence: Mapping[str, Floats]) -> Floats:
        """`[doubts, candidates]`. What a row leaves of 1 is the chance that no typo is there."""
        x = np.stack([evidence[name] for name in self.features], -1).astype(np.float64)
        return chances(x @ self.linear + np.tanh(x @ self.hidden) @ self.output)[:, :-1]


def chances(odds: Floats) -> Floats:
    """The probability of each candidate, then of the typed character, from their log-odds."""
    return softmax(np.pad(odds, ((0, 0), (0, 1))))
