import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from zhengzi import Corrector
from zhengzi.cli import app, options

PAIRS = "今天天汽很好\t今天天气很好\n我们去公圆\t我们去公园\n他很好\t他很好\n我我来了\t我来了\n"


@pytest.fixture
def run(tmp_path, monkeypatch, scorer):
    def load(chosen):
        return Corrector(**chosen.arguments() | {"model": scorer})

    monkeypatch.setattr(options.ModelOptions, "load", load)
    monkeypatch.chdir(tmp_path)
    Path("pairs.tsv").write_text(PAIRS, "utf-8")
    Path("$rival$.txt").write_text("今天天汽很好\n我们去公圆\n她很好\n我来了\n", "utf-8")
    return lambda line: CliRunner().invoke(app, ["evaluate", *line.split()])


def test_the_table_gives_both_levels_and_a_signature(run):
    lines = [" ".join(line.split()) for line in run("pairs.tsv --types").stdout.splitlines()]
    assert lines[0] == "pairs.tsv: 3 rows; 1 of unequal length skipped"
    assert "sentence correction 100.00 50.00 66.67 66.67" in lines
    assert "character correction 100.00 50.00 66.67" in lines
    assert "clean sentences changed 0.00 of 1" in lines
    assert "homophone 100.00 50.00 66.67 2" in lines
    assert lines[-1].startswith("model:base@list|threshold:0.5|profile:typing|")


def test_several_files_have_a_mean(run):
    Path("easy.csv").write_text("source,target\n你因该来,你应该来\n", "utf-8")
    found = json.loads(run("pairs.tsv easy.csv --format json").stdout)
    assert found["mean_f1"]["sentence"]["correction"] == pytest.approx((2 / 3 + 1) / 2)
    assert "Mean F1 of 2 test sets" in run("pairs.tsv easy.csv --threshold 0.2").stdout


def test_saved_results_are_compared_and_plotted_without_the_model(run, scorer):
    pytest.importorskip("matplotlib")
    assert run("pairs.tsv --save ours.jsonl").exit_code == 0
    scorer.seen.clear()
    line = "pairs.tsv --outputs ours.jsonl --against $rival$.txt"
    (test,) = json.loads(run(f"{line} --plot curve.svg --format json").stdout)["tests"]
    recall = {at["threshold"]: at["sentence"]["correction"]["recall"] for at in test["curve"]}
    assert (recall[0.3], recall[0.35], recall[0.99]) == (1, 0.5, 0)
    assert test["lead"]["sentence"]["correction"]["f1"] == pytest.approx(2 / 3)
    assert test["against"]["clean_changed"] == 1
    assert "$rival$.txt" in Path("curve.svg").read_text("utf-8")
    assert "against outputs:$rival$.txt|samples:10000|seed:0" in run(line).stdout
    assert not scorer.seen


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pairs.tsv missing.tsv", "missing.tsv"),
        ("pairs.tsv pairs.tsv --against $rival$.txt", "once for each of the 2"),
        ("pairs.tsv --outputs $rival$.txt --threshold 0.5", "runs no model"),
        ("pairs.tsv --plot curve.bmp", "must end in .png"),
        ("pairs.tsv --save pairs.tsv", "must end in .jsonl"),
        ("pairs.tsv grammar.tsv", "pass --unequal"),
    ],
)
def test_bad_arguments_are_refused_before_the_model_runs(run, scorer, line, message):
    Path("grammar.tsv").write_text("我我来了\t我来了\n", "utf-8")
    assert message in str(run(line).exception)
    assert not scorer.seen
