"""A system with no model, whose score shows how much of a test set is in the training set."""

import collections
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Hamming

from zhengzi.datasets.pairs import Pair

_MOST_CHANGED = 0.3  # of a sentence's characters; past that, the nearest is another sentence


def copy_nearest(train: Iterable[Pair], sources: Iterable[str]) -> list[str]:
    """For each source, the nearest training target of its length, or itself if none is near."""
    targets = collections.defaultdict(list)
    for target in dict.fromkeys(pair.target for pair in train):
        targets[len(target)].append(target)

    def nearest(source: str) -> str:
        limit = int(_MOST_CHANGED * len(source))
        found = process.extractOne(
            source, targets[len(source)], scorer=Hamming.distance, score_cutoff=limit
        )
        return found[0] if found else source

    return list(map(nearest, sources))
