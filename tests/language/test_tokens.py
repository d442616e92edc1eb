import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhengzi.language.tokens import CLS, FIRST_HAN, SEP


@pytest.mark.parametrize(
    ("text", "tokens", "starts"),
    [
        ("", "", []),
        (" 你\u3000好\u200b！", "你好!", [1, 3, 5]),
        ("用MP3听3.14次", "用[LATIN]听[NUMBER]次", [0, 1, 4, 5, 9]),
        ("５０ｋｇ of 米", "[NUMBER][LATIN][LATIN]米", [0, 2, 5, 8]),
        ("1.好", "[NUMBER].好", [0, 1, 2]),
        ("🎉𠮷\ud800好", "[UNK][UNK][UNK]好", [0, 1, 2, 3]),
    ],
)
def test_encode(language, text, tokens, starts):
    ids, found = language.vocabulary.encode(text)
    assert (language.vocabulary.decode(ids), found.tolist()) == (tokens, starts)


@given(text=st.text(st.characters() | st.sampled_from("天气很好 a1.")))
def test_a_han_token_starts_at_its_own_character(language, text):
    ids, starts = language.vocabulary.encode(text)
    han = ids >= FIRST_HAN
    assert language.vocabulary.decode(ids[han]) == "".join(text[at] for at in starts[han])


@given(lines=st.lists(st.text("天气 a1.。", max_size=6), min_size=1))
def test_a_stream_is_its_lines_between_marks(language, lines):
    segments = [[CLS, *language.vocabulary.encode(line)[0], SEP] for line in lines]
    assert np.array_equal(language.vocabulary.stream(lines), np.concatenate(segments))
