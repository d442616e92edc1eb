import pytest

from zhengzi.datasets.cleaning import TextCleaner, clean_pairs
from zhengzi.datasets.pairs import Pair


@pytest.mark.parametrize(
    ("source", "target", "rule"),
    [
        ("天\ufffd很好", "天气很好", "garbled"),
        ("我们的天气很好".encode().decode("gb18030", "ignore"), "我们的天气很好", "garbled"),
        ("中文".encode().decode("cp1252"), "中文", "garbled"),
        ("天汽很熱", "天氣很熱", "traditional"),
        ("hello", "hello", "no_chinese"),
        ("我我来了", "我来了", "unequal_length"),
        ("你好，", "你好。", "not_spelling"),
        ("我把书看完了", "把书我看完了", "not_spelling"),
        ("今天我们去公园玩", "明日他俩在家看书", "not_spelling"),
    ],
)
def test_each_rule_counts_what_it_drops(source, target, rule):
    kept, dropped = clean_pairs([Pair(source, target)])
    assert (kept, +dropped) == ([], {rule: 1})


def test_spelling_pairs_and_clean_sentences_are_unified_and_kept_once():
    good = [Pair("天汽很好", "天气很好"), Pair(*["乾隆的著作很多"] * 2), Pair("忌猜", "猜忌")]
    kept, dropped = clean_pairs([*good, Pair("\u3000天汽\u200b很好", "天气很好 ")])
    assert (kept, +dropped) == (good, {"duplicate": 1})


def test_traditional_pairs_are_converted_on_request():
    assert clean_pairs([Pair("天汽很熱", "天氣很熱")], simplify=True)[0] == [
        ("天汽很热", "天气很热")
    ]


def test_a_corpus_keeps_distinct_clean_passages():
    cleaner = TextCleaner([Pair("请把文件交给办公是", "请把文件交给办公室")])
    paragraphs = [
        "今天的天气很好。我们一起去公园。今天的天气，很好！",
        "這是一句繁體中文。锟斤拷锟斤拷的文字。点击 https://example.org 查看",
        "这本书（）写得很好。请把文件交给办公室。",
    ]
    assert list(cleaner.clean(paragraphs)) == ["今天的天气很好。", "我们一起去公园。"]
    assert (cleaner.kept, set(cleaner.dropped.values())) == (2, {1})
