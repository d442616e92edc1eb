import difflib

from hypothesis import given
from hypothesis import strategies as st

from zhengzi import Edit, Kind
from zhengzi.checking.diffs import diff
from zhengzi.documents import Change
from zhengzi.documents.plain import PlainText


@given(changed=st.sets(st.integers(0, 29), min_size=1))
def test_it_agrees_with_difflib(changed):
    old = [f"第{n}句。\n" for n in range(30)]
    new = [line.replace("第", "这") if n in changed else line for n, line in enumerate(old)]
    changes = {n: [Change(Edit(0, 1, "第", "这", Kind.OTHER, 1))] for n in changed}
    found = diff(PlainText("a.txt", "".join(old)), changes)
    assert list(found) == list(difflib.unified_diff(old, new, "a.txt", "a.txt"))


def test_a_last_line_may_be_deleted_whole():
    changes = {1: [Change(Edit(0, 2, "嗯嗯", "", Kind.DICTIONARY, 1))]}
    assert list(diff(PlainText("a.txt", "好。\n嗯嗯"), changes))[2:] == [
        "@@ -1,2 +1,1 @@\n",
        " 好。\n",
        "-嗯嗯\n\\ No newline at end of file\n",
    ]
