from hypothesis import given
from hypothesis import strategies as st

from zhengzi.datasets.leakage import RUN, Leakage, Runs, measure_leakage, purge, purge_sources
from zhengzi.datasets.pairs import Pair

LONG = "当事人应当按照约定全面履行自己的义务"
TESTS = [Pair("天汽很好。", "天气很好。"), Pair(LONG, LONG), Pair("在见", "再见")]
SAME_SOURCE, SAME_TARGET = Pair("天汽，很好！", "天汽，很好！"), Pair("天气很号", "天气很好")
SHARED_RUN, FRESH = Pair(*[f"双方{LONG[:RUN]}事"] * 2), Pair(*[f"双方{LONG[: RUN - 1]}事"] * 2)
TRAIN = [SAME_SOURCE, SAME_TARGET, SHARED_RUN, FRESH]


def test_purge_drops_sources_targets_and_long_runs():
    assert purge(iter(TRAIN), iter(TESTS)) == [FRESH]
    assert (purge(TRAIN, []), purge([], TESTS)) == (TRAIN, [])


def test_the_papers_purge_drops_only_sources():
    assert purge_sources(TRAIN, TESTS) == TRAIN[1:]


def test_the_report_counts_test_rows():
    assert measure_leakage(TRAIN, TESTS) == Leakage(3, 2, 1, 1, 1, 2)


TEXTS = st.lists(st.text("一一一一一一二，", max_size=2 * RUN), max_size=5)


@given(TEXTS, TEXTS)
def test_hashed_runs_agree_with_strings(known, texts):
    def runs(text):
        han = text.replace("，", "")
        return {han[i : i + RUN] for i in range(max(1, len(han) - RUN + 1))}

    expected = [any(runs(text) & runs(other) for other in known) for text in texts]
    assert Runs(known).found_in(texts).tolist() == expected
