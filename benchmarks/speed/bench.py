"""What every part is given: the models, the scale, a folder, and text that is held out."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zhengzi.datasets.pairs import Pair

CORES = len(os.sched_getaffinity(0))
SENTENCE = "少先队员因该为老人让坐"
# Whole documents with their natural typos; a set in which half the rows have one; clean text.
SETS = {
    "Documents": "cctc/train.tsv",
    "CSCD-NS test": "cscd-ns/test.tsv",
    "Clean news": "clean-news/rmrb.tsv",
}


@dataclasses.dataclass(frozen=True)
class Bench:
    data: Path
    model: str
    screen: str | None
    scale: float
    folder: Path  # the part's own, and deleted after it

    def scaled(self, size: float, least: int = 1) -> int:
        return max(round(size * self.scale), least)

    def rows(self, name: str) -> "list[Pair]":
        rows = _read(self.data / "pairs" / SETS[name])
        return rows[len(rows) // 2 :] if name == "Documents" else rows  # calibration reads the rest

    def pairs(self, characters: int, least: int = 200) -> "list[Pair]":
        """The documents in order, then the other sets, and round again. The size is scaled."""
        left, taken = self.scaled(characters, least), []
        for pair in itertools.cycle(row for name in SETS for row in self.rows(name)):
            if (left := left - len(pair.source)) < 0 and taken:
                break
            taken.append(pair)
        return taken

    def sentences(self, characters: int, least: int = 200) -> list[str]:
        return [pair.source for pair in self.pairs(characters, least)]


def size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))


def spread(texts: Sequence[str], count: int) -> list[str]:
    """At even steps from the first to the last."""
    return list(texts[:: max(len(texts) // count, 1)][:count])


@functools.cache
def _read(path: Path) -> "list[Pair]":
    from zhengzi.datasets.readers import read_pairs  # kept out of the processes that are measured

    return list(read_pairs(path))
