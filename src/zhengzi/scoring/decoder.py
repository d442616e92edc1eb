"""The scorer for a character network: doubt, rescore, rank, and read again after each fix."""

from collections.abc import Callable, Sequence

import numpy as np

from zhengzi.edits import Alternative, Edit
from zhengzi.language.arrays import Floats, Ints
from zhengzi.language.kinds import kind_of
from zhengzi.language.tokens import CLS, SEP
from zhengzi.language.typos import Prior
from zhengzi.scoring.doubts import Doubt, Reader
from zhengzi.scoring.evidence import Evidence
from zhengzi.scoring.ranker import Ranker

_SETTLED = 0.5  # the confidence from which a fix becomes context for the next pass
_FAINTEST = 0.02
_NEIGHBOURHOOD = 2  # fixes this close together may be rival readings of one typo

Verdict = tuple[Doubt, Floats]


class Decoder:
    def __init__(
        self, reader: Reader, ranker: Ranker, priors: Callable[[str], Prior], fingerprint: str
    ) -> None:
        self.reader, self.priors, self.fingerprint = reader, priors, fingerprint
        self.ranker, self.evidence = ranker, Evidence(reader.language)
        self.threshold = reader.decoding.threshold

    def score(self, passages: Sequence[str], profile: str) -> list[list[Edit]]:
        encoded = [self.reader.language.vocabulary.encode(passage) for passage in passages]
        current = [np.concatenate([[CLS], ids, [SEP]]) for ids, _ in encoded]
        verdicts = self._judge(current, self.priors(profile))
        return [
            [self._edit(text, starts, ids, *found[at]) for at in sorted(found)]
            for text, (_, starts), ids, found in zip(
                passages, encoded, current, verdicts, strict=True
            )
        ]

    def _judge(self, current: list[Ints], prior: Prior) -> list[dict[int, Verdict]]:
        """Each passage's verdicts by position. `current` is left with the settled fixes in it."""
        decoding = self.reader.decoding
        settled: list[dict[int, Verdict]] = [{} for _ in current]
        open_: list[dict[int, Verdict]] = [{} for _ in current]
        pending = list(range(len(current)))
        for _ in range(decoding.passes):
            doubts = self.reader.first_pass([current[n] for n in pending], prior)
            doubts = [d for d in doubts if d.at not in settled[pending[d.passage]]]
            if decoding.rescore:
                self.reader.rescore(doubts)
            for n in pending:
                open_[n] = {}
            ranked = self.ranker(self.evidence(doubts)) if doubts else []
            for doubt, chances in zip(doubts, ranked, strict=True):
                if chances.max() >= _FAINTEST:
                    open_[pending[doubt.passage]][doubt.at] = doubt, chances
            pending = [n for n in pending if _settle(current, n, open_[n], settled[n]) and open_[n]]
            if not pending:
                break
        return [unsure | sure for unsure, sure in zip(open_, settled, strict=True)]

    def _edit(self, text: str, starts: Ints, ids: Ints, doubt: Doubt, chances: Floats) -> Edit:
        language, start = self.reader.language, int(starts[doubt.at - 1])
        order = np.argsort(-chances)
        best, *others = (
            Alternative(
                language.vocabulary.tokens[doubt.candidates[k]], round(float(chances[k]), 4)
            )
            for k in order
            if chances[k] >= _FAINTEST
        )
        corrected = ids.copy()
        corrected[doubt.at] = doubt.candidates[order[0]]
        kind = kind_of(language, corrected, doubt.at, int(doubt.ids[doubt.at]))
        return Edit(
            start, start + 1, text[start], best.replacement, kind, best.confidence, tuple(others)
        )


def _settle(
    current: list[Ints], n: int, open_: dict[int, Verdict], settled: dict[int, Verdict]
) -> bool:
    """Move the surest fix of each neighbourhood into the passage. Say whether there was one."""
    chosen: list[int] = []
    for at, (doubt, chances) in sorted(open_.items(), key=lambda item: -item[1][1].max()):
        if chances.max() >= _SETTLED and all(abs(at - other) > _NEIGHBOURHOOD for other in chosen):
            chosen.append(at)
            settled[at] = open_.pop(at)
            current[n] = current[n].copy()
            current[n][at] = doubt.candidates[chances.argmax()]
    return bool(chosen)
