"""Turn the evidence about a doubtful position into a confidence for each candidate."""

from collections.abc import Sequence

import numpy as np

from zhengzi.language.arrays import Floats, softmax
from zhengzi.scoring.doubts import Doubt


def confidences(doubts: Sequence[Doubt]) -> Floats:
    odds = np.array(
        [
            d.odds if d.masked is None else (d.odds + d.masked - d.masked_typed + d.prior - 4) / 2
            for d in doubts
        ]
    )
    return softmax(np.pad(odds, ((0, 0), (0, 1))))[:, :-1]
