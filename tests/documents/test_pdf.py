import pytest

from zhengzi import InputError


def pdf(*pages, trailer=""):
    """Each page is a list of lines, in a font that readers know without its file."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        shown = "".join(f"<{line.encode('utf-16-be').hex()}> Tj T* " for line in lines)
        stream = f"BT /F 12 Tf 20 TL 50 700 Td {shown}ET"
        objects += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F{font}>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        )
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def test_findings_have_page_numbers_and_cross_line_ends(findings):
    found = findings("a.pdf", pdf(["今天天汽很好。"], [], ["明天下午，我们大家因", "该去散步。"]))
    assert [(f.place.page, f.edit.original, f.is_fixable) for f in found] == [
        (1, "汽", False),
        (3, "因", False),
    ]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.mark.parametrize(
    ("data", "problem"),
    [(b"%PDF-1.4 cut", "damaged"), (pdf([]), "OCR"), (pdf(["你好"], trailer=LOCK), "encrypted")],
    ids=["damaged", "scan", "encrypted"],
)
def test_a_file_that_cannot_be_read_is_not_called_clean(texts, data, problem):
    with pytest.raises(InputError, match=rf"a\.pdf: .*{problem}"):
        texts("a.pdf", data)
