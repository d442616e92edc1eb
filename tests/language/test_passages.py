from hypothesis import given
from hypothesis import strategies as st

from zhengzi.language.passages import LONGEST, split_passages


def texts_of(text):
    return [passage.text for passage in split_passages(text)]


def test_sentences_and_lines_end_passages():
    assert texts_of("他说：“好的。”真的？！\r\n标题\nOK. 好") == [
        "他说：“好的。”",
        "真的？！",
        "标题",
    ]


def test_a_long_sentence_is_cut_at_its_last_pause():
    clause = "天" * 49 + "，"
    assert texts_of(clause * 4) == [clause * 2, clause * 2]


def test_a_cut_inside_a_clause_leaves_context_on_both_sides():
    first, second = split_passages("天" * 200)
    assert first.owned.stop == second.owned.start
    assert second.start + 16 <= first.owned.stop <= len(first.text) - 16


@given(runs=st.lists(st.tuples(st.integers(2, 300), st.sampled_from("，、。\n a")), max_size=6))
def test_every_han_character_has_one_owner(runs):
    text = "".join("天" * length + mark for length, mark in runs)
    owners = [0] * len(text)
    for start, passage, owned in split_passages(text):
        assert len(passage) <= LONGEST
        assert text[start : start + len(passage)] == passage
        for at in range(start, start + len(passage)):
            owners[at] += at in owned
    assert all(count == 1 for count, char in zip(owners, text, strict=True) if char == "天")
