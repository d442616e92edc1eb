"""Which runs of three Han characters occur in clean text, as a Bloom filter."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from zhengzi.language.arrays import Array, Bools, Ints
from zhengzi.language.tokens import FIRST_HAN

_RAREST = 3  # a triple seen less often may be a typo itself
_BITS_EACH = 8  # with four hashes, one unseen triple in 40 passes for seen
_HASHES = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD], np.uint64
)


def triples_of(ids: Ints) -> tuple[Array, Bools]:
    """A key for each three tokens in a row along the last axis, and whether all are Han."""
    wide, han = ids.astype(np.uint64), ids >= FIRST_HAN
    keys = wide[..., :-2] << 32 | wide[..., 1:-1] << 16 | wide[..., 2:]
    return keys, han[..., :-2] & han[..., 1:-1] & han[..., 2:]


class Triples:
    def __init__(self, bits: Array) -> None:
        self.bits = bits

    @classmethod
    def of(cls, keys: Iterable[Array]) -> Self:
        distinct, counts = np.unique(np.concatenate([*keys]), return_counts=True)
        common = distinct[counts >= _RAREST]
        flags = np.zeros((len(common) * _BITS_EACH // 8 + 1) * 8, bool)
        flags[_places(common, len(flags))] = True
        return cls(np.packbits(flags, bitorder="little"))

    def seen(self, ids: Ints) -> Bools:
        """Whether each three tokens in a row along the last axis are a known Han triple."""
        keys, is_han = triples_of(ids)
        places = _places(keys, 8 * len(self.bits))
        return is_han & (self.bits[places >> 3] >> (places & 7) & 1).all(-1)


def _places(keys: Array, size: int) -> Ints:
    mixed = keys[..., None] * _HASHES
    return (((mixed ^ mixed >> 32) * _HASHES[0] >> 24) % size).astype(np.int64)
