"""Train a panel from a recipe, and export it as a model folder."""

import dataclasses
from pathlib import Path

import numpy as np
import torch
import transformers

from zhengzi.errors import InputError
from zhengzi.hcr.agents import Agents
from zhengzi.hcr.causal import CausalAgents
from zhengzi.hcr.encoder import EncoderAgents
from zhengzi.hcr.judges import load_judges
from zhengzi.hcr.lessons import Lessons
from zhengzi.hcr.material import load_lessons
from zhengzi.hcr.objective import Joint
from zhengzi.hcr.recipe import PanelRecipe
from zhengzi.hcr.rewards import Rewards
from zhengzi.hcr.roles import reward_mix
from zhengzi.hcr.swarm import Reinforcement
from zhengzi.hcr.writer import Writer
from zhengzi.language.arrays import Ints
from zhengzi.language.tables import Language
from zhengzi.outputs import whole
from zhengzi.scoring.damage import reading
from zhengzi.scoring.locating import locate
from zhengzi.scoring.panel_folder import PanelDescription
from zhengzi.scoring.pretrained import loading
from zhengzi.training.hardware import Hardware
from zhengzi.training.loop import CHECKPOINT_FILE, Task, fit
from zhengzi.training.reporting import say
from zhengzi.training.run import MODEL_FOLDER, run_once

LESSONS_FOLDER = "lessons"


def train(recipe: PanelRecipe, out: Path, shared: Path | None = None) -> Path:
    """Run or resume `recipe` in `out`, and return its model folder.

    The lessons are stored under `shared`, where other runs can find them, or else in `out`.
    """
    store = (shared or out) / LESSONS_FOLDER
    return run_once(
        recipe, out, lambda hardware: _run(recipe, out, store, hardware), LESSONS_FOLDER
    )


@dataclasses.dataclass(frozen=True)
class Phases:
    """Each cycle distils, and then adds reinforcement. The agents debate in both phases."""

    recipe: PanelRecipe
    count: int
    pool: Ints  # the passages to sample corrections of

    def __call__(self, done: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
        swarm = self.recipe.reinforcement
        rows = swarm.rows if swarm and done * swarm.cycles % 1 >= 1 - swarm.share else 0
        return rng.integers(self.count, size=self.recipe.rows), rng.choice(self.pool, rows)


def _run(recipe: PanelRecipe, out: Path, store: Path, hardware: Hardware) -> None:
    tables = locate(recipe.tables)
    with reading(f"the model in {tables} is damaged"):
        language = Language.load(tables)
    # A wrong name should fail now, and not once the teacher has done its work.
    swarm = _reinforcement(recipe, language, hardware)
    if recipe.causal:
        with loading(recipe.causal.student) as options:
            transformers.AutoConfig.from_pretrained(recipe.causal.student, **options)
    resuming = (out / CHECKPOINT_FILE).exists()
    lessons, dev = load_lessons(recipe, tables, language, hardware, store, resuming)
    torch.manual_seed(recipe.seed)
    agents: Agents
    if causal := recipe.causal:
        writer = Writer.pretrained(causal.student, language.vocabulary, causal.rank, hardware.dtype)
        agents = CausalAgents(writer, recipe.cast, tables)
    else:
        assert recipe.encoder
        agents = EncoderAgents(recipe.encoder, recipe.cast, lessons)
    joint = Joint(recipe, agents, lessons, swarm).train()
    phases = Phases(recipe, len(lessons), _pool(recipe, lessons))
    learned = sum(p.numel() for p in agents.parameters() if p.requires_grad)
    say(f"training {learned:,} parameters on {lessons.sizes.sum():,} positions, on {hardware}")
    develop = (lambda: joint.develop(dev)) if dev else None
    task = Task(joint, phases, agents.is_pretrained, develop, {"standing": joint.standing})
    fit(task, recipe, hardware, out)

    if hardware.accelerator.is_main_process:
        roles, rewards = list(map(str, recipe.roles)), joint.standing.tolist()
        description = PanelDescription(agents.kind, roles, rewards, recipe.rules, recipe.threshold)
        with whole(out / MODEL_FOLDER) as folder:
            folder.mkdir()
            agents.export(folder, description)


def _reinforcement(
    recipe: PanelRecipe, language: Language, hardware: Hardware
) -> Reinforcement | None:
    if not (swarm := recipe.reinforcement):
        return None
    models = swarm.language_model, swarm.sentence_encoder
    judges = load_judges(*models, hardware.device, hardware.dtype)
    own = reward_mix(recipe.cast, swarm.own, recipe.focus)
    rewards = Rewards(language, judges, swarm.shared, own, recipe.printed)
    return Reinforcement(rewards, recipe.rules, swarm.samples)


def _pool(recipe: PanelRecipe, lessons: Lessons) -> Ints:
    if not (swarm := recipe.reinforcement):
        return np.zeros(0, int)
    short = np.flatnonzero([len(p.source) <= (swarm.longest or np.inf) for p in lessons.pairs])
    if not len(short):
        raise InputError(f"swarm.longest: no passage has {swarm.longest} characters or fewer")
    return np.random.default_rng(recipe.seed).permutation(short)[: swarm.pool]
