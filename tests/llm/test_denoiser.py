import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhengzi import Corrector, Edit, InputError, Kind
from zhengzi.edits import apply_edits
from zhengzi.llm.denoiser import Denoiser, Tuning

TUNING = Tuning(least=1.2, rate=0.02, lift=8, discount=0.1, rereadings=("ocr", None))


def fixed(corrector, text, **options):
    return apply_edits(text, Denoiser(corrector, TUNING).correct(text, **options).edits)


def test_an_unsure_typo_is_fixed_only_among_others(corrector):
    assert fixed(corrector, "我们去公圆散步") == "我们去公圆散步"
    assert fixed(corrector, "天汽好就因该去公圆") == "天气好就应该去公园"
    assert "公圆" in fixed(corrector, "天汽好就因该去公圆" + "散步" * 60)


def test_a_lone_typo_needs_more_than_the_correctors_threshold(corrector, scorer):
    scorer.typos["坐位"] = "座位", 0.7
    found = Denoiser(corrector, TUNING).correct("这个坐位")
    assert corrector.correct("这个坐位").edits and not found.edits and not found.noisy
    assert [edit.replacement for edit in found.suggestions] == ["座"]
    assert fixed(corrector, "你因该来") == "你应该来"


def test_a_fix_uncovers_the_next(corrector, scorer):
    scorer.typos |= {"应该带散": ("应该带伞", 0.6), "带伞出们": ("带伞出门", 0.6)}
    assert fixed(corrector, "天汽差因该带散出们") == "天气差应该带伞出门"


def test_nothing_is_edited_twice(corrector, scorer):
    scorer.typos["应该"] = "因该", 0.99
    assert fixed(corrector, "天汽差因该带伞") == "天气差应该带伞"


def test_the_threshold_and_the_lists_bind_every_round(corrector, scorer):
    scorer.typos["应该带散"] = "应该带伞", 0.9
    text = "人资部说天汽差因该带散"
    assert fixed(corrector.with_options(threshold=1), text) == text
    assert fixed(corrector.with_options(protect=["带散"]), text) == "人资部说天气差应该带散"
    listed = corrector.with_options(replace={"人资部": "人力资源部", "天气": "气候"})
    assert fixed(listed, text) == "人力资源部说天气差应该带伞"


def test_typos_that_may_not_be_edited_are_not_noise(corrector):
    text = "天汽好就因该去公圆"
    assert fixed(corrector, text, allows=lambda edit: edit.start > 6) == text


def test_a_model_without_the_profile_is_still_used(scorer):
    score = scorer.score

    def typing_only(passages, profile):
        if profile != "typing":
            raise InputError("unknown profile")
        return score(passages, profile)

    scorer.score = typing_only
    assert fixed(Corrector(scorer), "天汽好就因该去公圆") == "天气好就应该去公园"


class Restless:
    """Always finds something to replace, delete or insert."""

    threshold, fingerprint = 0.5, "restless"

    def score(self, passages, profile):
        return [list(self._edits(passage)) for passage in passages]

    def _edits(self, passage):
        rules = {"甲乙": (1, "丙"), "丙丁": (1, ""), "乙乙": (0, "甲"), "丁甲": (1, "乙丁")}
        for at in range(len(passage)):
            if rule := rules.get(passage[at : at + 2]):
                yield Edit(at, at + rule[0], passage[at : at + rule[0]], rule[1], Kind.OTHER, 0.9)


@pytest.fixture(scope="module")
def restless():
    return Denoiser(Corrector(Restless()), TUNING)


@given(st.text("甲乙丙丁，", max_size=30))
def test_edits_of_any_round_point_into_the_source(restless, text):
    edits = restless.correct(text).edits
    assert all(text[edit.start : edit.end] == edit.original for edit in edits)
    assert all(a.end <= b.start for a, b in itertools.pairwise(edits))
