"""What a language model adds as the rescorer, at several weights, on development pairs.

python -m benchmarks.rescorer NAME data/pairs/cscd-ns/dev.tsv data/pairs/nlpcc2023/dev.tsv

Most proposed edits read better than the typed text, so any rescorer applies more of them. The last
column tells that apart from skill: it is the model alone, at the threshold that applies as many.
"""

import argparse
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.remembering import Remembering
from benchmarks.tables import print_table
from zhengzi import Corrector
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.readers import read_pairs
from zhengzi.evaluation.metrics import score
from zhengzi.scoring.loading import load_language_model, load_scorer
from zhengzi.scoring.rescoring import LanguageModel, Rescorer
from zhengzi.scoring.scorer import Scorer


class RememberingJudge:
    def __init__(self, judge: LanguageModel) -> None:
        self.fingerprint, self._ratios = judge.fingerprint, functools.cache(judge.ratios)

    def ratios(self, typed: str, edited: Sequence[str]) -> list[float | None]:
        return self._ratios(typed, tuple(edited))


def compare(
    model: Scorer, judge: LanguageModel, pairs: list[Pair], weights: list[float]
) -> Iterator[list[str]]:
    sources = [pair.source for pair in pairs]
    every = Corrector(model, threshold=0).correct_batch(sources)
    ranked = sorted((e.confidence for result in every for e in result.edits), reverse=True)
    for weight in 0, *weights:
        results = Corrector(Rescorer(model, judge, weight)).correct_batch(sources)
        threshold = [1, *ranked][sum(len(result.edits) for result in results)]
        alone = Corrector(model, threshold=threshold).correct_batch(sources)
        found, rival = (score(pairs, [r.text for r in each]) for each in (results, alone))
        shares = *found.sentence.correction, found.clean_changed, rival.sentence.correction.f1
        yield [f"{weight:g}", *(f"{100 * x:.1f}" for x in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rescorer", help="a language model's hub name or folder")
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("--weights", type=float, nargs="+", default=[0.05, 0.1, 0.2, 0.4])
    parser.add_argument("--rows", type=int, default=500, help="evenly spaced, from each file")
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()
    model = Remembering(load_scorer(given.model, given.threads, given.device))
    judge = RememberingJudge(load_language_model(given.rescorer, given.threads, given.device))
    pairs = []
    for path in given.pairs:
        rows = [pair for pair in read_pairs(path) if pair.same_length]
        pairs += rows[:: max(1, len(rows) // given.rows)][: given.rows]
    head = "Weight", "Precision", "Recall", "F1", "Clean rows changed", "F1 alone, as bold"
    print_table(given.rescorer, head, compare(model, judge, pairs, given.weights))


if __name__ == "__main__":
    main()
