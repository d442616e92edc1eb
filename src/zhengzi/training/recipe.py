"""A recipe: everything that decides a training run, read from one TOML file."""

import dataclasses
import tomllib
from pathlib import Path
from typing import Any, Self

Paths = list[Path]


@dataclasses.dataclass(frozen=True)
class Text:
    """Clean text, a passage a line, and its weight among the recipe's texts."""

    files: list[str]
    weight: float = 1.0


@dataclasses.dataclass(frozen=True)
class Noise:
    """What is done to clean text in one stage of a run. Rates are shares of the tokens."""

    typos: float = 0.06
    word_typos: float = 0.6  # whole-word homophones, relative to `typos`
    slips: float = 0.1  # dropped characters, and as many extra ones, relative to `typos`
    masks: float = 0.07
    pairs: float = 0.0  # the share of passages that are real pairs


@dataclasses.dataclass(frozen=True)
class Recipe:
    backbone: str
    text: list[Text]
    pairs: list[str]
    purge: list[str]  # test files, whose sentences are removed from `pairs`
    minutes: float
    architecture: dict[str, Any] = dataclasses.field(default_factory=dict)
    revision: str | None = None
    rank: int = 32
    learning_rate: float = 4e-4
    rows: int = 6  # rows of `Architecture.positions` tokens in each process's batch
    seed: int = 0
    anneal: float = 0.25  # the last part of the run, which has `final_noise`
    noise: Noise = Noise()
    final_noise: Noise = Noise(typos=0.03, masks=0.05, pairs=0.08)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        table["text"] = [Text(**text) for text in table["text"]]
        for stage in {"noise", "final_noise"} & table.keys():
            table[stage] = Noise(**table[stage])
        return cls(**table)


def expand(patterns: list[str]) -> Paths:
    return [path for pattern in patterns for path in sorted(Path().glob(pattern))]
