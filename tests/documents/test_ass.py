import pytest

from zhengzi import InputError

ASS = (
    "[Script Info]\nTitle: 天汽\n\n[V4+ Styles]\nFormat: Name, Fontname\nStyle: 天汽,天汽\n\n"
    "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:01.00,0:00:02.00,天汽,,0,0,0,,天汽\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,天汽,天汽,0,0,0,,{\\fn天汽}好,因{\\k20}该走\\h也因\\N该留\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,天汽,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}因该\n"
)


def test_only_dialogue_is_read_and_fixed(texts, fixed):
    assert texts("a.ass", ASS) == ["好,因该走 也因该留", "因该"]
    assert fixed("a.ass", ASS) == ASS.replace("因", "应")


def test_a_broken_dialogue_is_named(texts):
    with pytest.raises(InputError, match="line 2: a dialogue needs 10 fields"):
        texts("a.ass", "[Events]\nDialogue: 0,因该")
