from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.statistics import Statistics, describe


def test_statistics_match_a_count_on_paper():
    rows = [
        ("身体建慷", "身体健康"),
        ("因该让坐吧", "应该让座吧"),
        ("你好", "你好"),
        ("我我来", "我来"),
    ]
    assert describe([Pair(*row) for row in rows]) == Statistics(4, 3, 5, 1, 1, 2, 3.5, 5)
