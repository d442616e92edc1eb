"""How alike two characters look."""

from functools import cached_property

import numpy as np

from zhengzi.language.arrays import Array, Floats, Ints
from zhengzi.language.tokens import FIRST_HAN

GRADES = (0.01, 0.55, 0.75)  # the similarities at which two glyphs are faintly, fairly, very alike
_STEPS = 100


class Glyphs:
    """For each Han token, its nearest look-alikes and their similarity: about 0.3 to 1.4."""

    def __init__(self, neighbours: Ints, scores: Floats) -> None:
        self._neighbours = neighbours
        self._levels = np.round(scores.astype(np.float32).clip(0) * _STEPS).astype(np.uint8)

    def similarity(self, a: Ints, b: Ints) -> Floats:
        """The similarity of each pair of Han tokens; 0 where neither lists the other."""

        def listed(x: Ints, y: Ints) -> Array:
            row = x - FIRST_HAN
            return (self._levels[row] * (self._neighbours[row] == y[..., None])).max(-1)

        return np.maximum(listed(a, b), listed(b, a)) / np.float32(_STEPS)

    def similarity_to_all(self, ids: Ints) -> Floats:
        """`[len(ids), vocabulary]`: `similarity` against every token."""
        return self._dense[ids] / np.float32(_STEPS)

    @cached_property
    def _dense(self) -> Array:
        size = FIRST_HAN + len(self._neighbours)
        table = np.zeros((size, size), np.uint8)
        rows = np.arange(FIRST_HAN, size)[:, None]
        table[rows, self._neighbours] = self._levels
        table[self._neighbours, rows] = np.maximum(table[self._neighbours, rows], self._levels)
        return table


def grade(similarity: Floats) -> Ints:
    """0 for unlike glyphs, up to 3 for very alike."""
    return np.sum([similarity > edge for edge in GRADES], axis=0, dtype=np.uint8)
