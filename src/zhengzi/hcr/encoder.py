"""Encoder agents: small heads on one frozen PSIF trunk, which is also their teacher."""

import dataclasses
import itertools
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from zhengzi.datasets.pairs import Pair
from zhengzi.hcr.agents import Agents, Opinions, draw
from zhengzi.hcr.lessons import (
    DECISION,
    FIRST,
    KIND,
    SECOND,
    STEPS,
    Columns,
    Lessons,
    Passage,
    kind_index,
)
from zhengzi.hcr.recipe import Encoder
from zhengzi.hcr.roles import FINE, ROLES, Role
from zhengzi.language.arrays import Floats, Ints, softmax
from zhengzi.language.tables import Language
from zhengzi.scoring.ballots import TYPED, VERDICT, Ballots, Clerk, columns, shift_feature
from zhengzi.scoring.doubts import Doubt
from zhengzi.scoring.explaining import SUSPECT, shortlist
from zhengzi.scoring.folder import write_weights
from zhengzi.scoring.heads import run_heads
from zhengzi.scoring.loading import load_decoder
from zhengzi.scoring.locating import locate
from zhengzi.scoring.panel_folder import (
    ENCODER_PANEL,
    TRUNK_FOLDER,
    PanelDescription,
    Trunk,
    trunk_checksums,
)
from zhengzi.scoring.pretrained import log_chance

_PASSAGES_AT_ONCE = 512
_FEATURE = "feature:"  # begins the name of a feature among a lesson's columns


def profiles_of(settings: Encoder) -> list[str]:
    return sorted(set(settings.profiles.values()))


class EncoderTeacher:
    """The trunk. For each role it judges under that role's profile, and for `general` under all."""

    def __init__(self, settings: Encoder) -> None:
        trunk = load_decoder(
            locate(settings.trunk), torch.get_num_threads(), states=True, **settings.decoding
        )
        self._clerk, self._profiles = Clerk(trunk, profiles_of(settings)), settings.profiles

    def __call__(self, passages: Sequence[Passage]) -> Iterator[tuple[Pair, Columns]]:
        reader = self._clerk.trunk.reader
        for first in range(0, len(passages), _PASSAGES_AT_ONCE):
            block = passages[first : first + _PASSAGES_AT_ONCE]
            reading = reader.first_pass([p.ids for p in block], self._clerk.prior)
            ballots = self._clerk(reading.doubts)
            if not ballots.doubts:
                continue
            found, owners = self._columns(ballots), [doubt.passage for doubt in ballots.doubts]
            for n, group in itertools.groupby(range(len(owners)), owners.__getitem__):
                rows = list(group)
                mine = {name: values[rows] for name, values in found.items()}
                # A typo that no candidate mends is best left alone.
                answer = (mine["tokens"] == block[n].meant[mine["at"], None]).argmax(1)
                labels = block[n].labels(reader.language, mine["at"])
                labels["kind"][answer == TYPED] = FINE
                yield block[n].pair, mine | labels | {"answer": answer}

    def _columns(self, ballots: Ballots) -> Columns:
        doubts, features = ballots
        shifts = {role: features[shift_feature(name)] for role, name in self._profiles.items()}
        odds = np.stack([features[VERDICT] + shifts.get(role, 0) for role in ROLES], 1)
        logits = np.insert(odds, TYPED, 0, -1).astype(np.float32)
        language = self._clerk.trunk.reader.language
        steps = [
            [derive_steps(language, doubt, chances) for chances in by_role]
            for doubt, by_role in zip(doubts, softmax(logits), strict=True)
        ]
        return {_FEATURE + name: x.astype(np.float32) for name, x in features.items()} | {
            "at": np.array([doubt.at for doubt in doubts]),
            "tokens": np.array(list(map(columns, doubts))),
            "typed": np.full(len(doubts), TYPED),
            "states": ballots.states.astype(np.float16),
            "logits": logits,
            "taught": np.broadcast_to(np.arange(logits.shape[-1]), logits.shape),
            "steps": np.array(steps),
        }


def derive_steps(language: Language, doubt: Doubt, chances: Floats) -> list[int]:
    """The trajectory at one position, from the teacher's own distribution there."""
    if 1 - chances[TYPED] < SUSPECT:
        return [FINE, TYPED, TYPED, TYPED]
    listed, corrected = shortlist(chances, TYPED), doubt.ids.copy()
    corrected[doubt.at] = columns(doubt)[listed[0]]
    return [kind_index(language, corrected, doubt.at, doubt.ids), *listed, int(chances.argmax())]


