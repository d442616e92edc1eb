"""Run a network on ONNX Runtime, in batches that cannot change any passage's result."""

import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import onnxruntime

from zhengzi.errors import InputError
from zhengzi.language.arrays import Floats, Ints
from zhengzi.scoring.cache import cached

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}
# Attention pads a passage to the next multiple of this. The width then depends on the passage
# alone, and so does the rounding of every sum.
_WIDTH_STEP = 16


class Query(NamedTuple):
    """One `[CLS] ... [SEP]` segment, and the positions in it that an answer is wanted for."""

    ids: Ints
    sounds: Ints
    wanted: Ints


class Answer(NamedTuple):
    """Rows for the wanted positions of some queries, in order. The typo prior is not yet added."""

    queries: list[int]
    logits: Floats
    signals: Floats


class Network(Protocol):
    def run(self, queries: Sequence[Query]) -> Iterator[Answer]:
        """Answer every query once, a batch at a time, in any order."""
        ...


def check_hardware(threads: int | None, device: str) -> None:
    if threads is not None and (type(threads) is not int or not 1 <= threads <= 1024):
        raise InputError(f"threads must be a whole number from 1 to 1024, not {threads!r}")
    if device not in _PROVIDERS:
        raise InputError(f"device must be 'cpu' or 'cuda', not {device!r}")
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise InputError("device 'cuda' needs onnxruntime-gpu installed in place of onnxruntime")


@functools.cache
def int8_saturates() -> bool:
    """Whether this processor clips large int8 products, as an x86 without VNNI does."""

    def build(folder: Path) -> None:
        from zhengzi.scoring.graph_builder import write_probe

        write_probe(folder / "probe.onnx")

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = cached("probe-1", build) / "probe.onnx"
    session = onnxruntime.InferenceSession(path, options, [_PROVIDERS["cpu"]])
    (means,) = session.run(None, {"rows": np.zeros(4, np.int32)})
    return not np.allclose(means, 1, atol=0.01)


class OnnxNetwork:
    def __init__(self, path: Path, threads: int | None = None, device: str = "cpu") -> None:
        options = onnxruntime.SessionOptions()
        if threads is None and hasattr(os, "sched_getaffinity"):
            threads = len(os.sched_getaffinity(0))
        options.intra_op_num_threads = threads or 0
        options.enable_mem_pattern = False  # it plans for one shape, and no two batches share one
        options.log_severity_level = 3
        if int8_saturates():  # the exact kernels take twice as long, so only where they are needed
            options.add_session_config_entry("session.x64quantprecision", "1")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, [_PROVIDERS[device]])
        self._batch_tokens = _BATCH_TOKENS[device]

    def run(self, queries: Sequence[Query]) -> Iterator[Answer]:
        def width_of(n: int) -> int:
            return -(-len(queries[n].ids) // _WIDTH_STEP) * _WIDTH_STEP

        for width, group in itertools.groupby(sorted(range(len(queries)), key=width_of), width_of):
            members = list(group)
            for part in np.array_split(members, -(-len(members) * width // self._batch_tokens)):
                feed = _feed([queries[n] for n in part], width)
                yield Answer(part.tolist(), *self._session.run(None, feed))


def _feed(queries: list[Query], width: int) -> dict[str, Ints]:
    lengths = np.array([len(query.ids) for query in queries])
    firsts = lengths.cumsum() - lengths
    inside = np.arange(width) < lengths[:, None]
    cells = np.flatnonzero(inside)
    feed = {
        "ids": np.concatenate([query.ids for query in queries]),
        "sounds": np.concatenate([query.sounds for query in queries]),
        "positions": cells % width,
        "cells": cells,
        "grid": firsts[:, None] + np.arange(width) * inside,
        "lengths": lengths,
        "wanted": np.concatenate([q.wanted + at for q, at in zip(queries, firsts, strict=True)]),
    }
    return {name: values.astype(np.int32) for name, values in feed.items()}
