"""The review page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from zhengzi.documents import read_texts
from zhengzi.serving.access import Access

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser):
    """Gives a page, and fails the test if a script throws or breaks the security policy."""
    context, faults = browser.new_context(locale="en-US"), []
    context.grant_permissions(["clipboard-read", "clipboard-write"])

    def visit(client):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "status of 4" in line.text or faults.append(line.text))
        page.goto(str(client.base_url))
        return page

    yield visit
    context.close()
    assert not faults


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def downloaded(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value


def test_pasted_text_is_reviewed_by_keyboard(visit, client, tmp_path):
    page, markup = visit(client), '<img src=x onerror="alert(1)">𠮷😀'
    text, status = page.locator("#text"), page.locator("#status")
    page.evaluate(
        "text => navigator.clipboard.writeText(text)",
        f"{markup}我们们因该去图书借书\r\n天汽好，去公圆，在见",
    )
    press(page, "ControlOrMeta+v")
    expect(status).to_have_text("6 to review")
    assert page.locator("mark").all_text_contents() == ["们", "因", "", "汽", "圆", "在"]
    assert page.locator("mark.unsure").count() == 1 and not page.locator("main img").count()

    press(page, "Escape a Enter a r p")
    expect(page.locator("#change")).to_contain_text("zài")
    page.click("#debate summary")
    expect(page.locator("#opinions")).to_contain_text("20% → 60%")
    press(page, "2")
    expect(text).to_have_value(f"{markup}我们应该去图书馆借书\n天汽好，去公圆，载见")
    press(page, "u u")
    expect(status).to_have_text("2 to review")
    press(page, "ControlOrMeta+Shift+z")
    expect(status).to_have_text("1 to review")

    press(page, "e Home Enter")  # decisions move along with typing, and outlast the new check
    page.keyboard.insert_text("请让坐。")
    expect(status).to_have_text("2 to review")
    page.click("#accept-all")
    result = f"{markup}我们应该去图书馆借书\n\n请让座。天汽好，去公圆，再见"
    page.click("#copy")
    expect(page.locator("#notice")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == result
    downloaded(page, "#word").save_as(tmp_path / "a.docx")
    assert list(read_texts(tmp_path / "a.docx")) == result.split("\n\n")

    page.reload()
    text.fill("去公圆看天汽")
    page.click("#language")
    expect(status).to_have_text("1 处待处理")


def test_a_composition_during_a_check_is_neither_broken_nor_sent(visit, client, model):
    page = visit(client)
    text, input_method = page.locator("#text"), page.context.new_cdp_session(page)
    page.evaluate("window.ends = 0; addEventListener('compositionend', () => ends++)")
    model.gate.clear()
    with page.expect_response("**/review/check"):
        text.fill("我因该说")
    for typed in "t", "tian", "tian'qi":
        caret = {"selectionStart": len(typed), "selectionEnd": len(typed)}
        input_method.send("Input.imeSetComposition", {"text": typed, **caret})
        model.gate.set()
        page.wait_for_timeout(500 if typed == "tian" else 0)  # longer than the pause before a check
    assert page.evaluate("ends") == 0 and len(model.calls) == 1
    input_method.send("Input.insertText", {"text": "天汽"})
    expect(page.locator("mark")).to_have_text(["因", "汽"])
    expect(text).to_have_value("我因该说天汽")
    press(page, "ControlOrMeta+z")
    assert text.input_value() in ("我因该说", "")  # a quick composition joins the step before it


def test_a_dropped_file_comes_back_in_its_own_format_on_a_server_with_a_key(visit, serve):
    page = visit(serve(Access("secret")))
    cue = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>𠮷说{}该去公圆，今天的会议很重要。</i>\r\n"
    page.evaluate(
        """bytes => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "第一集.srt"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(cue.format("因").encode("gb18030")),
    )
    page.get_by_label("API key").fill("secret")
    press(page, "Enter")
    page.click("mark.sure")
    page.get_by_role("button", name="Accept", exact=True).click()
    page.set_input_files("#picker", {"name": "a.doc", "mimeType": "", "buffer": b"x"})
    expect(page.locator("#notice")).to_contain_text("save it as .docx")
    download = downloaded(page, "#download")
    assert download.suggested_filename == "第一集-corrected.srt"
    assert download.path().read_bytes() == cue.format("应").encode("gb18030")


def test_any_typing_leaves_the_paragraphs_and_their_marks_true_to_the_text(visit, client):
    walk = """async () => {
        const { decide, paragraph, receive, retype, view } = await import("./page/paragraphs.js");
        let seed = 1, paragraphs = [paragraph("")], accepted = 0;
        const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
        const none = [], read = () => paragraphs.map((p) => view(p, none).text).join("\\n");
        for (let step = 0; step < 1000; step++) {
            const old = read(), at = below(old.length + 1);
            const added = ["甲", "乙", "丙丁", "\\n", "", "甲\\n乙丙"][below(6)];
            const text = old.slice(0, at) + added + old.slice(at + below(old.length > 60 ? 9 : 2));
            paragraphs = retype(paragraphs, text, none);
            if (read() !== text) return `step ${step}: the text differs`;
            for (const p of paragraphs) {
                for (const m of view(p, none).marks) {
                    if (p.source.slice(m.start, m.end) !== m.original) return `step ${step}: lost`;
                }
                const found = [...p.source.matchAll(/甲|乙|(?<=丙)/g)].map((m) => ({
                    start: m.index,
                    end: m.index + m[0].length,
                    choices: [{ text: { 甲: "戊己", 乙: "", "": "庚" }[m[0]] }],
                }));
                receive(p, found.sort((a, b) => a.start - b.start || a.end - b.end), null);
            }
            const open = paragraphs.flatMap((p) => view(p, none).marks);
            const verdict = [open[below(open.length + 1)]?.id, { state: "accepted", choice: 0 }];
            paragraphs = paragraphs.map((p) => decide(p, new Map([verdict]), none));
            accepted += read() !== text;
        }
        return accepted;
    }"""
    assert visit(client).evaluate(walk) in range(100, 1000)
