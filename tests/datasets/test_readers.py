import json

import openpyxl
import pytest

from zhengzi.datasets import rows
from zhengzi.datasets.columns import Columns
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.readers import LONGEST_TEXT, read_pairs
from zhengzi.errors import InputError

PAIRS = [
    Pair("今天的天汽很好，我们出去走走吧。", "今天的天气很好，我们出去走走吧。"),
    Pair("他每天都坚持锻炼身体。", "他每天都坚持锻炼身体。"),
    Pair("请把这份文件交给办公是。", "请把这份文件交给办公室。"),
]


def lines(form):
    return "".join(form.format(*pair, n=n) + "\n" for n, pair in enumerate(PAIRS))


def records(source, target, **more):
    return [{**more, source: pair.source, target: pair.target} for pair in PAIRS]


@pytest.fixture
def read(tmp_path):
    def read(name, text, columns=None, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_pairs(tmp_path / name, Columns.parse(columns))

    return read


FORMS = {
    "mcsc.txt": lines("{}\t{}"),
    "ecspell.train": lines("{n}\t{}\t{}"),
    "revised.para": lines("(NID=0{n})\t{}\t{}"),
    "nacgec.para": lines("{n}\t{}\t{}").replace("室。\n", "室。\t请把文件交到办公室。\n"),
    "lemon.txt": "".join(f"{' '.join(a)}\t{' '.join(b)}\n" for a, b in PAIRS),
    "labelled-last.tsv": lines("{}\t{}\t1"),
    "pycorrector.json": json.dumps(records("original_text", "correct_text", wrong_ids=[4])),
    "wrapped.json": json.dumps({"data": records("src", "tgt")}),
    "references.json": json.dumps({a: {"source": a, "target": [b, "别的"]} for a, b in PAIRS}),
    "lines.txt": "\n\n".join(map(json.dumps, records("Source", "Target"))),
    "plain.csv": lines("{},{}"),
    "REVERSED.CSV": "ID; Target ;SOURCE\n" + lines('{n};"{1}"; "{0}";'),
    "titled.csv": "错别字清单,,\n\n原文,正确句子,备注\n" + lines("{},{},请核对\n,,"),
    "hinted.csv": "sep=|\n" + lines("{}|{}"),
    "commented.tsv": "三月的记录\n" + lines("{}\t{}\n# 已核对"),
    "joined.tsv": lines("source\ttarget\n{}\t{}"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(read, name):
    assert read(name, FORMS[name]) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, end):
    assert read("a.csv", FORMS["titled.csv"].replace("\n", end), encoding=encoding) == PAIRS


def test_quotation_marks_are_text_unless_the_whole_file_is_quoted_by_the_rules(read):
    assert read("raw.tsv", '"你号\t"你好\n再见"\t再见"\n') == [('"你号', '"你好'), ('再见"',) * 2]
    assert read("excel.tsv", '"说""你号"""\t"说\n你好"\n') == [('说"你号"', "说\n你好")]


def test_columns_are_chosen_by_name_or_number(read, caplog):
    text = "甲,乙,丙\n" + lines("新闻,{1},{0}")
    assert read("a.csv", text, "丙,乙") == read("a.csv", text, "3,2") == PAIRS
    assert "taken as a header" in caplog.text
    assert read("a.json", json.dumps(records("a", "b")), "A,B") == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "columns", "message"),
    [
        ("a.tsv", "", None, "holds no pairs"),
        ("a.txt", lines("{}"), None, "holds no pairs"),
        ("a.tsv", lines("{}\t{}") + "只有一边\n", None, "row 4: the target is missing"),
        ("a.csv", lines("{},{}") + "你好,再见,你好,再见\n", None, "row 4: 4 cells where 2"),
        ("a.csv", lines("{},{}") + '"你好,你好\n', None, "not a valid table"),
        ("a.tsv", lines("新闻\t{}\t{}"), None, "3 columns hold Chinese"),
        ("a.csv", "left,other\n" + lines("{},{}"), None, "does not say which column"),
        ("a.csv", "source,target,target\n" + lines("{0},{1},{1}"), None, "the same name"),
        ("a.csv", lines("{},{}"), "a,b", "no columns are named 'a' and 'b'"),
        ("a.csv", lines("{},{}"), "1,1", "--columns takes two"),
        ("a.jsonl", '{"source": "好", "target": "好"}\n{"source"', None, "line 2: not valid JSON"),
        ("a.json", '[{"source": "好", "target": null}]', None, "must be strings"),
        ("a.json", '[{"source": "\\ud800", "target": "好"}]', None, "surrogate"),
        ("a.json", '[{"text": "好"}]', None, "record 1: no fields"),
        ("deep.json", "[" * 100_000, None, "nested too deeply"),
        ("wide.csv", "好," * 50_000, None, "50000 columns hold Chinese"),
        ("a.xlsx", "not a workbook", None, "not a readable .xlsx"),
        ("a.xls", "", None, "save this spreadsheet as .xlsx"),
        ("long.tsv", "好" * (LONGEST_TEXT + 1) + "\t好", None, "over the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(read, name, text, columns, message):
    with pytest.raises(InputError, match=message):
        read(name, text, columns)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(rows, "LARGEST_FILE", 10)
    with pytest.raises(InputError, match="over the limit of 10"):
        read("a.tsv", FORMS["mcsc.txt"])


def test_a_workbook_is_read_from_its_one_sheet_of_pairs(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "pairs.XLSX"
    book.active.append(["说明：见下一页"])
    sheet = book.create_sheet("一月")
    for row in [["错别字"], [], [None, "序号", "错句", "正句"], *([None, 1, *p] for p in PAIRS)]:
        sheet.append(row)
    book.save(path)
    assert read_pairs(path) == PAIRS

    book.copy_worksheet(sheet).title = "二月"
    book.save(path)
    with pytest.raises(InputError, match="一月, 二月 all hold tables"):
        read_pairs(path)
