"""The loop on a straight-line fit: it knows nothing of PSIF."""

import itertools
import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from zhengzi.errors import InputError
from zhengzi.training.hardware import Hardware
from zhengzi.training.loop import CHECKPOINT_FILE, Task, fit, learning_rate
from zhengzi.training.recipe import Schedule


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.slope, self.height = (torch.nn.Parameter(torch.zeros(1)) for _ in range(2))

    def forward(self, x, y):
        return (self.slope * x + self.height - y + 0.01 * torch.randn_like(y)).square().mean()


def points(done, rng):
    x = rng.normal(size=16).astype(np.float32)
    return x, 2 * x + 1


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda self, path: path.touch())


def run(folder, batches=points, develop=None, **settings):
    line, schedule = (
        Line(),
        Schedule(**{"steps": 40, "learning_rate": 0.2, "warm_up": 2, "checks": 4} | settings),
    )
    task = Task(line, batches, develop=develop and (lambda: {"loss": develop(line)}))
    progress = fit(task, schedule, Hardware(schedule), folder)
    return (line.slope.item(), line.height.item()), progress


def test_it_learns_and_reports(tmp_path, capsys):
    found, progress = run(tmp_path)
    assert found == pytest.approx((2, 1), abs=0.2)
    curves = json.loads((tmp_path / "curves.json").read_text())
    assert [check["step"] for check in curves] == [10, 20, 30, 40]
    assert curves == progress.checks
    assert curves[-1]["loss"] < curves[0]["loss"] / 10
    assert "step 20, 50%, 0:00:0" in capsys.readouterr().err


def test_the_seed_decides_the_run_and_workers_do_not(tmp_path):
    first = run(tmp_path / "a")[0]
    assert run(tmp_path / "b", workers=1)[0] == first
    assert run(tmp_path / "c", seed=1)[0] != first


@pytest.mark.parametrize("last", [0, 3, 5, 11])
def test_an_interrupted_run_ends_as_a_whole_one_does(tmp_path, last):
    def interrupted(done, rng):
        if done >= last / 12:
            raise KeyboardInterrupt
        return points(done, rng)

    settings = {"steps": 12, "develop": lambda line: abs(line.slope.item() - 1.3)}
    wanted, whole = run(tmp_path / "whole", **settings)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, interrupted, checkpoint_seconds=0, **settings)
    found, resumed = run(tmp_path, **settings)
    assert found == wanted
    assert [c | {"seconds": 0} for c in resumed.checks] == [
        c | {"seconds": 0} for c in whole.checks
    ]


def test_a_failed_save_leaves_the_last_checkpoint(tmp_path, monkeypatch, capsys):
    def save(tensors, path, header):
        if json.loads(header["progress"])["step"] == 3:
            path.write_bytes(b"half a file")
            raise OSError("No space left on device")
        save_file(tensors, path, header)

    with monkeypatch.context() as patch:
        patch.setattr("zhengzi.training.checkpoint.save_file", save)
        with pytest.raises(OSError, match="No space"):
            run(tmp_path, checkpoint_seconds=0)
    assert run(tmp_path)[0] == run(tmp_path / "whole")[0]
    assert "resuming from step 2" in capsys.readouterr().err


def test_it_stops_early_and_keeps_the_best(tmp_path):
    settings = {"steps": 200, "checks": 100, "patience": 3, "learning_rate": 0.05}
    (slope, _), progress = run(
        tmp_path, develop=lambda line: abs(line.slope.item() - 1), **settings
    )
    assert slope == pytest.approx(1, abs=0.06)
    assert progress.step == progress.checks[progress.best]["step"] + 3 * 2 < 200
    assert run(tmp_path, develop=lambda line: 0.0, **settings)[0][0] == slope


def test_a_budget_in_minutes_runs_on_the_clock(tmp_path, monkeypatch):
    ticks = itertools.count(step=10)
    monkeypatch.setattr("zhengzi.training.loop.monotonic", lambda: next(ticks))
    _, progress = run(tmp_path, steps=None, minutes=2)
    assert (progress.step, progress.seconds) == (12, 120)


def test_a_run_that_diverges_says_so_and_saves_nothing(tmp_path):
    with pytest.raises(InputError, match="diverged"):
        run(tmp_path, lambda done, rng: [np.full(2, np.inf, np.float32)] * 2, checkpoint_seconds=0)
    assert not (tmp_path / CHECKPOINT_FILE).exists()


def test_a_damaged_or_newer_checkpoint_is_refused(tmp_path):
    (tmp_path / CHECKPOINT_FILE).write_bytes(b"damaged")
    with pytest.raises(InputError, match="cannot resume"):
        run(tmp_path)
    save_file({}, tmp_path / CHECKPOINT_FILE, {"format": "2"})
    with pytest.raises(InputError, match="format is 2"):
        run(tmp_path)


@pytest.mark.parametrize(
    ("step", "done", "share"), [(0, 0, 0.01), (200, 0.3, 1), (900, 0.65, 0.52), (999, 1, 0.02)]
)
def test_the_schedule(step, done, share):
    assert learning_rate(Schedule(steps=1), step, done) == pytest.approx(4e-4 * share)


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bf16_is_used_only_where_the_hardware_has_it(monkeypatch, native, dtype):
    monkeypatch.setattr("zhengzi.training.hardware._has_bf16", lambda gpu: native)
    assert Hardware(Schedule(steps=1)).dtype == dtype
