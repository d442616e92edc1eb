"""Measure `zhengzi batch` on JSON Lines, Parquet and Ray against `correct_batch` on the same text.

    python -m benchmarks.batch CLEAN_TEXT [--characters 200000] [--workers 2] [--no-model]

CLEAN_TEXT has a paragraph on each line. Each measurement runs in a fresh process, on that many
characters and on a fifth of them, with one thread for each worker. The speed is from the moment a
model is loaded, and the start-up before it is given apart. Memory is the peak of all the run's
processes together, with shared pages counted once. With --no-model, the times are the overhead.
"""

import argparse
import concurrent.futures
import contextlib
import functools
import itertools
import json
import multiprocessing
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.documents import NoModel, take
from zhengzi import Corrector
from zhengzi.batch.chunks import in_process
from zhengzi.batch.cluster import OnRay
from zhengzi.batch.run import correct_corpus
from zhengzi.datasets.corpus import read_lines

WAYS = "correct_batch", "jsonl", "parquet", "ray"


def write_inputs(folder: Path, texts: list[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    records = [{"id": n, "text": text, "meta": {"score": n / 7}} for n, text in enumerate(texts)]
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (folder / "in.jsonl").write_text("".join(lines), "utf-8")
    pq.write_table(pa.Table.from_pylist(records), folder / "in.parquet")


def measure(way: str, folder: Path, workers: int, no_model: bool) -> tuple[float, float]:
    """The seconds until a model is loaded, and those from then until the output is written."""
    load = functools.partial(Corrector, NoModel() if no_model else "base", threads=1)
    times = [time.perf_counter()]
    if way == "correct_batch":
        texts = [
            json.loads(line)["text"] for line in (folder / "in.jsonl").read_bytes().splitlines()
        ]
        corrector = load()
        times.append(time.perf_counter())
        corrector.correct_batch(texts)
        times.append(time.perf_counter())
    else:
        suffix = "parquet" if way == "parquet" else "jsonl"
        correct_corpus(
            folder / f"in.{suffix}",
            folder / f"out-{way}.{suffix}",
            load,
            force=True,
            runner=OnRay(workers=workers) if way == "ray" else in_process,
            progress=lambda *_: times.append(time.perf_counter()),
        )
    return times[1] - times[0], times[-1] - times[1]


def megabytes_of_children() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "resource_tracker" not in " ".join(process.cmdline()):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total / (1 << 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--characters", type=int, default=200_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--no-model", action="store_true")
    arguments = parser.parse_args()
    paragraphs = take(itertools.cycle(read_lines(arguments.text)), arguments.characters)
    spawn = multiprocessing.get_context("spawn")
    print("| Way | Characters | Cores | Start, s | A second a core | Of the library | Peak MB |")
    print("| --- |" + " ---: |" * 6)
    for texts in take(paragraphs, arguments.characters // 5), paragraphs:
        size, library = sum(map(len, texts)), None
        with tempfile.TemporaryDirectory() as name:
            write_inputs(folder := Path(name), texts)
            for way in arguments.ways:
                cores, peak = arguments.workers if way == "ray" else 1, 0.0
                with concurrent.futures.ProcessPoolExecutor(1, spawn) as pool:
                    job = pool.submit(measure, way, folder, cores, arguments.no_model)
                    while not concurrent.futures.wait([job], 1 if way == "ray" else 0.2).done:
                        peak = max(peak, megabytes_of_children())
                start, seconds = job.result()
                speed = size / seconds / cores
                library = speed if way == "correct_batch" else library
                share = f"{speed / library:.0%}" if library else ""
                row = f"{way} | {size:,} | {cores} | {start:.1f} | {speed:,.0f} | {share}"
                print(f"| {row} | {peak:,.0f} |", flush=True)
            if len({path.read_bytes() for path in folder.glob("out-*.jsonl")}) > 1:
                raise SystemExit("Ray's output is not that of one process")


if __name__ == "__main__":
    main()
