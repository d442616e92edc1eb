import base64
import io
import json
import zipfile

import docx
from lxml import etree

from zhengzi.documents import format_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def upload(name, data):
    return {"file": {"name": name, "content": base64.b64encode(data).decode()}}


def marks(client, source):
    lines = client.post("/review/check", json=source).raise_for_status().text.split("\n")[:-1]
    return [found for line in lines for found in json.loads(line)["marks"]]


def exported(client, source):
    """With each confident mark accepted, and a comment on the others."""
    decisions = [
        {
            "paragraph": number,
            "start": mark["start"],
            "end": mark["end"],
            "replacement": mark["choices"][0]["text"],
            "comment": "" if mark["sure"] and mark["fixable"] else "perhaps",
        }
        for number, found in enumerate(marks(client, source))
        for mark in found
    ]
    response = client.post("/review/export", json=source | {"decisions": decisions})
    return response.raise_for_status().content


def test_a_mark_has_its_word_pinyin_and_choices(client):
    empty, (first, second) = marks(client, {"texts": ["", "𠮷😀你因该说在见"]})
    assert not empty and (first["start"], first["lead"], first["tail"]) == (3, "", "该")
    assert (first["pinyin"], first["choices"][0]["pinyin"]) == (["yīn", "gāi"], ["yīng", "gāi"])
    assert [(c["text"], c["confidence"]) for c in second["choices"]] == [("再", 0.8), ("载", 0.1)]
    assert second["explanation"]["opinions"][0]["agent"] == "phonetic"


def test_a_long_text_is_answered_in_parts_from_any_paragraph(client):
    source = {"texts": ["这句话没有问题。" * 50] * 11 + ["因该去"], "first": 2}
    assert client.post("/review/check", json=source).text.count("\n") > 1
    assert list(map(len, marks(client, source))) == [0] * 9 + [1]


def test_a_file_keeps_its_format_and_encoding(client):
    cue = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>{}该去图书{}借书，今天的会议很重要。</i>\r\n"
    source = upload("a.SRT", cue.format("我们们因", "").encode("gbk"))
    (paragraph,) = client.post("/review/open", json=source).json()["paragraphs"]
    assert paragraph == {"text": "我们们因该去图书借书，今天的会议很重要。", "label": "3"}
    assert exported(client, source) == cue.format("我们们应", "馆").encode("gbk")


def test_what_a_file_cannot_hold_or_switches_off_is_not_changed(serve):
    client = serve(replace={"按装": "安,装"})
    source = upload("a.csv", "说明,数\n先按装,1\n因该去,zhengzi: ignore\n".encode())
    assert [mark["fixable"] for found in marks(client, source) for mark in found] == [False]
    for change in {}, {"replacement": "安", "end": 9}, {"paragraph": -1}:
        decision = {"paragraph": 2, "start": 1, "end": 3, "replacement": "安,装"} | change
        response = client.post("/review/export", json=source | {"decisions": [decision]})
        assert response.status_code == 400 and "does not fit a.csv" in response.text


def test_word_files_and_plain_text_get_tracked_changes(client):
    texts = ["", "123", "<&>\t𠮷因该去\x0b公圆", "我们们去图书借书"]
    written, file = docx.Document(), io.BytesIO()
    for text in texts:
        written.add_paragraph(text.replace("\x0b", " "))
    written.save(file)
    for source in {"texts": texts}, upload("a.docx", file.getvalue()):
        data = exported(client, source)
        body = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
        assert [node.text for node in body.iter(f"{W}delText")] == ["因", "们"]
        shown = [run.text for run in format_of("a.docx")("a.docx", data).runs()]
        assert shown == ["<&>\t𠮷应该去 公圆", "我们去图书馆借书"]
        assert [comment.text for comment in docx.Document(io.BytesIO(data)).comments] == ["perhaps"]


def test_a_file_that_cannot_be_read_is_named_with_the_cause(client):
    for name, cause in ("a.doc", "save it as .docx"), ("a.docx", "damaged"), ("a.png", "not text"):
        response = client.post("/review/open", json=upload(name, b"\x89PNG\r\n\x1a\n\0\0\0\0"))
        assert response.status_code == 400 and name in response.text and cause in response.text
