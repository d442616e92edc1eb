"""Find training text that gives a test set away."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from zhengzi.datasets.pairs import NOT_HAN, Pair
from zhengzi.language.arrays import Bools, Ints
from zhengzi.language.tokens import code_points

RUN = 14  # Han characters in a row that two texts do not share by chance
_MARKS = re.compile(r"[\W_]+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TEXTS_AT_ONCE = 4096


class Runs:
    """Every run of `RUN` Han characters in some texts, or all of a text's where it has fewer.

    A run is kept as a 64-bit hash: a tenth of the memory of a string.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        last = np.array([np.iinfo(np.uint64).max], np.uint64)  # gives every search a slot
        self._hashes = np.concatenate([*(hashes for hashes, _ in _hash_runs(texts)), last])
        self._hashes.sort()

    def found_in(self, texts: Iterable[str]) -> Bools:
        """For each text, whether it holds one of the runs."""
        found = [np.zeros(0, bool)]
        for hashes, firsts in _hash_runs(texts):
            order, hits = np.argsort(hashes), np.zeros(len(hashes), bool)
            sought = hashes[order]  # searches in order stay in the processor's cache
            hits[order] = self._hashes[np.searchsorted(self._hashes, sought)] == sought
            found.append(np.logical_or.reduceat(hits, firsts))
        return np.concatenate(found)

    def found_in_pairs(self, pairs: Sequence[Pair]) -> Bools:
        found = self.found_in(side for pair in pairs for side in pair)
        return found[::2] | found[1::2]

    @staticmethod
    def of_pairs(pairs: Iterable[Pair]) -> "Runs":
        return Runs(side for pair in pairs for side in set(pair))


def _hash_runs(texts: Iterable[str]) -> Iterator[tuple[Ints, Ints]]:
    """A block of texts at a time: the hashes of their runs, and where each text's begin."""
    padded = (NOT_HAN.sub("", text).ljust(RUN, "\0") for text in texts)
    while block := list(itertools.islice(padded, _TEXTS_AT_ONCE)):
        codes = code_points("".join(block)).astype(np.uint64)
        hashes = np.zeros(len(codes) - RUN + 1, np.uint64)
        for k in range(RUN):
            hashes += codes[k : k + len(hashes)]
            hashes *= _MULTIPLIER
        counts = np.array([len(text) - RUN + 1 for text in block])
        crossed = np.repeat(np.arange(len(block)) * (RUN - 1), counts)  # runs over a text's end
        yield hashes[np.arange(counts.sum()) + crossed], counts.cumsum() - counts


def purge(pairs: Iterable[Pair], tests: Iterable[Pair]) -> list[Pair]:
    """The pairs that share no source, target or long run with either side of a test pair."""
    pairs = list(pairs)
    return list(itertools.compress(pairs, ~Runs.of_pairs(tests).found_in_pairs(pairs)))


def purge_sources(pairs: Iterable[Pair], tests: Iterable[Pair]) -> list[Pair]:
    """The PSIF paper's weaker purge: only pairs whose source is a test's, but for its marks."""
    known = {_bare(pair.source) for pair in tests}
    return [pair for pair in pairs if _bare(pair.source) not in known]


def _bare(text: str) -> str:
    return _MARKS.sub("", text)


@dataclasses.dataclass(frozen=True)
class Leakage:
    """Counts of test rows. Sentences that differ only in marks and spaces are the same."""

    rows: int
    faulty: int
    same_source: int  # the source is a training source
    same_target: int  # the target is a training target
    faulty_same_target: int  # the same, among the rows that have an error
    shared_run: int  # either side shares a long run with training text: what `purge` removes


def measure_leakage(train: Sequence[Pair], test: Sequence[Pair]) -> Leakage:
    sources, targets = ({_bare(pair[side]) for pair in train} for side in (0, 1))
    faulty = [pair for pair in test if pair.source != pair.target]
    return Leakage(
        rows=len(test),
        faulty=len(faulty),
        same_source=sum(_bare(pair.source) in sources for pair in test),
        same_target=sum(_bare(pair.target) in targets for pair in test),
        faulty_same_target=sum(_bare(pair.target) in targets for pair in faulty),
        shared_run=len(test) - len(purge(test, train)),
    )
