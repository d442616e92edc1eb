"""Find training text that gives a test set away."""

import re
from collections.abc import Iterable, Iterator

from zhengzi.datasets.pairs import Pair

RUN = 14  # Han characters in a row that two texts do not share by chance
_NOT_HAN = re.compile(r"[^\u4e00-\u9fff]+")


def _runs(text: str) -> Iterator[str]:
    """Every run of `RUN` Han characters, or all of them where there are fewer."""
    han = _NOT_HAN.sub("", text)
    return (han[i : i + RUN] for i in range(max(1, len(han) - RUN + 1)))


def purge(pairs: Iterable[Pair], tests: Iterable[Pair]) -> list[Pair]:
    """The pairs that share no source, target or long run with either side of a test pair."""
    known = {run for pair in tests for side in set(pair) for run in _runs(side)}
    return [pair for pair in pairs if all(known.isdisjoint(_runs(side)) for side in pair)]
