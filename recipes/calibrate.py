"""Fit a model folder's rankers, which turn the network's evidence into calibrated confidence.

    python recipes/calibrate.py src/zhengzi/models/base data

It reads development pairs and well-edited text, never a test set, and prints held-out scores by
threshold, from which `decoding.threshold` in model.json is chosen.
"""

import argparse
import collections
import dataclasses
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from zhengzi.datasets.corpus import read_lines
from zhengzi.datasets.leakage import purge
from zhengzi.datasets.pairs import Pair, find_changes
from zhengzi.datasets.readers import read_pairs
from zhengzi.evaluation.metrics import score
from zhengzi.language.arrays import Floats, Ints
from zhengzi.language.passages import split_passages
from zhengzi.language.tokens import CLS, SEP
from zhengzi.language.typos import TypoModel
from zhengzi.scoring.calibration import fit_ranker
from zhengzi.scoring.decoder import UNLIKELY, Decoder
from zhengzi.scoring.doubts import Doubt
from zhengzi.scoring.folder import RANKER_FILE, profile_files
from zhengzi.scoring.loading import load_decoder
from zhengzi.scoring.ranker import Ranker, Rankers

# Each source: how many rows are drawn, and the weight of each.
PAIRS = {
    "cscd-ns/dev.tsv": (2200, 1.0),
    "nlpcc2023/dev.tsv": (1000, 1.5),
    "midu2022/*.tsv": (1400, 1.0),
    "cctc/train.tsv": (2400, 1.5),
}
# Clean text weighs more, since most real text is clean and changing it costs a reader's trust.
CLEAN = {
    "news/xinwenlianbo.txt.xz": (500, 4.5),
    "gov/cpcnews.txt.xz": (400, 4.5),
    "prose/daming1900.txt.xz": (400, 3.0),
    "wiki/zhwiki_2019_aa.txt.xz": (300, 3.0),
}
# The threshold is chosen on these, so there must be enough of them to measure a rate of 1%.
NEWS = {"news/crud_rag_xinhua.txt.xz": (2200, 3.0), "news/chinanews_2020.txt.xz": (800, 3.0)}
TYPO_STATISTICS = "cscd-ns/dev.tsv", "nlpcc2023/dev.tsv"  # those that the prior has seen
TESTS = "*/*test*.tsv", "lemon/*.tsv", "clean-news/*.tsv"
CLAUSE = re.compile("[^，。！？；：,!?;:]+")
FOLDS = 4
THRESHOLDS = 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7


class Row(NamedTuple):
    pair: Pair
    origin: str
    weight: float
    fold: int


class Case(NamedTuple):
    doubt: Doubt
    row: int
    offset: int
    answer: int  # the right candidate, or -1


