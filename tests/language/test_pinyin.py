import pytest

from zhengzi.language.pinyin import Relation, relate


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("银行", "yin2 hang2"),
        ("行走", "xing2 zou3"),
        ("音乐很快乐", "yin1 yue4 hen3 kuai4 le4"),
        ("重庆，重要", "chong2 qing4 [NONE] zhong4 yao4"),
        ("", ""),
    ],
)
def test_polyphones_follow_their_neighbours(language, text, expected):
    sounds = language.pinyin(language.vocabulary.encode(text)[0])
    assert [language.pinyin.syllables[i] for i in sounds] == expected.split()


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("shui3", "shui3", Relation.SAME_TONE),
        ("shui3", "shui4", Relation.SAME_SYLLABLE),
        ("zhang1", "zan4", Relation.FUZZY),
        ("nan2", "lan2", Relation.FUZZY),
        ("xian1", "xiao3", Relation.ONE_KEY),
        ("ba1", "bing1", Relation.SAME_INITIAL),
        ("zhong1", "dong1", Relation.SAME_FINAL),
        ("wo3", "tian1", Relation.UNRELATED),
    ],
)
def test_relations_are_symmetric(a, b, relation):
    assert relate(a, b) == relate(b, a) == relation
