"""Array types, and the small numeric helpers that several modules share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


def softmax(scores: Floats) -> Floats:
    """Softmax over the last axis."""
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def log_softmax(scores: Floats) -> Floats:
    """Log-softmax over the last axis."""
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def read_arrays(path: Path) -> dict[str, Array]:
    with np.load(path) as file:
        return dict(file)


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(path, **arrays)


class PairTable:
    """A sparse table from two token ids to an integer. An absent pair gives 0."""

    def __init__(self, left: Ints, right: Ints, values: Ints) -> None:
        keys = self._key(left, right)
        order = np.argsort(keys, kind="stable")
        # The sentinel gives every search a slot to land on.
        self._keys = np.append(keys[order], np.uint32(0xFFFFFFFF))
        self._values = np.append(values[order], values.dtype.type(0))

    @staticmethod
    def _key(left: Ints, right: Ints) -> Ints:
        return left.astype(np.uint32) << 16 | right.astype(np.uint32)

    def __call__(self, left: Ints, right: Ints) -> Ints:
        keys = self._key(left, right)
        slots = np.searchsorted(self._keys, keys)
        return np.where(self._keys[slots] == keys, self._values[slots], 0)


class Adam:
    """Moves `values` in place, for fits that are too small to need PyTorch."""

    def __init__(self, values: Floats) -> None:
        self._values, self._steps = values, 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def step(self, gradient: Floats, rate: Floats | float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient**2 - self._square)
        spread = np.sqrt(self._square / (1 - 0.999**self._steps)) + 1e-8
        self._values -= rate * self._mean / (1 - 0.9**self._steps) / spread
