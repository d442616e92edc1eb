"""`zhengzi evaluate`. The `data` part times its scores one by one."""

from pathlib import Path

from benchmarks.speed import commands
from benchmarks.speed.bench import Bench
from benchmarks.speed.commands import Command
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.writing import write_pairs


def run(bench: Bench) -> None:
    targets = dict(bench.pairs(max(commands.LARGE)))

    def write(path: Path, sources: list[str]) -> None:
        write_pairs((Pair(source, targets.get(source, source)) for source in sources), path)

    lines = "evaluate IN", "evaluate IN --types"
    commands.compare(
        bench,
        "`zhengzi evaluate`.",
        {f"`{line.replace(' IN', '')}`": Command(".tsv", write, line) for line in lines},
    )
