from hypothesis import given
from hypothesis import strategies as st

from zhengzi import Edit, Kind
from zhengzi.documents.runs import Piece, Run


@given(
    texts=st.lists(st.text("甲乙丙", min_size=1, max_size=3), min_size=1, max_size=4),
    replacement=st.text("甲乙丁", max_size=4),
    data=st.data(),
)
def test_an_edit_of_any_length_leaves_the_markup_between_pieces(texts, replacement, data):
    source, pieces = "", []
    for text in texts:
        pieces.append(Piece(text, len(source), len(source + text)))
        source += f"{text}|"
    run = Run(pieces)
    start = data.draw(st.integers(0, len(run.text)))
    end = data.draw(st.integers(start, len(run.text)))
    edit = Edit(start, end, run.text[start:end], replacement, Kind.OTHER, 1)
    for splice in reversed(run.splices(edit)):
        source = source[: splice.start] + splice.text + source[splice.end :]
    assert source.replace("|", "") == run.text[:start] + replacement + run.text[end:]
    assert source.count("|") == len(texts)


def test_addresses_and_template_variables_are_not_edited(fixed):
    source = "见https://example.com/wiki/因该，{{ 因该 }}和http://example.com因该不同。"
    assert fixed("a.txt", source) == source.replace("com因", "com应")
