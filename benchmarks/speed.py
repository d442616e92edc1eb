"""Throughput, latency and memory beside pycorrector's MacBertCorrector, on the same CPU.

    pip install pycorrector==1.1.4 torch
    python benchmarks/speed.py data/pairs

Each system runs in its own process, in turns, and the median round counts. The peer is given
bert-base-chinese, which has the size and the cost of its own checkpoint.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Half of the first set's rows have a typo; the second is clean, as most real text nearly is.
INPUTS = {"CSCD-NS test": "cscd-ns/test.tsv", "clean news": "clean-news/rmrb.tsv"}
SINGLE_SENTENCES = 30
# The peer can raise IndexError where a character is not exactly one of its tokens.
UNALIGNED = re.compile(r"[^\u4e00-\u9fff，。、！？；：“”《》（）]")

Correct = Callable[[list[str]], object]


def zhengzi() -> Correct:
    from zhengzi import Corrector

    return Corrector().correct_batch


def pycorrector() -> Correct:
    from pycorrector import MacBertCorrector

    return MacBertCorrector("google-bert/bert-base-chinese").correct_batch


def pycorrector_sorted() -> Correct:
    correct = pycorrector()
    return lambda texts: correct(sorted(texts, key=len))


SYSTEMS = {system.__name__: system for system in (zhengzi, pycorrector, pycorrector_sorted)}


def seconds(correct: Correct, texts: list[str]) -> float:
    started = time.perf_counter()
    correct(texts)
    return time.perf_counter() - started


def measure(system: str, pairs: Path, rows: int) -> dict[str, float]:
    started = time.perf_counter()
    correct = SYSTEMS[system]()
    correct(["少先队员因该为老人让坐"])
    figures = {"first answer, s": time.perf_counter() - started}
    for name, file in INPUTS.items():
        lines = (pairs / file).read_text(encoding="utf-8").splitlines()
        texts = [text for line in lines if not UNALIGNED.search(text := line.partition("\t")[0])]
        texts = texts[:: len(texts) // rows][:rows]
        figures[f"{name}, characters/s"] = sum(map(len, texts)) / seconds(correct, texts)
        alone = [seconds(correct, [text]) for text in texts[:SINGLE_SENTENCES]]
        figures[f"{name}, one sentence, ms"] = 1000 * statistics.mean(alone)
    return figures | {"peak memory, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--rows", type=int, default=128)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=SYSTEMS, help="measure one system once, as JSON")
    options = parser.parse_args()
    if options.only:
        print(json.dumps(measure(options.only, options.pairs, options.rows)))
        return
    subprocess.run([sys.executable, "-m", "zhengzi", "correct", ""], check=True)  # builds the model
    rounds: dict[str, list[dict[str, float]]] = {system: [] for system in SYSTEMS}
    for system in [*SYSTEMS] * options.rounds:
        output = subprocess.check_output([sys.executable, *sys.argv, "--only", system])
        rounds[system].append(json.loads(output.splitlines()[-1]))
    print("| |", " | ".join(SYSTEMS), "|\n" + "| --- " * (len(SYSTEMS) + 1) + "|")
    for figure in rounds["zhengzi"][0]:
        medians = [statistics.median(run[figure] for run in runs) for runs in rounds.values()]
        print(f"| {figure} |", " | ".join(f"{median:,.1f}" for median in medians), "|")


if __name__ == "__main__":
    main()
