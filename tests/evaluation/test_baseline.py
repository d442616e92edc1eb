from zhengzi.datasets.pairs import Pair
from zhengzi.evaluation.baseline import copy_nearest


def test_only_a_near_target_of_the_same_length_is_copied():
    train = [Pair("", "明天的天气也很好"), Pair("", "今天的天气非常好")]
    sources = ["今天的天汽非常好", "今天的天汽很好", "我们一起去公园吧"]
    assert copy_nearest(train, sources) == ["今天的天气非常好", *sources[1:]]
