import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from tests.editor.client import CODECS, position
from zhengzi.editor.buffers import Buffer, Snapshot

texts = st.text(st.sampled_from("a字😀\r\n\f\u2028\x85\udc00"), max_size=12)


def places(text):
    """The protocol has no position inside a CRLF."""
    return st.sampled_from([n for n in range(len(text) + 1) if text[n - 1 : n + 1] != "\r\n"])


@given(texts, st.sampled_from([*CODECS]), st.data())
def test_a_buffer_follows_any_changes(text, encoding, data):
    buffer = Buffer(text, encoding)
    for _ in range(3):
        start, end = sorted(data.draw(places(text)) for _ in range(2))
        where = types.Range(position(text, start, encoding), position(text, end, encoding))
        assert buffer.snapshot().range(start, end) == where
        assert (buffer.offset(where.start), buffer.offset(where.end)) == (start, end)
        new = data.draw(texts)
        buffer.apply(types.TextDocumentContentChangePartial(where, new))
        text = text[:start] + new + text[end:]
        assert buffer.snapshot().text == text


@pytest.mark.parametrize(("line", "character", "offset"), [(0, 99, 2), (0, 2, 1), (9, 0, 5)])
def test_a_position_that_is_not_in_the_text_moves_back(line, character, offset):
    assert Buffer("a😀\r\nb", "utf-16").offset(types.Position(line, character)) == offset


def test_the_whole_text_may_be_sent():
    buffer = Buffer("a\nb", "utf-16")
    buffer.apply(types.TextDocumentContentChangeWholeDocument("c"))
    assert buffer.snapshot().text == "c"


@pytest.mark.parametrize("encoding", CODECS)
def test_columns_in_long_lines(encoding):
    text = ("a字😀" * 400 + "\n") * 2
    for at in range(0, len(text) + 1, 64):
        assert Snapshot(text, encoding).range(at, at).start == position(text, at, encoding)
