import pytest

from zhengzi.datasets.columns import USUAL
from zhengzi.datasets.pairs import Pair
from zhengzi.errors import InputError
from zhengzi.evaluation.metrics import Settings, score
from zhengzi.evaluation.outputs import read_outputs, read_test

PAIRS = [Pair("天汽很好", "天气很好"), Pair("明天在见", "明天再见")]
FORMS = {
    "lines.txt": "天气很好\r\n\r\n明天在见\r\n\r\n",
    "spaced.txt": "天 气 很 好\n明 天 在 见\n",
    "two.tsv": "天汽很好\t天气很好\n明天在见\t明天在见\n",
    "three.csv": "source,target,prediction\n天汽很好,天气很好,天气很好\n明天在见,明天再见,明天在见",
    "other.jsonl": '{"source": "天汽很好", "target": "天气很好", "errors": []}\n'
    '{"source": "明天在见", "target": "明天在见", "errors": []}',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_outputs(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name].encode())
    outputs = read_outputs(tmp_path / name, PAIRS)
    assert (outputs.texts, outputs.proposals) == (["天气很好", "明天在见"], None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("天气很好\n", "1 outputs for 2 pairs"),
        ("明天在见\t明天再见\n天汽很好\t天气很好\n", "row 1 is for '明天在见'"),
        ("A-1, 0\nA-2, 0\n", "against a SIGHAN Truth file"),
    ],
)
def test_outputs_for_other_sentences_are_refused(tmp_path, text, message):
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, PAIRS)), "utf-8")
    (tmp_path / "out.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_test(tmp_path / "pairs.tsv", USUAL, [tmp_path / "out.txt"])


@pytest.mark.parametrize("with_input", [False, True])
def test_sighan_results_are_matched_by_id(tmp_path, with_input):
    files = {
        "Truth.txt": "a, 1, 甲\nb, 2, 乙, 3, 丙\nc, 1, 丁\nd, 0\ne, 0",
        "Result.txt": "e, 0\nd, 4, 戊\nc, 1, 己\nb, 2, 乙\na, 1, 甲",
        "Input.txt": "".join(f"(pid={key})\t一二三四\n" for key in "abcde"),
    }
    for name in list(files)[: 2 + with_input]:
        (tmp_path / name).write_text(files[name], "utf-8")
    pairs, (outputs,) = read_test(tmp_path / "Truth.txt", USUAL, [tmp_path / "Result.txt"])
    scores = score(pairs, outputs.texts, Settings(strict=False))
    assert scores.sentence.detection[:2] == (2 / 3, 2 / 3)
    assert scores.sentence.correction[:2] == (1 / 2, 1 / 3)
    assert (scores.clean_changed, scores.correction_accuracy) == (1 / 2, 2 / 5)
