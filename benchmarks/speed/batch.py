"""`zhengzi batch` on JSON Lines, Parquet and Ray, beside `correct_batch` on the same text."""

import concurrent.futures
import contextlib
import functools
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.speed.bench import CORES, Bench, size
from benchmarks.speed.commands import LIBRARY, time_command
from benchmarks.speed.formats import write_jsonl, write_parquet
from benchmarks.speed.instant import Instant
from benchmarks.speed.processes import peak_megabytes, worker
from benchmarks.tables import print_table
from zhengzi import Corrector
from zhengzi.batch.chunks import in_process
from zhengzi.batch.cluster import OnRay
from zhengzi.batch.run import correct_corpus

MODEST = 29_000 * CORES  # nearly two full chunks for each of Ray's workers
LARGE = 300_000, 3_000_000
RAY = "JSON Lines on Ray"
WAYS = {
    "JSON Lines": (".jsonl", write_jsonl),
    "Parquet": (".parquet", write_parquet),
    RAY: (".jsonl", write_jsonl),
}


def run(bench: Bench) -> None:
    head = ["", "Characters", "Start, s", "Characters a second", "Of the library", "Peak MB"]
    print_table(
        "The speed is from the moment that a model is loaded. One process uses every core, and Ray "
        "has a worker on each. Ray's memory is that of all its processes, with shared pages "
        "counted once.",
        head,
        rows(bench, bench.sentences(MODEST), instant=False),
    )
    small, large = (bench.sentences(characters) for characters in LARGE)
    both = rows(bench, small, instant=True, ray=False), rows(bench, large, instant=True)
    print_table("With no model.", head, (row for each in both for row in each))


def rows(bench: Bench, texts: list[str], instant: bool, ray: bool = True) -> Iterator[list[str]]:
    library, outputs = time_command(bench, LIBRARY, texts, instant), {}
    model = None if instant else bench.model

    def row(name: str, start: str, seconds: float, peak: float) -> list[str]:
        speed, share = size(texts) / seconds, library.seconds / seconds
        return [name, f"{size(texts):,}", start, f"{speed:,.0f}", f"{share:.0%}", f"{peak:,.0f}"]

    yield row("`correct_batch`", "", *library)
    for way, (suffix, write) in WAYS.items():
        if way == RAY and not ray:
            return
        write(source := bench.folder / f"in{suffix}", texts)
        target, together = source.with_stem("out"), 0.0
        with worker() as process:
            job = process.submit(measure, source, target, model, way == RAY)
            while way == RAY and not concurrent.futures.wait([job], 1).done:
                together = max(together, megabytes_of_children())
            start, seconds, peak = job.result()
        outputs[way] = target.read_bytes()
        target.unlink()
        yield row(way, f"{start:.1f}", seconds, together or peak)
    if outputs[RAY] != outputs["JSON Lines"]:
        raise RuntimeError("Ray's output is not that of one process")


def measure(source: Path, target: Path, model: str | None, ray: bool) -> tuple[float, float, float]:
    """The seconds until a model is loaded, those from then on, and this process's peak memory."""
    times = [time.perf_counter()]
    correct_corpus(
        source,
        target,
        functools.partial(Corrector, model or Instant(), threads=1 if ray else None),
        runner=OnRay(workers=CORES) if ray else in_process,
        progress=lambda *_: times.append(time.perf_counter()),
    )
    return times[1] - times[0], times[-1] - times[1], peak_megabytes()


def megabytes_of_children() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / (1 << 20)
