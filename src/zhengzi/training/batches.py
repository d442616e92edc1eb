"""Training batches: passages drawn, mistyped, masked and packed into rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhengzi.datasets.corpus import Corpus
from zhengzi.datasets.pairs import Pair, align_tokens
from zhengzi.datasets.simulator import Simulator
from zhengzi.language.arrays import Ints
from zhengzi.language.pinyin import MASKED_SOUND
from zhengzi.language.tokens import CLS, FIRST_HAN, MASK, PAD, SEP
from zhengzi.training.recipe import Noise

IGNORED = -100
_UNPUNCTUATED = 0.15  # passages that lose their full stop, as titles and subtitles do
_SOUNDLESS = 0.7  # masks that hide the sound too: rescoring asks the network that question


class Batch(NamedTuple):
    ids: Ints
    sounds: Ints
    target: Ints  # `IGNORED` where there is no Han character to predict
    extra: Ints
    gap_after: Ints


class Batches:
    """A batch depends only on the generator that it is given, so a run can resume at any step."""

    def __init__(
        self,
        simulator: Simulator,
        corpora: Sequence[Corpus],
        weights: Sequence[float],
        pairs: Sequence[Pair],
        size: tuple[int, int],
    ) -> None:
        self._simulator, self._corpora = simulator, corpora
        self._shares = np.array(weights) / sum(weights)
        self._rows, self._width = size
        vocabulary = simulator.language.vocabulary
        self._full_stop = vocabulary.index["。"]
        aligned = np.stack(align_tokens(vocabulary, pairs))
        self._pairs = np.split(aligned, np.flatnonzero(aligned[0] == CLS), axis=1)[1:]

    def __call__(self, noise: Noise, rng: np.random.Generator) -> Batch:
        passages, real, size = [], [], 0
        while size < 1.4 * self._rows * self._width:  # a surplus, from which to fill the rows
            real.append(bool(self._pairs) and rng.random() < noise.pairs)
            passages.append(self._passage(real[-1], rng))
            size += passages[-1].shape[1]
        source, target = np.concatenate(passages, axis=1)
        lengths = [passage.shape[1] for passage in passages]
        # Each passage draws its own density, so that clean and very noisy text are both familiar.
        density = np.repeat(2 * rng.random(len(passages)) * ~np.array(real), lengths)
        source = self._simulator.mistype(source, noise.typos * density, rng, noise.word_typos)
        slips = self._simulator.slip(
            source, source == target, noise.typos * noise.slips * density, rng
        )
        ids, target = slips.ids, np.where(slips.extra, slips.ids, target[slips.origin])

        sounds, luck = self._simulator.language.pinyin(ids), rng.random(len(ids))
        hidden = (luck < noise.masks) & (ids == target) & (ids >= FIRST_HAN) & ~slips.extra
        columns = [
            np.where(hidden, MASK, ids),
            np.where(hidden & (luck < noise.masks * _SOUNDLESS), MASKED_SOUND, sounds),
            np.where(target >= FIRST_HAN, target, IGNORED),
            slips.extra,
            slips.gap_after,
        ]
        return self._pack(np.stack(columns))

    def _passage(self, real: bool, rng: np.random.Generator) -> Ints:
        """Two aligned rows, source and target, no wider than a batch."""
        if real:
            both = self._pairs[rng.integers(len(self._pairs))][:, 1:-1]
        else:
            corpus = self._corpora[rng.choice(len(self._corpora), p=self._shares)]
            both = np.tile(corpus[int(rng.integers(len(corpus)))][1:-1], (2, 1))
            if both.size and both[0, -1] == self._full_stop and rng.random() < _UNPUNCTUATED:
                both = both[:, :-1]
        first = rng.integers(max(0, both.shape[1] - self._width + 2) + 1)
        both = both[:, first : first + self._width - 2]
        return np.pad(both, ((0, 0), (1, 1)), constant_values=((0, 0), (CLS, SEP)))

    def _pack(self, stream: Ints) -> Batch:
        """Put each segment into the fullest row that still has room for it."""
        rows = np.full((len(stream), self._rows, self._width), PAD, np.int64)
        rows[Batch._fields.index("target")] = IGNORED
        used = np.zeros(self._rows, int)
        for segment in np.split(stream, np.flatnonzero(stream[0] == CLS)[1:], axis=1):
            length = segment.shape[1]
            row = np.where(used + length <= self._width, used, -1).argmax()
            if used[row] + length <= self._width:
                rows[:, row, used[row] : used[row] + length] = segment
                used[row] += length
        return Batch(*rows)
