import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhengzi import InputError
from zhengzi.documents import format_of, read_file, read_texts

MARKUP = [
    *'\n\r\t ,。"\\*_`#>-[]()<{}&|$:1a🎉',
    *("\r\n", "\n\n", "**", "```", "---\n", "<b>", "</b>", "<p>", "<!--", "-->", "&amp;", "\\N"),
    *("因", "该", "因该", "我们", "天汽很好", "00:01.000 --> 00:02.000\n"),
]
OPENINGS = {
    ".txt": "",
    ".md": "",
    ".html": "",
    ".tsv": "",
    ".srt": "1\n00:00:01,000 --> 00:00:02,000\n",
    ".vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n",
    ".ass": "[Events]\nDialogue: 0,0,0,,,0,0,0,,",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_byte_outside_an_edit_stays(fixed, encoding, end):
    text = f"今天的天汽很好。  {end}{end}\t我们因{end}\t该出门了。"
    expected = text.replace("汽", "气").replace("因", "应")
    assert fixed("a.txt", text.encode(encoding)) == expected.encode(encoding)


def test_big5_keeps_the_second_code_of_a_character_that_has_two(fixed):
    def data(word):
        return (
            f"我們{word}準時參加會議，".encode("cp950") + b"\xa2\xcc" + "點開始。".encode("cp950")
        )

    assert fixed("a.txt", data("因該"), replace={"因該": "應該要"}) == data("應該要")


def test_an_edit_that_the_encoding_cannot_hold_is_not_fixable(findings):
    data = "我們因該準時參加會議。".encode("cp950")
    assert [f.is_fixable for f in findings("a.txt", data, replace={"因該": "应该"})] == [False]


def test_columns_count_code_points(findings):
    (finding,) = findings("a.txt", "第一行。\r\n🎉 我们因该走。".encode("utf-8-sig"))
    assert finding.place[:4] == (2, 5, 2, 6)


@pytest.mark.parametrize("suffix", OPENINGS)
@settings(max_examples=120)
@given(parts=st.lists(st.sampled_from(MARKUP), max_size=25))
def test_in_any_markup_only_the_reported_characters_change(findings, fixed, suffix, parts):
    name, source = f"a{suffix}", OPENINGS[suffix] + "".join(parts)
    changed = [
        (format_of(name)(name, source).line_and_column(n), old, new)
        for n, (old, new) in enumerate(zip(source, fixed(name, source), strict=True))
        if old != new
    ]
    reported = [f for f in findings(name, source) if f.is_fixable]
    assert changed == [(f.place[:2], f.edit.original, f.edit.replacement) for f in reported]


def test_the_texts_of_a_file_need_no_model(tmp_path):
    (tmp_path / "A.MD").write_text("# 标题\n\n今天**天气**\n很好。\n", "gbk")
    assert list(read_texts(tmp_path / "A.MD")) == ["标题", "今天天气很好。"]


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(InputError, match=r"big\.txt: .* 64 MB"):
        read_file(tmp_path / "big.txt")


def test_an_old_format_names_the_way_out():
    with pytest.raises(InputError, match=r"save it as \.docx"):
        format_of("a.doc")
