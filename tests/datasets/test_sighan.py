import pytest

from zhengzi.datasets.readers import read_pairs
from zhengzi.errors import InputError

ESSAY = """<ESSAY title="週末">
<TEXT>
<PASSAGE id="A-1">我在見到他就說在見。</PASSAGE>
<PASSAGE id="A-2">身體建慷最重要。</PASSAGE>
<PASSAGE id="A-3">今天很熱。</PASSAGE>
<PASSAGE id="A-4">這句的標注有問題。</PASSAGE>
</TEXT>
<MISTAKE id="A-1" location="9"><WRONG>在見</WRONG><CORRECTION>再見</CORRECTION></MISTAKE>
<MISTAKE id="A-2" location="3"><WRONG>建慷</WRONG><CORRECTION>健康</CORRECTION></MISTAKE>
<MISTAKE id="A-2" location="4"><WRONG>建慷</WRONG><CORRECTION>健康</CORRECTION></MISTAKE>
<MISTAKE id="A-4" location="2"><WRONG>沒有</WRONG><CORRECTION>不在</CORRECTION></MISTAKE>
</ESSAY>"""
DOCS = """<DOC Nid="001"><P>天汽很好。</P><TEXT>
<MISTAKE wrong_position=2><WRONG>天汽</WRONG><CORRECT>天氣</CORRECT></MISTAKE></TEXT></DOC>
<DOC Nid="002"><P>風很大。</P><TEXT><MISTAKE wrong_position=0></MISTAKE></TEXT></DOC>"""
INPUT = "(pid=A-1)\t身體建慷。\n(pid=A-2)\t今天很熱。\n"


def test_essays_are_mended_nearest_to_the_stated_position(tmp_path, caplog):
    (path := tmp_path / "train.sgml").write_text(ESSAY, "utf-8")
    targets = [pair.target for pair in read_pairs(path)]
    assert targets == ["我在見到他就說再見。", "身體健康最重要。", "今天很熱。"]
    assert "left out 1 passages" in caplog.text


def test_the_2013_sample_set(tmp_path):
    (path := tmp_path / "sample.txt").write_text(DOCS, "utf-8")
    assert read_pairs(path) == [("天汽很好。", "天氣很好。"), ("風很大。", "風很大。")]


@pytest.mark.parametrize(
    "names", [("X_TestInput.txt", "X_TestTruth.txt"), ("SubTask2.txt", "SubTask2_Truth.txt")]
)
def test_either_half_of_a_test_finds_the_other(tmp_path, names):
    for name, text in zip(names, [INPUT, "A-2, 0 \r\nA-1, 3, 健, 4, 康"], strict=True):
        (tmp_path / name).write_text(text, "utf-8")
    for name in names:
        assert read_pairs(tmp_path / name) == [("身體建慷。", "身體健康。"), ("今天很熱。",) * 2]


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        (None, "side by side"),
        ("A-1, 0", "one file only, such as A-2"),
        ("A-1, 0\nA-2, 6, 冷", "past its 5 characters"),
        ("A-1, 0\nA-2, 3", "line 2: not of the form"),
        ("A-1, 0\nA-1, 0", "listed twice"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, truth, message):
    (tmp_path / "Input.txt").write_text(INPUT, "utf-8")
    if truth:
        (tmp_path / "Truth.txt").write_text(truth, "utf-8")
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path / "Input.txt")
