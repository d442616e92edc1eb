import pytest

from zhengzi.datasets.pairs import Pair
from zhengzi.evaluation.error_types import classify, score_types
from zhengzi.evaluation.metrics import Settings


@pytest.mark.parametrize(
    ("typed", "corrected", "types"),
    [
        ("在", "不再来", ("homophone", "sound")),
        ("号", "你好吗", ("tone", "sound")),
        ("请", "心情好", ("tone", "sound_and_shape")),
        ("因", "你应该", ("other", "sound")),
        ("末", "的未来", ("other", "shape")),
        ("猫", "吃饭了", ("other", "other")),
        ("航", "银行里", ("homophone", "sound")),  # a polyphone, read in its context
        ("形", "步行街", ("homophone", "sound")),
        ("a", "一个人", ("other", "other")),
        ("", "一个人", ("other", "other")),
    ],
)
def test_errors_are_sorted_by_sound_and_shape(language, typed, corrected, types):
    assert classify(language, typed, corrected) == types


def test_each_type_is_scored_apart(language):
    pairs = [
        Pair("在见", "再见"),
        Pair("不在来", "不再来"),
        Pair("你号", "你好"),
        Pair("我我来", "我来"),
    ]
    outputs = ["再见", "不在来", "你猫", "我来"]
    found = score_types(language, pairs, outputs, Settings(skip_unequal=False))
    assert found["psif"] == {
        "homophone": pytest.approx((2, 1, 1 / 2, 2 / 3)),
        "tone": (1, 0, 0, 0),
        "other": pytest.approx((1, 1 / 2, 1, 2 / 3)),
    }
    assert sum(row.errors for row in found["hcr"].values()) == 4
