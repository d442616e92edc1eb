"""Describe a set of pairs, as Tables 1 and 2 of the PSIF paper do."""

import dataclasses
import itertools
from collections.abc import Sequence

from zhengzi.datasets.pairs import Pair, find_changes


@dataclasses.dataclass(frozen=True)
class Statistics:
    sentences: int
    faulty: int
    errors: int  # characters replaced or extra, and gaps
    continuous: int  # sentences with errors side by side
    unequal: int  # pairs whose two sides differ in length
    min_length: int
    mean_length: float
    max_length: int


def describe(pairs: Sequence[Pair]) -> Statistics:
    lengths = [len(pair.source) for pair in pairs] or [0]
    spans = [list(changes) for pair in pairs if (changes := find_changes(*pair))]
    return Statistics(
        sentences=len(pairs),
        faulty=len(spans),
        errors=sum(map(len, spans)),
        continuous=sum(any(a[1] == b[0] for a, b in itertools.pairwise(row)) for row in spans),
        unequal=sum(not pair.same_length for pair in pairs),
        min_length=min(lengths),
        mean_length=sum(lengths) / len(lengths),
        max_length=max(lengths),
    )
