"""Run things apart, so that none inherits another's memory, warm caches or failure."""

import concurrent.futures
import contextlib
import importlib
import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import psutil

from benchmarks.speed.bench import Bench

T = TypeVar("T")
_SPAWN = multiprocessing.get_context("spawn")


def worker() -> concurrent.futures.ProcessPoolExecutor:
    return concurrent.futures.ProcessPoolExecutor(1, _SPAWN)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    with worker() as process:
        return process.submit(function, *arguments).result()


def seconds(function: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def peak_megabytes(process: int | str = "self") -> float:
    """Unlike `ru_maxrss`, this is not carried over from the parent."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024


def zhengzi(bench: Bench, *arguments: object, instant: bool = False) -> list[str]:
    """A command line, with the model or with a scorer that answers at once."""
    module = "benchmarks.speed.instant" if instant else "zhengzi"
    return [sys.executable, "-m", module, *map(str, arguments), "--model", bench.model]


def launch(line: list[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes, which are at least those of the calling process."""
    started = time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        shown = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError(shown.decode())
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def run_part(module: str, bench: Bench, patience: float) -> bool:
    """Whether the module's `run` ended well, and in time."""
    part = _SPAWN.Process(target=_run, args=(module, bench))
    part.start()
    part.join(patience)
    if part.is_alive():
        print(f"{module} was stopped after {patience:.0f} s", file=sys.stderr)
        stuck = psutil.Process(part.pid)
        for process in [stuck, *stuck.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        part.join()
    return part.exitcode == 0


def _run(module: str, bench: Bench) -> None:
    importlib.import_module(module).run(bench)
