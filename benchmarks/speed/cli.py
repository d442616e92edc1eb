"""The `zhengzi` command: from a cold start to its exit, and as a filter on a large input."""

import statistics
import sys

from benchmarks.speed import commands
from benchmarks.speed.bench import SENTENCE, Bench
from benchmarks.speed.commands import Command, write_lines
from benchmarks.speed.processes import launch, worker, zhengzi
from benchmarks.tables import print_table

ROUNDS = 5


def run(bench: Bench) -> None:
    write_lines(file := bench.folder / "short.md", [SENTENCE])
    lines = {
        "`correct`, one sentence": zhengzi(bench, "correct", SENTENCE),
        "`check`, a short file": zhengzi(bench, "check", "--no-cache", file),
        "`check`, a file checked before": zhengzi(bench, "check", file),
        "`--version`": [sys.executable, "-m", "zhengzi", "--version"],
    }
    print_table(
        "From starting the process to its exit, with the model built and its files in the "
        "system's cache. The median counts.",
        ["", "Seconds", "Peak memory, MB"],
        ([name, *cold(line, bench.scaled(ROUNDS))] for name, line in lines.items()),
    )
    commands.compare(
        bench,
        "`zhengzi correct` on standard input.",
        {
            "Text": Command(".txt", write_lines, "correct"),
            "`--format json`": Command(".txt", write_lines, "correct --format json"),
        },
    )


def cold(line: list[str], rounds: int) -> tuple[str, str]:
    with worker() as process:
        _, *runs = process.map(launch, [line] * (1 + rounds))  # the first fills the caches
    seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
    return f"{seconds:.2f}", f"{megabytes:.0f}"
