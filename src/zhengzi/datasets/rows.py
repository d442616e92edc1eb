"""The rows of a table, from delimited text or a spreadsheet."""

import collections
import csv
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

from zhengzi.errors import InputError

LARGEST_FILE = 1 << 29  # bytes, unpacked
_SEPARATORS = "\t,;|"
_SAMPLE = 1 << 18  # characters from which the separator is told
_SEPARATOR_HINT = re.compile(r"sep=(.)\r?\n")  # Excel's
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]++|"")*+"(?![^\t\r\n,;|])')
_QUOTED_TSV = re.compile(r'(?:(?:"(?:[^"]++|"")*+"|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')


class Row(NamedTuple):
    number: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[str]  # trimmed, and with no empty one at the end


def check_size(size: int, name: object) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"{name}: {size:,} bytes is over the limit of {LARGEST_FILE:,}; split it")


def text_rows(text: str, name: str) -> list[Row]:
    """The rows that are not empty. Tabs, commas, semicolons or bars may separate the cells."""
    if hint := _SEPARATOR_HINT.match(text):
        separator, text = hint[1], "\n" + text[hint.end() :]
    else:
        separator = _find_separator(text)
    # Public sets join sentences with tabs and quote nothing, so a quotation mark there is text.
    literal = separator == "\t" and not _QUOTED_TSV.fullmatch(text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    try:
        return [Row(reader.line_num, cells) for row in reader if (cells := _trim(row))]
    except csv.Error as error:
        raise InputError(f"{name}, row {reader.line_num}: not a valid table: {error}") from error


def _find_separator(text: str) -> str:
    """A tab if half the lines hold one, or else the mark that gives most lines the same width."""
    head = _QUOTED_CELL.sub("cell", text[:_SAMPLE])
    lines = list(filter(str.strip, re.split("[\r\n]", head)))
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"

    def agreement(mark: str) -> int:
        widths = collections.Counter(line.count(mark) for line in lines if mark in line.strip())
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def sheet_rows(path: Path) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any. A formula gives its last computed value."""
    import openpyxl  # slow to import, and seldom needed

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(entry.file_size for entry in archive.infolist()), path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book, sheets = openpyxl.load_workbook(file, read_only=True, data_only=True), {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                rows = [
                    Row(number, cells)
                    for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
                    if (cells := _trim(["" if cell is None else str(cell) for cell in row]))
                ]
                if rows and sheet.sheet_state == "visible":
                    sheets[sheet.title] = rows
            return sheets
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not a readable .xlsx workbook ({cause})") from error


def _trim(row: list[str]) -> list[str]:
    cells = list(map(str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells
