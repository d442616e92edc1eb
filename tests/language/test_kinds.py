import pytest

from zhengzi import Kind
from zhengzi.language.kinds import kind_of


@pytest.mark.parametrize(
    ("right", "at", "typed", "kind"),
    [
        ("让座", 1, "坐", Kind.HOMOPHONE),
        ("银行", 1, "航", Kind.HOMOPHONE),
        ("非常", 1, "长", Kind.HOMOPHONE),
        ("安装", 0, "按", Kind.TONE),
        ("应该", 0, "因", Kind.NEAR_SOUND),
        ("支持", 1, "特", Kind.SHAPE),
        ("已经", 0, "己", Kind.SHAPE),
        ("天气", 0, "我", Kind.OTHER),
    ],
)
def test_kind(language, right, at, typed, kind):
    vocabulary = language.vocabulary
    assert kind_of(language, vocabulary.encode(right)[0], at, vocabulary.index[typed]) == kind