class _Reasoner(nn.Module):
    """Models a trajectory a step at a time, each given those before it. Only training runs it."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.typed = nn.Parameter(torch.zeros(units))
        self.kinds, self.cell = nn.Embedding(FINE + 1, units), nn.GRUCell(units, units)
        self.locate, self.classify = nn.Linear(units, 2), nn.Linear(units, FINE)
        self.pointers = nn.ModuleList(nn.Linear(units, units) for _ in STEPS[FIRST:])

    def forward(self, units: Tensor, logits: Tensor, steps: Tensor) -> Tensor:
        kind, state = steps[:, KIND], units[:, 0]
        suspect, rows = kind != FINE, torch.arange(len(steps), device=steps.device)
        keys = torch.cat([self.typed.expand(len(units), 1, -1), units], 1)
        located = log_chance(self.locate(state), suspect.long())
        rest = log_chance(self.classify(state), kind.clamp(max=FINE - 1))
        last = self.kinds(kind)
        for step, pointer in zip((FIRST, SECOND, DECISION), self.pointers, strict=True):
            state = self.cell(last, state)
            scores = logits + (keys * pointer(state)[:, None]).sum(-1)
            rest, last = rest + log_chance(scores, steps[:, step]), keys[rows, steps[:, step]]
        return -(located + suspect * rest)


class EncoderAgents(Agents):
    kind = ENCODER_PANEL

    def __init__(self, settings: Encoder, cast: Sequence[Role], lessons: Lessons) -> None:
        super().__init__(cast)
        self.settings = settings
        self._features = [name for name in lessons.columns if name.startswith(_FEATURE)]
        features, states = (torch.tensor(x).float() for x in self._inputs(lessons))
        count, width, units = len(cast), features.shape[-1], settings.units

        def random(inputs: int, outputs: int) -> Tensor:
            return torch.randn(count, inputs, outputs) / (2 * max(inputs, 1) ** 0.5)

        # With `output` and `linear` at 0, every agent starts as the trunk.
        self.heads = nn.ParameterDict(
            {
                "hidden": random(width, units),
                "narrow": random(states.shape[-1], settings.context),
                "context": random(settings.context, units),
                "bias": torch.zeros(count, 1, units),
                "output": torch.zeros(count, 1, units),
                "linear": torch.zeros(count, width, 1),
            }
        )
        for name, values in ("feature", features.flatten(0, 1)), ("state", states):
            spread, mean = torch.std_mean(values, 0, correction=0)
            self.heads[f"{name}_mean"] = nn.Parameter(mean, requires_grad=False)
            self.heads[f"{name}_spread"] = nn.Parameter(spread.clamp(0.3), requires_grad=False)
        self.reasoners = nn.ModuleList(_Reasoner(units) for _ in cast)

    def _inputs(self, lessons: Lessons) -> tuple[Floats, Floats]:
        features = np.stack([lessons.columns[name] for name in self._features], -1)
        return features, lessons.columns["states"]

    def _run(self, lessons: Lessons) -> tuple[Tensor, Tensor]:
        features, states = (self.tensor(x).float() for x in self._inputs(lessons))
        mean = self.heads["state_mean"]
        states = mean + F.dropout(states - mean, self.settings.dropout, self.training)
        with torch.autocast(states.device.type, enabled=False):  # too small to gain by it
            return run_heads(dict(self.heads), features, states, torch)

    def forward(self, lessons: Lessons) -> Opinions:
        logits, units = self._run(lessons)
        each = zip(self.reasoners, units, logits, self.by_agent(lessons, "steps"), strict=True)
        trajectory = torch.stack([reasoner(*given) for reasoner, *given in each])
        return Opinions(logits, units[:, :, 0], trajectory)

    def sample(self, lessons: Lessons) -> tuple[Tensor, Tensor]:
        logits, _ = self._run(lessons)
        return draw(logits), logits

    def tokens(self, lessons: Lessons, choices: Ints) -> Ints:
        return lessons.columns["tokens"][np.arange(choices.shape[-1]), choices]

    def export(self, folder: Path, description: PanelDescription) -> None:
        settings, source = self.settings, locate(self.settings.trunk)
        trunk = Trunk(
            trunk_checksums(source),
            profiles_of(settings),
            [name.removeprefix(_FEATURE) for name in self._features],
            settings.decoding,
        )
        # Even a bundled trunk is copied: a later release may ship other weights under its name.
        shutil.copytree(source, folder / TRUNK_FOLDER)
        write_weights(folder, {n: p.detach().cpu().numpy() for n, p in self.heads.items()})
        dataclasses.replace(description, trunk=trunk).save(folder)
