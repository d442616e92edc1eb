"""The shape of a PSIF network. The PyTorch module and the ONNX graph are both built from it."""

import dataclasses
from typing import Literal

KERNELS = (2, 3, 4)
SIGNALS = KEEP, EXTRA, GAP = range(3)
"""Beside its logits, each token gets a bonus for staying as typed, the log-odds that it is
superfluous, and the log-odds that a character is missing after it."""


@dataclasses.dataclass(frozen=True)
class Architecture:
    vocabulary: int
    syllables: int
    width: int = 768
    layers: int = 12
    heads: int = 12
    inner: int = 3072
    positions: int = 128
    sound_width: int = 128
    fusion_width: int = 384
    sound: Literal["toned", "toneless", "none"] = "toned"
    short: bool = True  # the convolutions of equations 9 and 10
    long: Literal["attention", "context", "none"] = "attention"  # "context" skips equation 12
    gate: bool = True  # equation 13
    decoder: Literal["residual", "paper"] = "residual"
    prior: bool = True  # add the typo prior, and the bonus for what was typed, to the logits

    @property
    def fused_width(self) -> int:
        """The width of U in equation 13; 0 for a plain tagger."""
        long = {"attention": self.fusion_width, "context": self.width, "none": 0}[self.long]
        return self.short * self.fusion_width + long


def kernel_offsets(size: int) -> range:
    """The neighbours that a convolution reads. An even kernel reaches further to the right."""
    return range(-((size - 1) // 2), size // 2 + 1)
