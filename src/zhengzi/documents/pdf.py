"""PDF: the text layer of each page, to report on only."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator

import pypdfium2

from zhengzi.documents.document import Changes, Document, Place
from zhengzi.documents.plain import plain_runs
from zhengzi.documents.runs import Run
from zhengzi.edits import Edit

# Many fonts map common characters to the radicals that share their glyphs.
_RADICAL = re.compile("[\u2e80-\u2fdf\uf900-\ufaff]")


class Pdf(Document):
    is_writable = False

    def place(self, run: Run, edit: Edit) -> Place:
        return Place(page=int(run.label.removeprefix("page ")), label=run.label)

    def render(self, changes: Changes) -> bytes:
        raise self._error("a PDF can be checked, but not fixed")

    def _read(self) -> Iterator[Run]:
        has_text = False
        for number, text in enumerate(self._pages(), 1):
            text = _RADICAL.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
            has_text = has_text or bool(text.strip())
            yield from plain_runs(text, 0, len(text), label=f"page {number}")
        if not has_text:
            raise self._error("has no text to check; a scan needs OCR first")

    def _pages(self) -> Iterator[str]:
        try:
            with contextlib.closing(pypdfium2.PdfDocument(self.data)) as pdf:
                for page in pdf:
                    with contextlib.closing(page):
                        yield page.get_textpage().get_text_range()
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise self._error("is encrypted; save a copy without the password") from None
            raise self._error(f"is damaged, or is not a PDF ({error})") from None
