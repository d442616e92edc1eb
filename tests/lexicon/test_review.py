import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhengzi import Corrector, InputError, Kind
from zhengzi.edits import apply_edits

RULES = {"按装": "安装", "既使": "即使", "人资部": "人力资源部", "渡假": "度假", "happt": "happen"}


def test_protected_words_get_no_edit_or_suggestion(scorer):
    result = Corrector(scorer, protect=["天汽馆", "公圆"]).correct("天汽馆在公圆，天汽很好")
    assert (result.text, result.suggestions) == ("天汽馆在公圆，天气很好", [])


def test_overlapping_protected_words_all_count(scorer):
    assert not Corrector(scorer, protect=["今天", "天汽"]).correct("今天汽很好").edits


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("先按装驱动，再按装软件。", "先安装驱动，再安装软件。"),
        ("请到人资部领表，因该再按装。", "请到人力资源部领表，应该再安装。"),
        ("既使下雨也要去渡假村", "即使下雨也要去度假村"),
        ("按装", "安装"),
        ("what happt here", "what happen here"),
        ("\ud800🎉按装\udfff", "\ud800🎉安装\udfff"),
        ("請先按裝軟體，再到人資部。", "請先安裝軟體，再到人力資源部。"),
    ],
)
def test_replace(scorer, source, expected):
    assert Corrector(scorer, replace=RULES).correct(source).text == expected


@pytest.mark.parametrize(
    "text", ["请按装配图施工", "按装备的种类分组", "他既使用电脑，也使用手机", "mishappt happtx"]
)
def test_replace_keeps_out_of_other_words(scorer, text):
    assert Corrector(scorer, replace=RULES).correct(text).text == text


@pytest.mark.parametrize(
    ("rules", "source", "expected"),
    [
        ({"中学": "大学"}, "中学生上中学", "中学生上大学"),
        ({"人资": "人资部"}, "人资部就是人资", "人资部就是人资部"),
        ({"甲方": "乙方", "乙方": "甲方"}, "甲方和乙方", "乙方和甲方"),
        ({"按装": "安装", "按装包": "安装文件"}, "下载按装包", "下载安装文件"),
        ({"嗯嗯": ""}, "嗯嗯，好的", "，好的"),
        ({"天汽": "天汽"}, "天汽很好", "天汽很好"),
        ({"天器": "天汽"}, "天器和天汽", "天汽和天汽"),
        ({"臺灣": "台灣"}, "臺灣和台湾", "台灣和台湾"),
        ({"頭發": "頭髮"}, "頭發。头发。頭髮。", "頭髮。头发。頭髮。"),
        ({"北大": "北京大学"}, "他畢業於北大", "他畢業於北京大學"),
        ({"按裝": "安裝"}, "请先按装软件", "请先安装软件"),
    ],
)
def test_rules_apply_once_and_as_written(scorer, rules, source, expected):
    assert Corrector(scorer, replace=rules).correct(source).text == expected


def test_protect_outranks_the_other_lists(scorer):
    lists = {"replace": {"按装": "安装"}, "terms": ["云岚科技"]}
    text = "按装队来自云蓝科技"
    assert Corrector(scorer, protect=["按装队", "云蓝"], **lists).correct(text).text == text
    edits = Corrector(scorer, protect=["科技"], **lists).correct(text).edits
    assert [(e.start, e.original, e.replacement) for e in edits] == [
        (0, "按装", "安装"),
        (6, "蓝", "岚"),
    ]


def test_lists_bind_both_scripts(scorer):
    assert not Corrector(scorer, protect=["天汽馆"]).correct("這是天汽館").edits
    assert not Corrector(scorer, protect=["天汽館"]).correct("这是天汽馆").edits
    for term in "云岚科技", "雲嵐科技":
        corrector = Corrector(scorer, terms=[term])
        assert corrector.correct("雲藍科技發表了新產品").text == "雲嵐科技發表了新產品"
        assert corrector.correct("云蓝科技发表了新产品").text == "云岚科技发表了新产品"


def test_a_term_is_safe_from_the_model(scorer):
    assert not Corrector(scorer, terms=["天汽集团"]).correct("天汽集团上市了").edits


