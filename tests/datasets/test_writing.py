import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.readers import read_pairs
from zhengzi.datasets.writing import write_pairs

TEXT = st.text('好a1 ",;\t\n\r#=', max_size=6).map("我们的{}句子".format)


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.jsonl"])
@settings(max_examples=40)
@given(pairs=st.lists(st.builds(Pair, TEXT, TEXT), min_size=1, max_size=4))
def test_written_pairs_read_back_the_same(tmp_path, name, pairs):
    write_pairs(pairs, tmp_path / name)
    assert read_pairs(tmp_path / name) == pairs


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield Pair("新", "新")
        raise OSError("the disk is full")

    (path := tmp_path / "pairs.tsv").write_text("old")
    with pytest.raises(OSError, match="full"):
        write_pairs(failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
