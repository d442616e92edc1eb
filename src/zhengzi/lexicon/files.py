"""Read list files: plain text, CSV or TSV, and pycorrector's confusion and proper-name files."""

import csv
import logging
import os
import re
from pathlib import Path

from zhengzi.errors import InputError
from zhengzi.textfiles import read_text

_OTHER_FORMATS = {".json", ".jsonl", ".toml", ".yaml", ".yml", ".xls", ".xlsx", ".doc", ".docx"}
_COMMENT = re.compile(r'^\s*"?#.*|\s#\s.*|^sep=.$')  # the last is a spreadsheet's hint
_ARROW = re.compile("[-=]+>|[→⇒=]")
_SEPARATORS = "\t→,;|，；、：: "
_EDGES = "".join(sorted({*_SEPARATORS, '"', "\u3000", "\xa0", "\u200b", "\ufeff"}))
_BETWEEN_WORDS = re.compile(r"[\t,;|，；、]|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff]{2})")
_FREQUENCY = re.compile(r"(?<=[\u3400-\u9fff])\s+\d+(\s+[a-z]+)?$")  # and jieba's part of speech
_WORD_HEADER = re.compile(
    r"(保[护護])?[词詞][语語条條]?|[专專]有名[词詞]|[术術][语語]|(word|term)s?"
)
_PAIR_HEADER = re.compile(
    r"([错錯][误誤别別]?|原|[变變][体體]|查找|替[换換]前|wrong|incorrect|error|typo|source|from|old|variant)"
    r"([词詞字文][语語]?|[写寫]法|[ _]?word)?\t"
    r"(正[确確]?|新|本[体體]|替[换換][为為后後成]?|改[为為正]|right|correct(ion)?|target|to|new|replacement)"
    r"([词詞字][语語]?|[写寫]法|[ _]?word)?"
)
_TITLE_ROWS = 5  # how far down a header is looked for

_log = logging.getLogger(__name__)


def read_words(path: str | os.PathLike[str]) -> list[str]:
    """The distinct words of a file that has one or more on each line."""
    rows = [
        [_FREQUENCY.sub("", cell.strip(_EDGES)) for cell in _BETWEEN_WORDS.split(line)]
        for line in _lines(Path(path)).values()
    ]
    header = _header([row[0] for row in rows], _WORD_HEADER)
    # Further down a plain list, a header's name is just a word, and what is above it is no title.
    if header == 1 or (header and len(rows[header - 1]) > 1):
        rows = [row[:1] for row in rows[header:]]  # a table's other columns are notes
    words = (word for row in rows for word in row if word and not word.isdecimal())
    return list(dict.fromkeys(words))


def read_replacements(path: str | os.PathLike[str]) -> dict[str, str]:
    """The rules of a file whose lines hold a wrong word, then the right one. The last rule wins."""
    lines = _lines(Path(path))
    separator = max(_SEPARATORS, key=lambda s: sum(_fit(_cells(x, s)) for x in lines.values()))
    rows = [(number, _cells(line, separator)) for number, line in lines.items()]
    rows = rows[_header(["\t".join(cells[:2]) for _, cells in rows], _PAIR_HEADER) :]
    rules = {cells[0]: cells[1] for _, cells in rows if _fit(cells)}
    for number, cells in rows:
        problem = f"{path}, line {number}: {lines[number]!r} is not a wrong word and a right one"
        if len(cells) == 1 and rules:
            _log.warning("%s, so it is skipped", problem)  # as pycorrector skips it
        elif not _fit(cells) or (separator == " " and _fit(cells) < 2):
            raise InputError(f"{problem}; put a tab between the two")
    return rules


def _lines(path: Path) -> dict[int, str]:
    """The lines that hold something, by number."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: a word list is plain text, CSV or TSV, not {path.suffix}")
    lines = (_COMMENT.sub("", line) for line in read_text(path).splitlines())
    return {number: line for number, line in enumerate(lines, 1) if line.strip(_EDGES)}


def _header(rows: list[str], names: re.Pattern[str]) -> int:
    """How many rows a header takes, with any title above it."""
    top = enumerate(rows[:_TITLE_ROWS], 1)
    return next((count for count, row in top if names.fullmatch(row.lower())), 0)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if separator == "→":
        line = _ARROW.sub(separator, line)
    cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _fit(cells: list[str]) -> int:
    """2 for a pair, with or without a frequency; 1 for a pair with notes; 0 for no pair."""
    if len(cells) < 2 or not all(cells[:2]):
        return 0
    return 2 if all(cell.isdecimal() for cell in cells[2:] if cell) else 1
