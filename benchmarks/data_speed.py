"""CPU time of the data and scoring steps, small and large: `python benchmarks/data_speed.py FILE`.

FILE is clean text, a passage a line. Set OMP_NUM_THREADS=1 to measure one thread.
"""

import argparse
import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from zhengzi.datasets.cleaning import TextCleaner, clean_pairs
from zhengzi.datasets.corpus import read_lines
from zhengzi.datasets.corruption import Corrupter, load_typos
from zhengzi.datasets.leakage import purge
from zhengzi.datasets.readers import read_pairs
from zhengzi.datasets.statistics import describe
from zhengzi.datasets.writing import write_pairs
from zhengzi.evaluation.error_types import score_types
from zhengzi.evaluation.metrics import score
from zhengzi.evaluation.significance import paired_bootstrap
from zhengzi.language.tables import Language


def steps(lines: list[str], corrupter: Corrupter, language: Language, folder: Path) -> dict:
    """Each step's CPU seconds. Two imagined systems fix every second and every third row."""
    seconds = {}

    def timed(name: str, step: Callable, *arguments: object) -> object:
        start = time.process_time()
        result = step(*arguments)
        seconds[name] = time.process_time() - start
        return result

    pairs = timed("corrupt", list, corrupter.corrupt(lines))
    first, second = ([pair[n % step == 0] for n, pair in enumerate(pairs)] for step in (2, 3))
    for suffix in "tsv", "jsonl":
        write_pairs(pairs, folder / f"pairs.{suffix}")
        timed(f"read {suffix}", read_pairs, folder / f"pairs.{suffix}")
    timed("clean pairs", clean_pairs, pairs)
    timed("clean corpus", list, TextCleaner().clean(lines))
    timed("purge, against a tenth as many", purge, pairs, pairs[::10])
    timed("statistics", describe, pairs)
    timed("score", score, pairs, first)
    timed("error types", score_types, language, pairs, first)
    timed("bootstrap, 10,000 samples", paired_bootstrap, pairs, first, second)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 50_000], help="in lines")
    args = parser.parse_args()
    lines, language = (
        list(itertools.islice(read_lines(args.file), max(args.sizes))),
        Language.load(),
    )
    corrupter = Corrupter(language, load_typos(language), rate=0.02)
    samples = [lines[:size] for size in args.sizes]
    with tempfile.TemporaryDirectory() as folder:
        warm_up, *runs = (
            steps(s, corrupter, language, Path(folder)) for s in [lines[:50], *samples]
        )
    sizes = (f"{len(s):,} lines, {sum(map(len, s)):,} characters" for s in samples)
    print("| Step |", " | ".join(sizes), "|\n| --- |" + " ---: |" * len(samples))
    for name in warm_up:
        print(f"| {name} |", " | ".join(f"{run[name]:.3f} s" for run in runs), "|")


if __name__ == "__main__":
    main()
