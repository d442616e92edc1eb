"""The scorer for encoder agents: one trunk reads, each head gives an opinion, and they debate."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from zhengzi.edits import Edit
from zhengzi.language.arrays import Floats, softmax
from zhengzi.language.typos import Prior
from zhengzi.scoring.ballots import TYPED, Clerk, columns
from zhengzi.scoring.debate import Outcome, debate
from zhengzi.scoring.decoder import Decoder
from zhengzi.scoring.doubts import Doubt
from zhengzi.scoring.drafts import FAINTEST, Draft, Verdict
from zhengzi.scoring.explaining import explain
from zhengzi.scoring.heads import competence, run_heads
from zhengzi.scoring.panel_folder import PanelDescription


@dataclasses.dataclass(kw_only=True)
class _Debated(Doubt):
    outcome: Outcome


class Panel(Decoder):
    def __init__(
        self,
        trunk: Decoder,
        description: PanelDescription,
        weights: Mapping[str, Floats],
        fingerprint: str,
    ) -> None:
        if description.trunk is None or len(weights["bias"]) != len(description.roles):
            raise ValueError("a panel of encoders needs a trunk, and a head for each role")
        super().__init__(trunk.reader, trunk.rankers, self._prior, fingerprint)
        self.description, self.weights, self.threshold = description, weights, description.threshold
        self.clerk = Clerk(trunk, description.trunk.profiles)
        self._features = description.trunk.features

    def _prior(self, profile: str) -> Prior:
        self.clerk.trunk.priors(profile)  # an unknown profile is an error for every model
        return self.clerk.prior

    def judge(self, doubts: list[Doubt]) -> list[Verdict]:
        ballots = self.clerk(doubts)
        if not ballots.doubts:
            return []
        features, rewards = ballots.stacked(self._features), np.array(self.description.rewards)
        logits, _ = run_heads(self.weights, features, ballots.states)
        shares = competence(self.weights, features)
        outcome = debate(softmax(logits), rewards, self.description.rules, np, shares)
        changes = outcome.verdict[:, TYPED + 1 :]
        return [
            (_Debated(**vars(doubt), outcome=outcome.at(n)), changes[n])
            for n, doubt in enumerate(ballots.doubts)
            if changes[n].max() >= FAINTEST
        ]

    def edit(self, draft: Draft, doubt: Doubt, chances: Floats) -> Edit:
        assert isinstance(doubt, _Debated)
        edit = super().edit(draft, doubt, chances)
        characters = [draft.language.vocabulary.tokens[token] for token in columns(doubt)]
        explanation = explain(doubt.outcome, self.description.roles, characters, TYPED, edit.kind)
        return dataclasses.replace(edit, explanation=explanation)
