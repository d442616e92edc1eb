"""Read labelled pairs from files."""

from pathlib import Path

from zhengzi.datasets.pairs import Pair


def read_pairs(path: Path) -> list[Pair]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n"))
    return [Pair(*row) for row in rows if len(row) == 2]
