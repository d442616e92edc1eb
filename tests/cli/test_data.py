import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from zhengzi.cli import app
from zhengzi.datasets import typo_fitting

TRAIN = "今天的天气很号\t今天的天气很好\n我们明天在见\t我们明天再见\n我我来了\t我来了\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.tsv").write_text(TRAIN, "utf-8")
    Path("test.csv").write_text("原文,正确\n今天的天汽很好,今天的天气很好\n", "gbk")
    return lambda line, text=None: CliRunner().invoke(app, line.split(), text)


def test_convert_joins_files_and_replaces_none_unasked(run):
    line = "data convert test.csv train.tsv -o train.tsv"
    assert "pass --force" in str(run(line).exception)
    assert Path("train.tsv").read_text("utf-8") == TRAIN
    run(f"{line} --force")
    assert Path("train.tsv").read_text("utf-8") == f"今天的天汽很好\t今天的天气很好\n{TRAIN}"


def test_clean_tells_what_each_rule_dropped(run):
    result = run("data clean train.tsv train.tsv")
    assert result.stdout.splitlines() == TRAIN.splitlines()[:2]
    assert result.stderr.endswith("2 unequal length, 0 not spelling, 2 duplicate\n")


def test_pairs_are_utf_8_whatever_the_locale(run):
    result = CliRunner(charset="ascii").invoke(app, ["data", "convert", "train.tsv"])
    assert result.stdout_bytes == TRAIN.encode()


def test_stats(run):
    assert json.loads(run("data stats train.tsv --format json").stdout)["train.tsv"]["errors"] == 3
    assert "mean length           5.7" in run("data stats train.tsv").stdout


def test_a_leak_is_found_and_only_the_full_purge_removes_it(run):
    found = json.loads(run("data leaks train.tsv --test test.csv --format json").stdout)["test.csv"]
    assert (found["same_source"], found["same_target"], found["copying_sentence_f1"]) == (0, 1, 1)
    assert run("data purge train.tsv --test test.csv --paper").stdout == TRAIN
    assert run("data purge train.tsv --test test.csv").stdout == TRAIN.partition("\n")[2]


def test_corpus(run):
    Path("raw.txt").write_text(
        "今天的天气很好。我们一起去公园散步。\r\n\r\n這是繁體的句子。", "gbk"
    )
    result = run("data corpus raw.txt --test test.csv --simplify")
    assert result.stdout == "我们一起去公园散步。\n这是繁体的句子。\n"


def test_public_sets_are_listed_and_an_unknown_one_is_refused(run):
    assert "no commercial use" in run("data list").stdout
    assert "there are sighan13" in str(run("data get lemons --from .").exception)
    assert "not a clone of" in str(run("data get LEMON --from .").exception)


def test_a_fitted_model_makes_the_users_own_typos(run, monkeypatch):
    monkeypatch.setattr(typo_fitting, "_STEPS", 5)
    Path("own.tsv").write_text("我们明天猫见\t我们明天再见\n" * 300, "utf-8")
    assert "300 typos, 1 of them distinct" in run("data fit own.tsv -o own.npz").stderr
    line, text = "corrupt --text --rate 0.1", "我们明天再见\n" * 100
    assert run(f"{line} --typos own.npz", text).stdout.count("猫") > 3
    assert "猫" not in run(line, text).stdout
