import numpy as np
import pytest

from zhengzi.datasets.pairs import Pair
from zhengzi.evaluation.metrics import score
from zhengzi.evaluation.significance import paired_bootstrap

PAIRS = [Pair("天汽", "天气")] * 40 + [Pair("你好", "你好")] * 20
FIRST = ["天气"] * 30 + ["天汽"] * 10 + ["你好"] * 18 + ["您好"] * 2
SECOND = ["天汽"] * 12 + ["天气"] * 24 + ["天器"] * 4 + ["你好"] * 20


def lead(first, second, **settings):
    return paired_bootstrap(PAIRS, first, second, **settings)["sentence"]["correction"]


def test_it_agrees_with_resampling_the_rows_one_by_one():
    def gap(rows):
        first, second = ([outputs[i] for i in rows] for outputs in (FIRST, SECOND))
        f1 = [score([PAIRS[i] for i in rows], o).sentence.correction.f1 for o in (first, second)]
        return f1[0] - f1[1]

    gaps = np.array([gap(rows) for rows in np.random.default_rng(0).integers(60, size=(600, 60))])
    found = lead(FIRST, SECOND)
    assert found.f1 == pytest.approx(gap(range(60)))
    assert [found.low, found.high] == pytest.approx(np.quantile(gaps, [0.025, 0.975]), abs=0.03)
    assert found.p == pytest.approx(2 * (gaps <= 0).mean(), abs=0.05)


def test_equal_systems_tie_and_a_clear_lead_is_significant():
    assert lead(FIRST, FIRST) == (0, 0, 0, 1)
    assert lead(*map(list, zip(*PAIRS, strict=True))) == (-1, -1, -1, 2 / 10_001)


def test_the_seed_decides_the_samples():
    assert lead(FIRST, SECOND, seed=1) == lead(FIRST, SECOND, seed=1) != lead(FIRST, SECOND)
