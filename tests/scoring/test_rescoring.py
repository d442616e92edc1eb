import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhengzi import Alternative, Corrector, Edit, InputError, Kind
from zhengzi.scoring.rescoring import Rescorer

TEXT = "我们在公圆里散步。"


class Proposing:
    threshold, fingerprint = 0.5, "proposing"

    def __init__(self, *edits):
        self.edits = list(edits)

    def score(self, passages, profile):
        return [self.edits for _ in passages]


class Judge:
    fingerprint = "judge"

    def __init__(self, *ratios):
        self.answer, self.asked = list(ratios), []

    def ratios(self, typed, edited):
        self.asked.append((typed, *edited))
        return self.answer[: len(edited)]


def garden(confidence, *alternatives):
    return Edit(4, 5, "圆", "园", Kind.HOMOPHONE, confidence, alternatives)


def rescored(edit, *ratios, weight=1.0):
    return Rescorer(Proposing(edit), Judge(*ratios), weight).score([TEXT], "typing")[0][0]


@pytest.mark.parametrize(
    ("ratio", "weight", "confidence"),
    [(math.log(4), 1, 0.5), (-math.log(16), 0.5, 0.0588), (None, 1, 0.2), (9, 0, 0.2)],
)
def test_the_weighted_ratio_is_added_to_the_log_odds(ratio, weight, confidence):
    assert rescored(garden(0.2), ratio, weight=weight) == garden(confidence)


def test_an_extreme_ratio_cannot_overrule_the_model_at_the_default_weight():
    moved = [Rescorer(Proposing(garden(0.5)), Judge(r)).score([TEXT], "")[0][0] for r in (-99, 99)]
    assert [edit.confidence for edit in moved] == [0.3775, 0.6225]


@pytest.mark.parametrize(
    ("other", "kind"), [("元", Kind.HOMOPHONE), ("图", Kind.SHAPE), ("", Kind.EXTRA)]
)
def test_an_alternative_that_wins_brings_its_own_kind(other, kind):
    edit = Edit(4, 5, "圆", "寓", Kind.OTHER, 0.5, (Alternative(other, 0.25),))
    wanted = Edit(4, 5, "圆", other, kind, 0.75, (Alternative("寓", 0.1667),))
    assert rescored(edit, 0, math.log(9)) == wanted


def test_only_unsure_edits_are_asked_about_and_sure_ones_are_their_context():
    edits = (
        Edit(1, 2, "我", "", Kind.EXTRA, 0.7),
        Edit(3, 4, "因", "应", Kind.NEAR_SOUND, 0.99),
        Edit(6, 6, "", "加", Kind.MISSING, 0.3),
        Edit(7, 8, "义", "议", Kind.HOMOPHONE, 0.03),
    )
    judge = Judge(5.0)
    corrector = Corrector(Rescorer(Proposing(*edits), judge, 1))
    assert corrector.correct("我我们因该参会义").text == "我们应该参加会义"
    assert judge.asked == [
        ("我我们应该参会义", "我们应该参会义"),
        ("我们应该参会义", "我们应该参加会义"),
    ]


def test_a_long_passage_is_read_in_a_window():
    edit, judge = garden(0.5).shifted(50), Judge(0.0)
    Rescorer(Proposing(edit), judge).score(["前" * 50 + TEXT + "后" * 50], "typing")
    assert judge.asked[0][0] == "前" * 12 + TEXT + "后" * 12


@given(st.floats(0.1, 0.9), st.floats(0, 1), st.lists(st.floats(-1e9, 1e9), min_size=2, max_size=2))
def test_confidences_stay_ordered_shares_of_one(confidence, part, ratios):
    other = Alternative("元", part * min(confidence, 1 - confidence))
    edit = rescored(garden(confidence, other), *ratios)
    assert 0 <= edit.alternatives[0].confidence <= edit.confidence
    assert edit.confidence + edit.alternatives[0].confidence <= 1.0001


def test_each_part_changes_the_fingerprint(scorer):
    other = Judge()
    other.fingerprint = "other"
    parts = (scorer, Judge()), (Proposing(), Judge()), (scorer, other), (scorer, Judge(), 0.5)
    assert len({scorer.fingerprint, *(Rescorer(*each).fingerprint for each in parts)}) == 5


def test_a_bad_weight_is_refused_before_any_model_is_looked_for():
    with pytest.raises(InputError, match="rescorer_weight must be between 0 and 1"):
        Corrector("unknown", rescorer="unknown", rescorer_weight=-1)
