import numpy as np
import pytest
import torch

from zhengzi.training.hardware import Hardware
from zhengzi.training.loop import Task, fit
from zhengzi.training.recipe import Schedule


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.slope, self.seen = torch.nn.Parameter(torch.zeros(())), []

    def forward(self, x):
        self.seen.append((x.item(), self.slope.item()))
        return (self.slope - x).square().sum()


def test_a_step_takes_the_mean_over_several_fresh_batches(tmp_path):
    schedule, line = Schedule(steps=2, accumulate=3, checks=2, warm_up=1), Line()
    task = Task(line, lambda done, rng: [rng.random(1, np.float32)])
    progress = fit(task, schedule, Hardware(schedule), tmp_path)
    drawn, slopes = np.array(line.seen).T
    assert len(set(drawn)) == 6 and (slopes > 0).tolist() == [False] * 3 + [True] * 3
    assert progress.checks[0]["loss"] == pytest.approx(np.square(drawn[:3]).mean())
