import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhengzi.datasets.pairs import Pair
from zhengzi.errors import InputError
from zhengzi.evaluation.metrics import Settings, score

ROWS = [  # source, target, output
    ("天汽很好", "天气很好", "天气很好"),  # fixed
    ("因该让坐", "应该让座", "应该让坐"),  # half fixed
    ("去公圆", "去公园", "去公元"),  # found, and fixed wrongly
    ("在见", "再见", "在见"),  # missed
    ("我很好", "我很好", "你很好"),  # a false alarm
    ("你好", "你好", "你好"),
    ("我我来", "我来", "我来"),  # of unequal length
]
PAIRS, OUTPUTS = [Pair(*row[:2]) for row in ROWS], [row[2] for row in ROWS]


def test_strict_scores_match_a_count_on_paper():
    scores = score(PAIRS, OUTPUTS)
    assert scores.sentence.detection == pytest.approx((2 / 4, 2 / 4, 1 / 2))
    assert scores.sentence.correction == pytest.approx((1 / 4, 1 / 4, 1 / 4))
    assert scores.character.detection == pytest.approx((3 / 4, 3 / 5, 2 / 3))
    assert scores.character.correction == pytest.approx((2 / 4, 2 / 5, 4 / 9))
    assert (scores.rows, scores.skipped, scores.clean_rows, scores.clean_changed) == (6, 1, 2, 0.5)
    assert (scores.detection_accuracy, scores.correction_accuracy) == (3 / 6, 2 / 6)


def test_sighan_precision_counts_a_wrong_fix_only_as_a_miss():
    scores = score(PAIRS, OUTPUTS, Settings(strict=False))
    assert scores.sentence.correction[:2] == (1 / 2, 1 / 4)
    assert scores.character.correction[:2] == (2 / 3, 2 / 5)
    assert scores.signature.startswith("precision:sighan|unequal:skipped|ignore:none|version:")


def test_unequal_rows_are_scored_on_request():
    scores = score(PAIRS, OUTPUTS, Settings(skip_unequal=False))
    assert (scores.skipped, scores.sentence.correction.recall) == (0, 2 / 5)


@pytest.mark.parametrize("output", ["今天的天气真是很好", "今天天气真很好"])
def test_an_output_of_another_length_pays_for_one_edit_only(output):
    scores = score([Pair("今天天汽真是很好", "今天天气真是很好")], [output])
    assert scores.character.correction[:2] == (1 / 2, 1)
    assert scores.sentence.correction.f1 == 0


def test_ignored_characters_count_on_neither_side():
    pairs, outputs = [Pair("跑的快因该", "跑的快应该")], ["跑得快应该"]
    assert score(pairs, outputs).sentence.correction.f1 == 0
    assert score(pairs, outputs, Settings(ignore="地得")).sentence.correction.f1 == 1


def test_no_rows_score_zero():
    assert score([], []).to_dict()["sentence"]["correction"] == {
        "precision": 0,
        "recall": 0,
        "f1": 0,
    }


def test_a_wrong_number_of_outputs_names_both_sizes():
    with pytest.raises(InputError, match="1 outputs for 7 pairs"):
        score(PAIRS, ["好"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(*[st.text("甲乙丙", max_size=4)] * 3), max_size=6))
def test_scores_are_ordered_and_the_targets_are_perfect(rows):
    pairs, everything = [Pair(*row[:2]) for row in rows], Settings(skip_unequal=False)
    scores = score(pairs, [row[2] for row in rows], everything)
    for level in scores.sentence, scores.character:
        assert 0 <= level.correction.f1 <= level.detection.f1 <= 1
    right = sum(target == output for _, target, output in rows)
    assert scores.correction_accuracy == right / max(len(rows), 1)
    assert score(pairs, [p.target for p in pairs], everything).correction_accuracy == bool(rows)
