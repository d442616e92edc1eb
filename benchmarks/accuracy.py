"""Accuracy at default settings on the test sets, with calibration and the names that get changed.

python benchmarks/accuracy.py data/pairs [--sets lemon cscd-ns clean-news]
"""

import argparse
import re
import statistics
from pathlib import Path

import numpy as np
import rjieba

from zhengzi import Corrector, Result
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.readers import read_pairs
from zhengzi.evaluation.metrics import score

SETS = {
    "lemon": "lemon/*.tsv",
    "cscd-ns": "cscd-ns/test.tsv",
    "clean-news": "clean-news/rmrb.tsv",
    "mcsc": "mcsc/test.tsv",
    "ecspell": "ecspell/*_test.tsv",
    "sighan15": "sighan-drcsc/test15.tsv",
}
NAME_TAGS = {"nr": "people", "nrt": "people", "nrfg": "people", "nz": "brands", "nt": "brands"}
BANDS = 0.15, 0.3, 0.5, 0.7, 0.9, 1.01


def calibration(pairs: list[Pair], results: list[Result]) -> str:
    """For each band of confidence: the mean confidence, and the share of edits that are right."""
    confidence, right = np.array(
        [
            (edit.confidence, pair.target[edit.start : edit.end] == edit.replacement)
            for pair, result in zip(pairs, results, strict=True)
            for edit in (*result.edits, *result.suggestions)
        ]
    ).T
    bands = np.digitize(confidence, BANDS)
    chosen = (bands == band for band in np.unique(bands))
    return ", ".join(
        f"{confidence[c].mean():.2f}: {right[c].mean():.0%} of {c.sum()}" for c in chosen
    )


def names_changed(results: list[Result]) -> str:
    """Titles are between 《》. People, and brands or bodies, are model-labelled by jieba."""
    changed: dict[str, list[bool]] = {"people": [], "brands": [], "titles": []}
    for result in results:
        spans = [("titles", *match.span()) for match in re.finditer("《.+?》", result.source)]
        end = 0
        for word, tag in rjieba.tag(result.source):
            start, end = end, end + len(word)
            if tag in NAME_TAGS and len(word) > 1:
                spans.append((NAME_TAGS[tag], start, end))
        for kind, start, end in spans:
            changed[kind].append(any(start <= edit.start < end for edit in result.edits))
    return ", ".join(f"{kind} {sum(flags)} of {len(flags)}" for kind, flags in changed.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", type=Path, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    corrector = Corrector(given.model, threads=given.threads)
    print("| Set | Rows | Precision | Recall | F1 | Character F1 | Clean rows changed |")
    print("| --- " * 7 + "|")
    for name in given.sets:
        f1s, every_pair, every_result = [], [], []
        for path in sorted(given.pairs.glob(SETS[name])):
            pairs = [pair for pair in read_pairs(path) if pair.same_length]
            results = corrector.correct_batch(pair.source for pair in pairs)
            found = score(pairs, [result.text for result in results])
            shares = *found.sentence.correction, found.character.correction.f1
            cells = [f"{100 * share:.1f}" for share in shares] + [f"{found.clean_changed:.2%}"]
            print(f"| {name} {path.stem} | {found.rows:,} |", " | ".join(cells), "|", flush=True)
            f1s.append(found.sentence.correction.f1)
            every_pair += pairs
            every_result += results
        if name == "clean-news":
            print(f"{name}, names changed: {names_changed(every_result)}", flush=True)
        else:
            print(f"{name}, mean F1: {100 * statistics.mean(f1s):.1f}")
            print(f"{name}, calibration: {calibration(every_pair, every_result)}", flush=True)


if __name__ == "__main__":
    main()
