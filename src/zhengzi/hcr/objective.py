"""Equation 17, as a module that the training loop can minimise."""

import numpy as np
import torch
from torch import Tensor, nn

from zhengzi.evaluation.metrics import Score
from zhengzi.hcr.agents import Agents
from zhengzi.hcr.lessons import KIND, Lessons
from zhengzi.hcr.losses import disagreement, redundancy, teacher_loss
from zhengzi.hcr.recipe import PanelRecipe
from zhengzi.hcr.roles import error_mix
from zhengzi.hcr.swarm import Reinforcement
from zhengzi.hcr.writer import BARRED
from zhengzi.scoring.debate import Outcome, debate
from zhengzi.scoring.pretrained import log_chance

_MEMORY = 0.05  # how far an agent's standing moves towards its rewards in a step
_LEAST = 1e-12


class Joint(nn.Module):
    def __init__(
        self, recipe: PanelRecipe, agents: Agents, lessons: Lessons, swarm: Reinforcement | None
    ) -> None:
        super().__init__()
        self.recipe, self.agents, self._lessons, self._swarm = recipe, agents, lessons, swarm
        self._rules, self._mix = recipe.rules, error_mix(recipe.cast, recipe.focus)
        # R in equation 15: each agent's recent mean reward.
        self.standing = nn.Parameter(torch.zeros(len(recipe.roles)), requires_grad=False)

    def forward(self, taught: Tensor, explored: Tensor) -> Tensor:
        """From the passages to distil on and, in a reinforcement phase, those to sample from."""
        weights, terms = self.recipe.objective, self.terms(self._lessons[taught.cpu().numpy()])
        loss = weights.debate * terms.pop("debate")
        for name, term in terms.items():
            loss = loss + weights.distillation * getattr(self.recipe.distillation, name) * term
        if self._swarm and len(explored):
            lessons = self._lessons[explored.cpu().numpy()]
            gain, rewards = self._swarm.surrogate(self.agents, lessons, self.standing)
            if torch.distributed.is_initialized():
                torch.distributed.all_reduce(rewards)
                rewards /= torch.distributed.get_world_size()
            self.standing.lerp_(rewards, _MEMORY if self.standing.any() else 1.0)
            # Only the surrogate's gradient means anything, so its value is kept out of the curves.
            loss = loss - weights.reward * (gain - gain.detach())
        return loss

    def terms(self, lessons: Lessons) -> dict[str, Tensor]:
        """The terms of equation 5, under the names of their weights, and equation 16."""
        agents, printed = self.agents, self.recipe.printed
        logits, hidden, trajectory = agents(lessons)
        outcome, answers = self._debate(logits, lessons), agents.tensor(lessons.columns["answer"])
        mix = agents.tensor(self._mix).float()
        counts = mix[:, agents.tensor(lessons.columns["kind"])]
        wanted = torch.full_like(logits, BARRED, dtype=torch.float32).scatter(
            -1, agents.by_agent(lessons, "taught"), agents.by_agent(lessons, "logits")
        )
        temperature = self.recipe.distillation.temperature
        taught = teacher_loss(logits, wanted, temperature, "softmax" in printed)
        reasoned = mix.gather(1, agents.by_agent(lessons, "steps")[..., KIND]) * trajectory
        labels = _surprise(outcome, answers).mean()
        if "roles" not in printed:  # half of equation 1 goes to each agent alone, on its own mix
            alone = -log_chance(logits, answers.expand(len(logits), -1))
            labels = (labels + (counts * alone).mean()) / 2
        return {
            "teacher": (counts * taught).mean(1).sum(),
            "redundancy": redundancy(hidden, "regulariser" in printed),
            "labels": labels,
            "trajectory": reasoned.mean(1).sum(),
            "debate": disagreement(outcome.rounds[-1]),
        }

    def develop(self, lessons: Lessons) -> dict[str, float]:
        """The panel's loss and character-level correction F1, at the positions it votes on."""
        totals = np.zeros(4)
        for chosen in np.array_split(np.arange(len(lessons)), -(-len(lessons) // self.recipe.rows)):
            part = lessons[chosen]
            answers, typed = (self.agents.tensor(part.columns[n]) for n in ("answer", "typed"))
            outcome = self._debate(self.agents(part).logits, part)
            best = outcome.verdict.argmax(-1)
            changed = best != typed
            each = (
                _surprise(outcome, answers),
                changed & (best == answers),
                changed,
                answers != typed,
            )
            totals += [float(values.sum()) for values in each]
        return {"loss": totals[0] / lessons.sizes.sum(), "f1": Score.of(*totals[1:]).f1}

    def _debate(self, logits: Tensor, lessons: Lessons) -> Outcome:
        chances, competence = logits.float().softmax(-1), self.agents.competence(lessons)
        # A copy, because the standing moves before this step's gradient is taken.
        return debate(chances, self.standing.clone(), self._rules, torch, competence)


def _surprise(outcome: Outcome, answers: Tensor) -> Tensor:
    """Equation 1 at each position."""
    return -(outcome.verdict.gather(1, answers[:, None])[:, 0] + _LEAST).log()
