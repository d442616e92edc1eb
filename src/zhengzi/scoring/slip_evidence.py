"""The features by which the repairs of a slip are ranked. A name must keep its meaning."""

from collections.abc import Sequence

import numpy as np

from zhengzi.language.arrays import Floats, Ints
from zhengzi.language.tokens import FIRST_HAN, SEP
from zhengzi.scoring.evidence import Evidence, spread
from zhengzi.scoring.slips import LONGEST, Slip

_CONTEXT = 3
_FAINT = -10


def extra_evidence(evidence: Evidence, slips: Sequence[Slip]) -> dict[str, Floats]:
    """Each feature as `[slips, 1]`."""
    word, first = evidence.word, np.array([slip.ids[slip.at] for slip in slips])
    left = np.array([slip.ids[slip.at - 1] for slip in slips])
    last, right = np.array([s.ids[s.at + s.length - 1 :][:2] for s in slips]).T
    length, repeat = np.array([(slip.length, slip.is_repeat) for slip in slips]).T
    odds = np.array([slip.odds[1, 1:-1].clip(_FAINT).mean() for slip in slips])
    repaired = np.array([_window(s.repaired(), s.at, 0) for s in slips])
    # Chinese repeats a word on purpose in set patterns, and to urge: 一步一步, 想着想着, 快走快走.
    patterned = evidence.among("一很好大")[first] | evidence.among("着啊呀")[last]
    before, after = np.array([_beside_copies(slip) for slip in slips]).T
    features = {
        "odds": odds,
        "rival_gap": np.array([slip.odds[2].max() for slip in slips]).clip(_FAINT),
        "pair": length == 2,
        "longer": length > 2,
        "repeat": repeat,
        "repeated_word": repeat * (length > 1),
        "repeated_pattern": repeat * (length > 1) * patterned,
        "repeated_first": repeat * (before < FIRST_HAN),
        "repeated_last": repeat * (after < FIRST_HAN),
        # One word may end as the next begins: 会议议程.
        "repeated_across": repeat * np.minimum(word(before, first), word(last, after)),
        "doubled_word": repeat * (length == 1) * word(first, first),
        "particle": evidence.among("的地得了")[first] * (length == 1),
        "frequency": evidence.language.usage.log_frequency[first],
        "typed_word": np.minimum(word(left, first), word(last, right)),
        "meant_word": word(left, right),
    }
    return spread(features | _shared(evidence, slips, repaired[:, None]), (len(slips), 1))


def gap_evidence(evidence: Evidence, slips: Sequence[Slip]) -> dict[str, Floats]:
    """Each feature as `[slips, candidates]`."""
    meant = np.array([slip.candidates for slip in slips])
    left, right = np.array([slip.ids[slip.at - 1 : slip.at + 1, None] for slip in slips]).swapaxes(
        0, 1
    )
    repaired = np.array(
        [[_window(s.repaired([token]), s.at, 1) for token in s.candidates] for s in slips]
    )
    features = {
        "odds": np.array([slip.odds[2, 0] for slip in slips]),
        "rival_extra": np.array([slip.odds[1].max() for slip in slips]).clip(_FAINT),
        "particle": evidence.among("的地得了")[meant],
        "frequency": evidence.language.usage.log_frequency[meant],
        "before_mark": right < FIRST_HAN,
        "typed_word": evidence.word(left, right),
        "meant_word": np.maximum(evidence.word(left, meant), evidence.word(meant, right)),
    }
    return spread(features | _shared(evidence, slips, repaired), meant.shape)


def _shared(evidence: Evidence, slips: Sequence[Slip], repaired: Ints) -> dict[str, Floats]:
    fluency = evidence.language.usage.fluency
    typed = np.array([_window(slip.ids, slip.at, slip.length) for slip in slips])
    return evidence.of_names([(slip.ids, slip.at) for slip in slips]) | {
        "one": np.ones(len(slips)),
        "masked": np.array([slip.masked for slip in slips]).clip(-15),
        "entropy": np.array([slip.entropy for slip in slips]),
        "undoing": np.array([slip.undoing for slip in slips]),
        "rival_typo": np.array([slip.odds[0].max() for slip in slips]).clip(_FAINT, 8),
        "fluency": (fluency(repaired) - fluency(typed)[:, None]).clip(-25, 25),
    }


def _beside_copies(slip: Slip) -> Ints:
    """The tokens before and after the two copies, if the slip is one of them."""
    start = slip.first_copy
    return slip.ids.take([start - 1, start + 2 * slip.length], mode="clip")


def _window(ids: Ints, at: int, length: int) -> Ints:
    """A span with its context, padded to one width."""
    window = np.full(2 * _CONTEXT + LONGEST, SEP)
    places = np.arange(at - _CONTEXT, at + length + _CONTEXT)
    window[: len(places)] = ids.take(places, mode="clip")
    return window
