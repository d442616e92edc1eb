"""The scorer for a character network: doubt, rescore, rank, and read again after each fix."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from zhengzi.edits import Alternative, Edit
from zhengzi.language.arrays import Floats, Ints
from zhengzi.language.kinds import kind_of
from zhengzi.language.tables import Language
from zhengzi.language.tokens import CLS, SEP
from zhengzi.language.typos import Prior
from zhengzi.scoring.doubts import Doubt, Reader
from zhengzi.scoring.evidence import Evidence
from zhengzi.scoring.ranker import Rankers

# Outside these first-pass confidences, rescoring almost never changes the verdict.
UNLIKELY, _CERTAIN = 0.07, 0.97
_SETTLED = 0.4  # the confidence from which a fix becomes context for the next pass
FAINTEST = 0.02
_NEIGHBOURHOOD = 2  # fixes this close together may be rival readings of one typo

Verdict = tuple[Doubt, Floats]  # and the confidence of each candidate


@dataclasses.dataclass
class Draft:
    """A passage on its way: `ids` has the `settled` fixes in it. Verdicts are by position."""

    text: str
    starts: Ints
    ids: Ints
    settled: dict[int, Verdict] = dataclasses.field(default_factory=dict)
    unsettled: dict[int, Verdict] = dataclasses.field(default_factory=dict)

    def settle(self, verdicts: list[Verdict]) -> bool:
        """Take in the surest fix of each neighbourhood. Say whether another pass could help."""
        fresh: list[int] = []
        self.unsettled, self.ids = {}, self.ids.copy()
        for doubt, chances in sorted(verdicts, key=lambda verdict: -verdict[1].max()):
            rivalled = any(abs(doubt.at - at) <= _NEIGHBOURHOOD for at in fresh)
            # A fix that completes a word is no surer than the fix that began it.
            for at in {doubt.at - 1, doubt.at + 1} & self.settled.keys():
                chances = chances * min(1, self.settled[at][1].max() / chances.max())
            if chances.max() >= _SETTLED and not rivalled:
                fresh.append(doubt.at)
                self.settled[doubt.at] = doubt, chances
                self.ids[doubt.at] = doubt.candidates[chances.argmax()]
            else:
                self.unsettled[doubt.at] = doubt, chances
        return bool(fresh and self.unsettled)


class Decoder:
    def __init__(
        self, reader: Reader, rankers: Rankers, priors: Callable[[str], Prior], fingerprint: str
    ) -> None:
        self.reader, self.rankers, self.priors = reader, rankers, priors
        self.evidence = Evidence(reader.language)
        self.threshold, self.fingerprint = reader.decoding.threshold, fingerprint

    def score(self, passages: Sequence[str], profile: str) -> list[list[Edit]]:
        prior, drafts = self.priors(profile), []
        for text in passages:
            ids, starts = self.reader.language.vocabulary.encode(text)
            drafts.append(Draft(text, starts, np.concatenate([[CLS], ids, [SEP]])))
        pending = drafts
        for _ in range(self.reader.decoding.passes):
            doubts = self.reader.first_pass([draft.ids for draft in pending], prior)
            verdicts: list[list[Verdict]] = [[] for _ in pending]
            for verdict in self.judge(
                [d for d in doubts if d.at not in pending[d.passage].settled]
            ):
                verdicts[verdict[0].passage].append(verdict)
            pending = [d for d, found in zip(pending, verdicts, strict=True) if d.settle(found)]
        return [list(self.edits(draft)) for draft in drafts]

    def judge(self, doubts: list[Doubt]) -> list[Verdict]:
        if not doubts:
            return []
        chances = self.rankers.first(self.evidence(doubts))
        likely = chances.sum(1) > UNLIKELY
        unsure = np.flatnonzero(likely & (chances.max(1) < _CERTAIN))
        if self.reader.decoding.rescore and len(unsure):
            chosen = [doubts[n] for n in unsure]
            self.reader.rescore(chosen)
            chances[unsure] = self.rankers.rescored(self.evidence(chosen))
        kept = np.flatnonzero(likely & (chances.max(1) >= FAINTEST))
        return [(doubts[n], chances[n]) for n in kept]

    def edits(self, draft: Draft) -> Iterator[Edit]:
        for at, (doubt, chances) in sorted((draft.unsettled | draft.settled).items()):
            place = draft.text, int(draft.starts[at - 1]), draft.ids, at, int(doubt.ids[at])
            yield make_edit(self.reader.language, *place, doubt.candidates, chances)


def make_edit(
    language: Language,
    text: str,
    start: int,
    ids: Ints,
    at: int,
    typed: int,
    candidates: Ints,
    chances: Floats,
) -> Edit:
    """The likeliest change to `text[start]`, which is token `at` of the corrected `ids`."""
    order = np.argsort(-chances)
    best, *others = (
        Alternative(language.vocabulary.tokens[token], round(float(chance), 4))
        for token, chance in zip(candidates[order], chances[order], strict=True)
    )
    corrected = ids.copy()
    corrected[at] = candidates[order[0]]
    kind = kind_of(language, corrected, at, typed)
    alternatives = tuple(other for other in others if other.confidence >= FAINTEST)
    return Edit(
        start, start + 1, text[start], best.replacement, kind, best.confidence, alternatives
    )
