"""Swarm reinforcement: sample corrections, reward them, and follow the policy gradient."""

import dataclasses

import numpy as np
import torch
from torch import Tensor

from zhengzi.hcr.agents import Agents, sum_runs
from zhengzi.hcr.lessons import Lessons
from zhengzi.hcr.rewards import Rewards
from zhengzi.language.arrays import Ints
from zhengzi.scoring.debate import Rules, debate
from zhengzi.scoring.pretrained import log_chance


def vote(choices: Tensor, weights: Tensor) -> Tensor:
    """At each position, the agents' choice that has the most weight behind it."""
    support = ((choices[:, None] == choices) * weights).sum(1)
    return choices.gather(0, support.argmax(0, keepdim=True))[0]


def policy_surrogate(logs: Tensor, shared: Tensor, own: Tensor, printed: bool) -> Tensor:
    """A value whose gradient is equation 12. Axes are `[agents, passages, samples]`.

    By default an agent is not credited with the others' own rewards, which it cannot change, and
    the mean return of the passage's other samples is subtracted. Neither biases the gradient.
    """
    if printed:
        returns = shared + own.sum(0)
    else:
        returns, samples = shared + own, logs.shape[-1]
        returns = (returns - returns.mean(-1, keepdim=True)) * samples / (samples - 1)
    return (logs * returns).sum(0).mean()


@dataclasses.dataclass(frozen=True)
class Reinforcement:
    rewards: Rewards
    rules: Rules
    samples: int

    def surrogate(
        self, agents: Agents, lessons: Lessons, standing: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to maximise for J, and each agent's mean reward. `standing` is its reward so far."""
        shape = len(lessons), self.samples
        lessons = lessons[np.repeat(np.arange(len(lessons)), self.samples)]
        choices, logits = agents.sample(lessons)
        chances = logits.detach().float().softmax(-1)
        weights = debate(chances, standing, self.rules, torch, agents.competence(lessons)).weights
        *texts, agreed = self._texts(
            agents, lessons, torch.cat([choices, vote(choices, weights)[None]])
        )
        shared = agents.tensor(self.rewards.shared(lessons.pairs, agreed)).float()
        own = agents.tensor(self.rewards.own(lessons.pairs, texts)).float()
        logs = sum_runs(log_chance(logits, choices), agents.tensor(lessons.sizes))
        logs, shared, own = (x.unflatten(-1, shape) for x in (logs, shared, own))
        gain = policy_surrogate(logs, shared, own, "rewards" in self.rewards.printed)
        return gain, own.mean((1, 2))

    def _texts(self, agents: Agents, lessons: Lessons, choices: Tensor) -> list[list[str]]:
        """For each row of `choices`, every passage with those choices in it."""
        characters = self.rewards.language.vocabulary.tokens
        offsets = lessons.by_passage(lessons.columns["offset"])

        def write(source: str, places: Ints, tokens: Ints) -> str:
            text = list(source)
            for place, token in zip(places.tolist(), tokens.tolist(), strict=True):
                text[place] = characters[token]
            return "".join(text)

        sources = [pair.source for pair in lessons.pairs]
        rows = agents.tokens(lessons, choices.cpu().numpy())
        return [list(map(write, sources, offsets, lessons.by_passage(row))) for row in rows]
