"""The terms of HCR's losses. Each is a mean over positions, where the paper has a sum.

Equation 4, as printed, pulls the agents together. By default it is linear CKA, which is bounded,
is least when the agents' states share nothing, and cannot be lowered by a mere rotation.
"""

import torch
from torch import Tensor

from zhengzi.psif.losses import divergence

_TINY = 1e-12


def teacher_loss(logits: Tensor, wanted: Tensor, temperature: float, printed: bool) -> Tensor:
    """Equation 2 at each position. As printed, it softens probabilities in place of logits."""
    if printed:
        logits, wanted = logits.float().softmax(-1), wanted.softmax(-1)
    return divergence(logits, wanted, temperature)


def redundancy(hidden: Tensor, printed: bool) -> Tensor:
    """Equation 4, over the ordered pairs of `[agents, positions, width]`."""
    hidden = hidden.float()
    if printed:
        return squared_distances(hidden).sum()
    centred = hidden - hidden.mean(1, keepdim=True)
    with torch.autocast(hidden.device.type, enabled=False):
        overlaps = (centred.mT[:, None] @ centred).square().sum((-2, -1))
    sizes = (overlaps.diagonal() + _TINY).sqrt()
    alignments = overlaps / (sizes[:, None] * sizes)
    return alignments.sum() - alignments.trace()


def disagreement(chances: Tensor) -> Tensor:
    """Equation 16."""
    return squared_distances(chances).mean()


def squared_distances(values: Tensor) -> Tensor:
    """`[agents, agents]`, as a mean over positions."""
    return torch.stack([(values - mine).square().sum(-1).mean(-1) for mine in values])
