"""The simulator, cleaning and scores, each alone, once the language tables are loaded."""

import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.bench import Bench, size
from benchmarks.tables import print_table
from zhengzi.datasets.cleaning import TextCleaner, clean_pairs
from zhengzi.datasets.corruption import Corrupter, load_typos
from zhengzi.datasets.leakage import purge
from zhengzi.datasets.readers import read_pairs
from zhengzi.datasets.statistics import describe
from zhengzi.datasets.writing import write_pairs
from zhengzi.evaluation.error_types import score_types
from zhengzi.evaluation.metrics import score
from zhengzi.evaluation.significance import paired_bootstrap
from zhengzi.language.tables import Language

SIZES = 70_000, 700_000  # characters; past that, sentences would repeat and be dropped cheaply


def run(bench: Bench) -> None:
    language, samples = Language.load(), [bench.sentences(n, 2_000) for n in SIZES]
    corrupter = Corrupter(language, load_typos(language), rate=0.02)
    warm_up, *runs = (
        steps(lines, corrupter, language, bench.folder) for lines in [samples[0][:50], *samples]
    )
    print_table(
        "The simulator corrupts at a rate of 0.02.",
        ["Step", *(f"{len(lines):,} lines, {size(lines):,} characters" for lines in samples)],
        ([name, *(f"{taken[name]:.3f} s" for taken in runs)] for name in warm_up),
    )


def steps(lines: list[str], corrupter: Corrupter, language: Language, folder: Path) -> dict:
    """Each step's seconds. Two imagined systems fix every second and every third row."""
    seconds = {}

    def timed(name: str, step: Callable, *arguments: object) -> object:
        start = time.perf_counter()
        result = step(*arguments)
        seconds[name] = time.perf_counter() - start
        return result

    pairs = timed("Corrupt", list, corrupter.corrupt(lines))
    first, second = ([pair[n % step == 0] for n, pair in enumerate(pairs)] for step in (2, 3))
    for suffix in "tsv", "jsonl":
        write_pairs(pairs, folder / f"pairs.{suffix}")
        timed(f"Read {suffix.upper()}", read_pairs, folder / f"pairs.{suffix}")
    timed("Clean pairs", clean_pairs, pairs)
    timed("Clean a corpus", list, TextCleaner().clean(lines))
    timed("Purge, against a tenth as many", purge, pairs, pairs[::10])
    timed("Statistics", describe, pairs)
    timed("Score", score, pairs, first)
    timed("Score by error type", score_types, language, pairs, first)
    timed("Paired bootstrap, 10,000 samples", paired_bootstrap, pairs, first, second)
    return seconds
