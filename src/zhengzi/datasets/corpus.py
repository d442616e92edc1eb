"""Clean text as memory-mapped token ids, sampled a passage at a time."""

import hashlib
import itertools
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from zhengzi.language.arrays import Ints
from zhengzi.language.tokens import CLS, Vocabulary

_LINES_AT_ONCE = 20_000


def read_lines(path: Path) -> Iterator[str]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        yield from filter(None, map(str.strip, lines))


class Corpus:
    """The files' lines as `[CLS] ... [SEP]` segments, tokenised once into `cache`."""

    def __init__(self, paths: Sequence[Path], vocabulary: Vocabulary, cache: Path) -> None:
        stamps = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in paths]
        key = hashlib.sha256(repr((stamps, vocabulary.tokens)).encode()).hexdigest()[:16]
        tokens, starts = cache / f"{key}.tokens", cache / f"{key}.starts"
        if not starts.exists():
            cache.mkdir(parents=True, exist_ok=True)
            _tokenise(paths, vocabulary, tokens, starts)
        self.ids: Ints = np.memmap(tokens, np.int16, "r")
        self._starts: Ints = np.memmap(starts, np.int64, "r")

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> Ints:
        return np.array(self.ids[self._starts[index] : self._starts[index + 1]])

    def blocks(self, size: int = 1 << 22) -> Iterator[Ints]:
        return (self.ids[first : first + size] for first in range(0, len(self.ids), size))


def _tokenise(paths: Sequence[Path], vocabulary: Vocabulary, tokens: Path, starts: Path) -> None:
    lines = itertools.chain.from_iterable(map(read_lines, paths))
    partial, size = starts.with_suffix(".partial"), 0
    with tokens.open("wb") as token_file, partial.open("wb") as start_file:
        while block := list(itertools.islice(lines, _LINES_AT_ONCE)):
            ids = vocabulary.stream(block)
            token_file.write(ids.tobytes())
            start_file.write((np.flatnonzero(ids == CLS) + size).astype(np.int64).tobytes())
            size += len(ids)
        start_file.write(np.int64(size).tobytes())
    partial.replace(starts)
