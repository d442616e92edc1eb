import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from zhengzi.hcr.losses import disagreement, redundancy, teacher_loss
from zhengzi.hcr.roles import FINE, SPECIALISTS, error_mix, reward_mix


def kl(p, q):
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


def test_the_teacher_is_softened_in_logits_or_as_printed():
    student, teacher = torch.zeros(1, 2), torch.tensor([[0.9, 0.1]]).log()
    # At a temperature of 2, odds of 9 become 3; as printed, they become e^((0.9 - 0.1) / 2).
    assert teacher_loss(student, teacher, 2, False).item() == pytest.approx(4 * kl(0.75, 0.5))
    printed = 4 * kl(1 / (1 + math.exp(-0.4)), 0.5)
    assert teacher_loss(student, teacher, 2, True).item() == pytest.approx(printed, rel=1e-4)


def test_the_printed_regulariser_is_least_for_identical_agents():
    hidden = torch.tensor([[[0.0, 0.0]], [[3.0, 4.0]], [[0.0, 1.0]]])
    assert redundancy(hidden, printed=True) == 2 * (25 + 1 + 18)
    assert redundancy(hidden[[1, 1, 1]], printed=True) == 0


@given(st.integers(0, 999))
def test_redundancy_is_linear_cka(seed):
    hidden = np.random.default_rng(seed).normal(size=(2, 9, 4))
    centring = np.eye(9) - 1 / 9
    a, b = (centring @ x @ x.T @ centring for x in hidden)
    cka = np.trace(a @ b) / math.sqrt(np.trace(a @ a) * np.trace(b @ b))
    assert redundancy(torch.tensor(hidden), False).item() == pytest.approx(2 * cka, rel=1e-4)


def test_a_rotated_copy_is_wholly_redundant_and_a_lone_position_is_not():
    states = torch.tensor([[1.0, 2.0], [0.0, -1.0], [4.0, 0.5]])
    hidden = torch.stack([states, 3 * states.flip(1)]).requires_grad_()
    assert redundancy(hidden, False).item() == pytest.approx(2)
    lone = redundancy(hidden[:, :1], False)
    lone.backward()
    assert lone == 0 and hidden.grad.isfinite().all()


def test_debate_consistency():
    chances = torch.tensor([[[1.0, 0.0]], [[0.5, 0.5]], [[0.0, 1.0]]])
    assert disagreement(chances).item() == pytest.approx(2 * (0.5 + 2 + 0.5) / 9)


@given(st.floats(0, 1))
def test_the_roles_average_to_the_papers_weights(focus):
    mu, mix = reward_mix(SPECIALISTS, [0.4, 0.25, 0.35], focus), error_mix(SPECIALISTS, focus)
    assert mu.mean(0) == pytest.approx([0.4, 0.25, 0.35]) and mu.sum(1) == pytest.approx(1)
    assert mix.mean(0) == pytest.approx(1) and (mix[:, FINE] == 1).all()
    assert min(mu.min(), mix.min()) >= 0


def test_each_role_leans_to_its_own():
    assert reward_mix(["phonetic"], [0.4, 0.25, 0.35], 0.6)[0] == pytest.approx([0.25, 0.55, 0.2])
    assert error_mix(["orthographic", "general"], 0.5).tolist() == [
        [0.5, 0.5, 0.5, 2, 0.5, 1],
        [1] * 6,
    ]