def draw_rows(data: Path) -> list[Row]:
    def pairs_of(*patterns: str) -> list[Pair]:
        paths = [path for pattern in patterns for path in sorted(data.glob(f"pairs/{pattern}"))]
        return [pair for path in paths for pair in read_pairs(path) if pair.same_length]

    def draw(sources: dict[str, tuple[int, float]]) -> Iterator[Row]:
        for name, (count, weight) in sources.items():
            if name in PAIRS:
                pairs = purge(pairs_of(name), tests)
            else:
                pairs = [Pair(line, line) for line in read_lines(data / "corpus" / name)]
            drawn = rng.sample(pairs, min(count, len(pairs)))
            yield from (Row(pair, name, weight, n % FOLDS) for n, pair in enumerate(drawn))

    rng, tests = random.Random(0), pairs_of(*TESTS)
    rows = list(draw(PAIRS | CLEAN))
    clauses = [clause_of(row, rng) for row in rng.sample(rows, len(rows) // 4)]
    return [*rows, *clauses, *draw(NEWS)]


def clause_of(row: Row, rng: random.Random) -> Row:
    """One clause alone, as short and bare as a heading or a subtitle."""
    start, end = rng.choice(
        [match.span() for match in CLAUSE.finditer(row.pair.source)] or [(0, 0)]
    )
    return row._replace(pair=Pair(*(side[start:end] for side in row.pair)), origin="clauses")


def find_cases(decoder: Decoder, typos: TypoModel, rows: list[Row], fold: int) -> list[Case]:
    """The fold's doubts, under a prior that has not seen the fold's own typos: on new text the
    prior has not seen them either, and the ranker must not learn to trust it more than that."""
    vocabulary = decoder.reader.language.vocabulary
    own: collections.Counter[tuple[str, str]] = collections.Counter()
    passages, places = [], []
    for n, row in enumerate(rows):
        if row.fold == fold:
            source = row.pair.source
            if row.origin in TYPO_STATISTICS:
                own.update((new, source[at]) for (at, _), new in find_changes(*row.pair).items())
            for passage in split_passages(source):
                ids, starts = vocabulary.encode(passage.text)
                passages.append(np.concatenate([[CLS], ids, [SEP]]))
                places.append((n, passage.start + starts))
    confusions = typos.confusions.copy()
    confusions[:, 2] -= [own[vocabulary.tokens[m], vocabulary.tokens[t]] for m, t, _ in confusions]
    unseen = dataclasses.replace(typos, confusions=confusions[confusions[:, 2] > 0])
    cases = []
    for doubt in decoder.reader.first_pass(passages, unseen.prior(decoder.reader.language)):
        n, starts = places[doubt.passage]
        offset = int(starts[doubt.at - 1])
        answer = vocabulary.decode(doubt.candidates).find(rows[n].pair.target[offset])
        cases.append(Case(doubt, n, offset, answer))
    return cases


def fit_stage(decoder: Decoder, rows: list[Row], cases: list[Case]) -> tuple[Ranker, Floats]:
    """A ranker fitted to every case, and each case's chances from one that did not see it."""
    evidence = decoder.evidence([case.doubt for case in cases])
    answers = np.array([case.answer for case in cases])
    weights, folds = np.array([rows[case.row][2:] for case in cases]).T

    def part(chosen: Ints) -> dict[str, Floats]:
        return {name: values[chosen] for name, values in evidence.items()}

    chances = np.zeros(evidence["odds"].shape)
    for half in folds % 2 == 0, folds % 2 == 1:
        chances[half] = fit_ranker(part(~half), answers[~half], weights[~half])(part(half))
    return fit_ranker(evidence, answers, weights), chances


def report(decoder: Decoder, rows: list[Row], cases: list[Case], chances: Floats) -> None:
    tokens = decoder.reader.language.vocabulary.tokens
    print("Sentence F1 / clean rows changed, in one pass, at", *THRESHOLDS)
    table = collections.defaultdict(list)
    for threshold in THRESHOLDS:
        outputs = [list(row.pair.source) for row in rows]
        for case, row in zip(cases, chances, strict=True):
            if row.max() >= threshold:
                outputs[case.row][case.offset] = tokens[case.doubt.candidates[row.argmax()]]
        for name in *PAIRS, *CLEAN, *NEWS, "clauses":
            chosen = [n for n, row in enumerate(rows) if row.origin == name]
            found = score([rows[n].pair for n in chosen], ["".join(outputs[n]) for n in chosen])
            table[name].append(f"{found.sentence.correction.f1:6.1%}/{found.clean_changed:5.1%}")
    for name, cells in table.items():
        print(f"{name:34}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/ and corpus/")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    decoder, rows = load_decoder(given.model, given.threads), draw_rows(given.data)
    typos = TypoModel.load(profile_files(given.model)["typing"])
    cases = [case for fold in range(FOLDS) for case in find_cases(decoder, typos, rows, fold)]
    first, chances = fit_stage(decoder, rows, cases)
    cases = [case for case, row in zip(cases, chances, strict=True) if row.sum() > UNLIKELY]
    decoder.reader.rescore([case.doubt for case in cases])
    rescored, chances = fit_stage(decoder, rows, cases)
    Rankers(first, rescored).save(given.model / RANKER_FILE)
    report(decoder, rows, cases, chances)


if __name__ == "__main__":
    main()
