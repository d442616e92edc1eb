"""The features by which a doubt's candidates are ranked.

A model folder's ranker asks for features by name, so a name must keep its meaning.
"""

from collections.abc import Sequence

import numpy as np

from zhengzi.language.arrays import Bools, Floats, Ints, PairTable
from zhengzi.language.tables import Language
from zhengzi.language.tokens import FIRST_HAN
from zhengzi.language.triples import triples_of
from zhengzi.scoring.doubts import Doubt

# Surnames that are seldom anything else, and those that are everyday words too.
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭曾肖董袁潘蒋蔡杜苏吕魏丁沈姚卢姜崔谭"
    "陆范汪廖贾韦傅邹孟熊秦邱尹薛闫阎侯陶黎贺郝龚邵覃戴莫孔汤俞聂葛倪岳翟殷詹耿焦柳祝阮梅裴欧涂鲍"
    "骆樊邢翁霍冉靳柴蒙喻瞿褚佟臧岑娄窦穆柯蔺萧庞颜屈卞晏苑甄隋祁滕邬冼闵仇栾刁寇桑虞敖巩鲁"
)
_WORD_SURNAMES = "马高许田于余叶程任钟石金夏付方白江段雷龙史顾毛万钱严武向常温康施文牛洪齐易乔"
# Swaps that the context seldom decides, or on which style guides differ: (typed, meant).
_SWAPS = {
    "pronoun": ("他她它", "他她它"),
    "particle": ("的地得", "的地得"),
    "zuo_to_concrete": ("作", "做"),
    "zuo_to_abstract": ("做", "作"),
}
_SPAN = np.arange(-3, 4)
_CENTRE = 3


class Evidence:
    def __init__(self, language: Language) -> None:
        self._language = language
        words = language.words
        self._word_counts = PairTable(words[:, 0], words[:, 1], words[:, 4])
        self._surname = self._among(_SURNAMES) + 0.5 * self._among(_WORD_SURNAMES)
        self._swaps = {name: [*map(self._among, sides)] for name, sides in _SWAPS.items()}
        self._title = self._among("《").astype(int) - self._among("》")
        self._quote = self._among("“「").astype(int) - self._among("”」")

    def _among(self, characters: str) -> Bools:
        vocabulary = self._language.vocabulary
        return np.isin(np.arange(len(vocabulary)), vocabulary.lookup(characters))

    def __call__(self, doubts: Sequence[Doubt]) -> dict[str, Floats]:
        """Each feature as `[doubts, candidates]`."""
        meant = np.array([doubt.candidates for doubt in doubts])
        around = np.array([doubt.ids.take(doubt.at + _SPAN, mode="clip") for doubt in doubts])
        features = (
            _from_network(doubts)
            | self._from_usage(around, meant)
            | self._from_passage(doubts, around)
        )
        return {
            name: np.broadcast_to(np.reshape(values, (len(doubts), -1)), meant.shape)
            for name, values in features.items()
        }

    def _from_usage(self, around: Ints, meant: Ints) -> dict[str, Floats]:
        usage = self._language.usage
        left, typed, right = around[:, _CENTRE - 1 : _CENTRE + 2, None].swapaxes(0, 1)
        features = {name: 1.0 * (a[typed] & b[meant]) for name, (a, b) in self._swaps.items()}
        for name, char in ("typed", typed), ("meant", meant):
            fits = usage.affinity(left, char), usage.affinity(char, right)
            word = np.maximum(self._word_counts(left, char), self._word_counts(char, right))
            features[f"{name}_frequency"] = usage.log_frequency[char]
            features[f"{name}_best_fit"] = np.maximum(*fits)
            features[f"{name}_worst_fit"] = np.minimum(*fits)
            features[f"{name}_word"] = np.log1p(word)
            window = np.where(_SPAN == 0, char[..., None], around[:, None])
            features[f"{name}_triples"] = 1.0 * usage.triples.seen(window[..., 1:-1]).sum(-1)
        return features | {"both_words": np.minimum(features["typed_word"], features["meant_word"])}

    def _from_passage(self, doubts: Sequence[Doubt], around: Ints) -> dict[str, Floats]:
        is_han = around >= FIRST_HAN
        surname = self._surname[around]
        return {
            "surname": surname[:, _CENTRE],
            "after_surname": np.maximum(
                surname[:, _CENTRE - 1], surname[:, _CENTRE - 2] * is_han[:, _CENTRE - 1]
            ),
            "han_triples": 1.0 * triples_of(around[:, 1:-1])[1].sum(1),
            "han_around": is_han.mean(1),
            "length": np.log([len(doubt.ids) for doubt in doubts]),
            "in_title": np.array([float(self._title[d.ids[: d.at]].sum() > 0) for d in doubts]),
            "in_quotes": np.array([float(self._quote[d.ids[: d.at]].sum() > 0) for d in doubts]),
            "typed_again": np.array([_seen_again(d, d.ids[d.at : d.at + 1]) for d in doubts]),
            "meant_again": np.array([_seen_again(d, d.candidates) for d in doubts]),
        }


def _seen_again(doubt: Doubt, characters: Ints) -> Floats:
    """Whether each character stands elsewhere in the passage, beside the same Han neighbour."""
    ids, at = doubt.ids, doubt.at
    alike = np.zeros(len(ids), bool)
    alike[1:] |= (ids[:-1] == ids[at - 1]) & (ids[at - 1] >= FIRST_HAN)
    alike[:-1] |= (ids[1:] == ids[at + 1]) & (ids[at + 1] >= FIRST_HAN)
    alike[at] = False
    return 1.0 * (characters[:, None] == ids[alike]).any(1)


def _from_network(doubts: Sequence[Doubt]) -> dict[str, Floats]:
    odds, nearby = np.array([d.odds for d in doubts]), np.array([d.nearby for d in doubts])
    nearby = nearby.clip(-6, 8)
    features = {
        "one": np.ones(len(doubts)),
        "odds": odds,
        "behind_best": odds[:, :1] - odds,
        "prior": np.array([doubt.prior for doubt in doubts]),
        "next_doubt": nearby[:, [1, 3]].max(1),
        "near_doubt": nearby[:, [0, 4]].max(1),
    }
    if all(doubt.masked is not None for doubt in doubts):
        masked = np.array([doubt.masked for doubt in doubts])
        typed = np.array([[doubt.masked_typed] for doubt in doubts])
        features |= {
            "masked_odds": masked - typed,
            "masked": masked,
            "entropy": np.array([doubt.entropy for doubt in doubts]),
        }
    return features