def test_a_right_word_is_not_pulled_to_a_term(scorer):
    corrector = Corrector(scorer, replace={"云篮科技": "云蓝科技"}, terms=["云岚科技"])
    assert corrector.correct("云篮科技就是云蓝科技").text == "云蓝科技就是云蓝科技"


def test_lists_come_from_paths_and_iterators(scorer, tmp_path):
    (path := tmp_path / "rules.txt").write_text("按装 安装\n", "utf-8")
    result = Corrector(scorer, replace=path, protect=iter(["天汽", ""])).correct("按装天汽")
    assert [(e.original, e.kind, e.confidence) for e in result.edits] == [
        ("按装", Kind.DICTIONARY, 1)
    ]
    assert result.to_pycorrector() == {
        "source": "按装天汽",
        "target": "安装天汽",
        "errors": [("按装", "安装", 0)],
    }


@pytest.mark.parametrize(
    ("lists", "error"),
    [
        ({"protect": "天汽"}, TypeError),
        ({"terms": [1]}, TypeError),
        ({"replace": ["按装"]}, TypeError),
        ({"replace": {"按装": None}}, TypeError),
        ({"replace": {"": "安装"}}, InputError),
        ({"protect": ["\ud800"]}, InputError),
    ],
)
def test_bad_lists_are_named(scorer, lists, error):
    with pytest.raises(error, match=next(iter(lists))):
        Corrector(scorer, **lists)


def test_with_options_shares_the_model_and_the_compiled_lists(scorer):
    first = Corrector(scorer, terms=["布洛芬"], protect=["天汽"])
    second = first.with_options(protect=[])
    assert second.scorer is scorer
    assert second.lexicon.terms is first.lexicon.terms
    assert [c.correct("天汽冷，吃布洛分").text for c in (first, second)] == [
        "天汽冷，吃布洛芬",
        "天气冷，吃布洛芬",
    ]


def test_the_fingerprint_follows_every_option(scorer):
    plain = Corrector(scorer)
    changes = [{}, {"threshold": 0}, {"profile": "asr"}, {"protect": ["甲乙"]}, {"terms": ["甲乙"]}]
    changes += [{"replace": {"甲": "乙"}}, {"replace": {"甲": "丙"}}]
    assert len({plain.with_options(**change).fingerprint for change in changes}) == len(changes)
    one, other = (Corrector(scorer, protect=words) for words in (["甲", "乙"], ["乙", "甲", "甲"]))
    assert one.fingerprint == other.fingerprint


def test_simplified_text_without_lists_loads_no_extra_library():
    program = """
import sys, types, zhengzi
scorer = types.SimpleNamespace(threshold=1, fingerprint="", score=lambda ps, _: [[] for p in ps])
zhengzi.Corrector(scorer).correct("这位著名作家写过乾隆。")
print({"rjieba", "ahocorasick_rs", "opencc", "pypinyin"} & set(sys.modules))
"""
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout == "set()\n"


PIECES = "按装 按裝 人资部 布洛分 天汽 天汽馆 因该 公圆 這個 看著 妳 。 ， \n a 🎉 \ud800 \0 𠮷"
TEXTS = st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=12).map("".join)


@given(st.lists(TEXTS, max_size=4))
def test_results_keep_their_invariants(scorer, texts):
    corrector = Corrector(scorer, protect=["天汽馆"], replace=RULES, terms=["布洛芬"])
    results = corrector.correct_batch(texts)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(corrector.correct, texts)) == results
    for text, result in zip(texts, results, strict=True):
        assert result.text == apply_edits(text, result.edits)
        assert result.text.count("天汽馆") == text.count("天汽馆")
        done = 0
        for edit in sorted(result.edits + result.suggestions, key=lambda edit: edit.start):
            assert edit.start >= done
            assert text[edit.start : edit.end] == edit.original != edit.replacement
            done = edit.end


def test_words_are_found_across_slices_and_a_flood_of_matches_is_refused(scorer):
    text = "好" * 4095 + "因该" + "好" * 5000 + "因该"
    assert Corrector(scorer, protect=["因该"]).correct(text).text == text
    with pytest.raises(InputError, match="times a character"):
        Corrector(scorer, protect=["好" * n for n in range(1, 40)]).correct(text)
