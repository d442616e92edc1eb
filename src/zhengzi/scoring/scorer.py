"""The one seam between the pipeline and any model."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from zhengzi.edits import Edit


@runtime_checkable
class Scorer(Protocol):
    threshold: float  # the confidence from which this model's edits are applied by default
    fingerprint: str  # changes whenever the model's answers may

    def score(self, passages: Sequence[str], profile: str) -> list[list[Edit]]:
        """For each passage, every edit worth considering: in order, and not overlapping.

        A passage's edits must not depend on the other passages, or on the calling thread.
        `profile` names the source of the typos, such as `typing`.
        """
        ...
