import pytest

from zhengzi import InputError
from zhengzi.lexicon import read_replacements, read_words

RULES = {"按装": "安装", "人资部": "人力资源部", "迫不急待": "迫不及待"}
WORDS = ["布洛芬", "氯雷他定", "云岚科技"]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="list.txt"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return save


def table(separator, end="\n"):
    return "".join(f"{wrong}{separator}{right}{end}" for wrong, right in RULES.items())


@pytest.mark.parametrize(
    "separator", ["\t", " ", "   ", "\u3000", ",", ", ", "，", ";", "|", "：", "=", " -> ", "→"]
)
def test_rules_take_any_separator(saved, separator):
    assert read_replacements(saved(table(separator))) == RULES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_saved_on_windows(saved, encoding):
    assert read_replacements(saved(table("\t", "\r\n"), encoding)) == RULES
    assert read_words(saved("\r\n".join(WORDS), encoding)) == WORDS


@pytest.mark.parametrize(
    "top", ["错误,正确\n", "Wrong,RIGHT\n", "勘误表,\n,\n错别字,正确写法,备注\n", "sep=,\n# 注释\n"]
)
def test_headers_and_titles_are_not_rules(saved, top):
    assert read_replacements(saved(top + table(",") + ",\n")) == RULES


def test_a_header_gives_the_order_of_the_columns(saved):
    assert read_replacements(saved("序号,正确,错误\n1,安装,按装\n")) == {"按装": "安装"}
    assert read_words(saved("备注\t术语\n止痛药\t布洛芬\n")) == ["布洛芬"]


def test_a_cell_that_runs_over_its_line_is_refused(saved):
    with pytest.raises(InputError, match="line 2"):
        read_replacements(saved('既使,即使\n"按装\n按装包",安装\n'))


def test_pycorrector_confusion_format(saved):
    text = "#错 对\n交通先行  交通限行  10\n按装\t安装\n萧华 萧华\n你好，世介 你好，世界"
    assert read_replacements(saved(text)) == {
        "交通先行": "交通限行",
        "按装": "安装",
        "萧华": "萧华",
        "你好，世介": "你好，世界",
    }


def test_words_may_hold_spaces_and_quoted_commas(saved):
    assert read_replacements(saved("Git hub\tGitHub\n")) == {"Git hub": "GitHub"}
    assert read_replacements(saved('"甲,乙","甲、乙"\n按装,安装')) == {
        "甲,乙": "甲、乙",
        "按装": "安装",
    }


def test_a_lone_word_is_skipped_and_named(saved, caplog):
    assert read_replacements(saved(table(" ") + "份额\n")) == RULES
    assert "line 4" in caplog.text


@pytest.mark.parametrize(
    ("text", "line"),
    [("按装/安装\n", 1), ("按装 安装\nNew York 纽约\n", 2), ("按装,安装\n的的,\n", 2)],
)
def test_unclear_rules_name_their_line(saved, text, line):
    with pytest.raises(InputError, match=f"list.txt, line {line}"):
        read_replacements(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "# 药名\n布洛芬\n\n 氯雷他定 \n云岚科技  # 客户\n布洛芬",
        "布洛芬、氯雷他定，云岚科技",
        "布洛芬 氯雷他定 云岚科技",
        "布洛芬 100\n氯雷他定\t3\n云岚科技 5 nt",
        '术语表,\n术语,备注\n"布洛芬",止痛药\n氯雷他定,\n,\n云岚科技,客户',
    ],
)
def test_word_lists(saved, text):
    assert read_words(saved(text)) == WORDS


def test_a_word_keeps_its_spaces_and_numbers(saved):
    assert read_words(saved("华为 Mate 60\niPhone 15")) == ["华为 Mate 60", "iPhone 15"]


def test_a_header_name_in_a_plain_list_is_a_word(saved):
    assert read_words(saved("布洛芬\n术语\n云岚科技")) == ["布洛芬", "术语", "云岚科技"]


def test_empty_and_foreign_files(saved):
    assert (read_words(saved("")), read_replacements(saved(""))) == ([], {})
    with pytest.raises(InputError, match=r"not \.JSON"):
        read_words(saved('["布洛芬"]', name="list.JSON"))


def test_an_oversized_list_is_refused_unread(tmp_path):
    with (tmp_path / "list.txt").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_words(tmp_path / "list.txt")
