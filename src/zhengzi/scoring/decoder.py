"""The scorer for a character network: doubt, rescore, rank, and read again after each fix."""

from collections.abc import Callable, Sequence

import numpy as np

from zhengzi.edits import Edit
from zhengzi.language.arrays import Floats
from zhengzi.language.typos import Prior
from zhengzi.scoring.doubts import Doubt, Reader
from zhengzi.scoring.drafts import FAINTEST, Draft, Verdict, without_rivals
from zhengzi.scoring.evidence import Evidence
from zhengzi.scoring.ranker import Rankers
from zhengzi.scoring.slip_evidence import extra_evidence, gap_evidence
from zhengzi.scoring.slips import examine, find_slips

# Outside these first-pass confidences, rescoring almost never changes the verdict.
UNLIKELY, _CERTAIN = 0.1, 0.95


class Decoder:
    def __init__(
        self, reader: Reader, rankers: Rankers, priors: Callable[[str], Prior], fingerprint: str
    ) -> None:
        self.reader, self.rankers, self.priors = reader, rankers, priors
        self.evidence = Evidence(reader.language)
        self.threshold, self.fingerprint = reader.decoding.threshold, fingerprint

    def score(self, passages: Sequence[str], profile: str) -> list[list[Edit]]:
        prior = self.priors(profile)
        pending = drafts = [Draft.of(self.reader.language, text) for text in passages]
        edits: list[list[Edit]] = [[] for _ in drafts]
        for _ in range(self.reader.decoding.passes):
            doubts, odds = self.reader.first_pass([draft.ids for draft in pending], prior)
            if pending is drafts:
                edits = self._repairs(drafts, odds)
            verdicts: list[list[Verdict]] = [[] for _ in pending]
            for verdict in self.judge(
                [d for d in doubts if d.at not in pending[d.passage].settled]
            ):
                verdicts[verdict[0].passage].append(verdict)
            judged = zip(pending, verdicts, strict=True)
            pending = [d for d, found in judged if d.settle(found, self.reader.decoding.sure)]
        for own, draft in zip(edits, drafts, strict=True):
            own += (self.edit(draft, *verdict) for verdict in draft.verdicts)
        return [without_rivals(own, len(text)) for own, text in zip(edits, passages, strict=True)]

    def judge(self, doubts: list[Doubt]) -> list[Verdict]:
        if not doubts:
            return []
        chances = self.rankers.first(self.evidence(doubts))
        likely = chances.sum(1) > self.reader.decoding.dismiss
        unsure = np.flatnonzero((chances.sum(1) > UNLIKELY) & (chances.max(1) < _CERTAIN))
        if self.reader.decoding.rescore and len(unsure):
            chosen = [doubts[n] for n in unsure]
            self.reader.rescore(chosen)
            chances[unsure] = self.rankers.rescored(self.evidence(chosen))
        kept = np.flatnonzero(likely & (chances.max(1) >= FAINTEST))
        return [(doubts[n], chances[n]) for n in kept]

    def edit(self, draft: Draft, doubt: Doubt, chances: Floats) -> Edit:
        return draft.replacement(doubt.at, int(doubt.ids[doubt.at]), doubt.candidates, chances)

    def _repairs(self, drafts: list[Draft], odds: list[Floats]) -> list[list[Edit]]:
        """For each passage as it was typed, the deletions and insertions worth considering."""
        repairs: list[list[Edit]] = [[] for _ in drafts]
        decoding, extra, gap = self.reader.decoding, self.rankers.extra, self.rankers.gap
        if not (decoding.slips and extra and gap):
            return repairs
        slips = find_slips(drafts, odds, decoding.slip_doubt)
        examine(self.reader, slips)
        for ranker, weigh, is_gap in (extra, extra_evidence, False), (gap, gap_evidence, True):
            if own := [slip for slip in slips if slip.is_gap == is_gap]:
                for slip, chances in zip(own, ranker(weigh(self.evidence, own)), strict=True):
                    if chances.max() >= FAINTEST:
                        place = slip.at, slip.length, slip.candidates
                        repairs[slip.passage].append(drafts[slip.passage].repair(*place, chances))
        return repairs
