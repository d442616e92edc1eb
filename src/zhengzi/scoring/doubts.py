"""Ask a network which characters are doubtful, and what it would write if they were hidden."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from zhengzi.language.arrays import Floats, Ints, log_softmax
from zhengzi.language.pinyin import MASKED_SOUND
from zhengzi.language.tables import Language
from zhengzi.language.tokens import CLS, FIRST_HAN, MASK, SEP
from zhengzi.language.typos import PRIOR_FLOOR, Prior
from zhengzi.scoring.architecture import KEEP, Architecture
from zhengzi.scoring.folder import Decoding
from zhengzi.scoring.runtime import Network, Query

CANDIDATES = 4


@dataclasses.dataclass
class Doubt:
    """A position of one passage. Each array has an entry for each candidate."""

    passage: int
    ids: Ints  # the whole passage, with its end marks
    at: int
    candidates: Ints
    odds: Floats  # first-pass log-odds against the typed character
    prior: Floats  # log P(typed | candidate)
    nearby: Floats  # the best first-pass log-odds at the positions two before to two after
    signals: Floats  # the network's, at this position
    masked: Floats | None = None  # log P(candidate | context), with the position hidden
    masked_typed: float = 0.0
    entropy: float = 0.0  # of the hidden position: high in names and lists


@dataclasses.dataclass(frozen=True)
class Reader:
    network: Network
    language: Language
    shape: Architecture
    decoding: Decoding

    def sounds(self, ids: Ints) -> Ints:
        sounds = self.language.pinyin(ids)
        return (
            self.language.pinyin.toneless_ids[sounds] if self.shape.sound == "toneless" else sounds
        )

    def first_pass(self, passages: Sequence[Ints], prior: Prior) -> list[Doubt]:
        """Read each passage once, and return its doubtful positions in order."""
        queries = [Query(p, self.sounds(p), np.flatnonzero(p >= FIRST_HAN)) for p in passages]
        doubts = []
        for members, logits, signals in self.network.run(queries):
            typed = np.concatenate([queries[n].ids[queries[n].wanted] for n in members])
            rows = np.arange(len(typed))
            if self.shape.prior:
                logits[rows[:, None], prior.meant[typed]] += prior.lifts[typed]
                logits[rows, typed] += signals[:, KEEP]
            stay = logits[rows, typed]
            logits[rows, typed] = logits[:, :FIRST_HAN] = -np.inf
            best = logits.max(1) - stay
            first = 0
            for n in members:
                ids, _, wanted = queries[n]
                mine = best[first : first + len(wanted)]
                around = np.full(len(ids) + 2, -np.inf, np.float32)
                around[wanted + 1] = mine
                for k in np.flatnonzero(mine > self.decoding.doubt).tolist():
                    at, odds = int(wanted[k]), logits[first + k] - stay[first + k]
                    top = np.argpartition(-odds, CANDIDATES)[:CANDIDATES]
                    top = top[np.argsort(-odds[top])]
                    chance = prior.rows(ids[at : at + 1])[0, top] + PRIOR_FLOOR
                    nearby, told = around[at - 1 : at + 4], signals[first + k].copy()
                    doubts.append(Doubt(n, ids, at, top, odds[top], chance, nearby, told))
                first += len(wanted)
        return sorted(doubts, key=lambda doubt: doubt.passage)

    def rescore(self, doubts: Sequence[Doubt]) -> None:
        """Hide each doubtful character, so that the network cannot lean towards copying it."""
        queries = [self._masked(doubt) for doubt in doubts]
        for members, logits, _ in self.network.run(queries):
            logits[:, :FIRST_HAN] = -1e4
            for n, logs in zip(members, log_softmax(logits), strict=True):
                doubt = doubts[n]
                doubt.masked = logs[doubt.candidates]
                doubt.masked_typed = float(logs[doubt.ids[doubt.at]])
                doubt.entropy = float(-(np.exp(logs) * logs).sum())

    def _masked(self, doubt: Doubt) -> Query:
        text, reach = doubt.ids[1:-1], self.decoding.window
        first = max(0, min(doubt.at - 1 - reach, len(text) - 2 * reach - 1))
        ids = np.concatenate([[CLS], text[first : first + 2 * reach + 1], [SEP]])
        at = doubt.at - first
        sounds = self.sounds(ids)
        ids[at], sounds[at] = MASK, MASKED_SOUND
        return Query(ids, sounds, np.array([at]))
