"""JSON Lines: the strings of the chosen fields. A field inside another is `outer.inner`."""

import functools
import json
import re
from collections.abc import Iterator

from zhengzi.documents import columns
from zhengzi.documents.runs import Run, unescaped
from zhengzi.documents.text import TextDocument

_RECORD = re.compile(r"[^\s][^\r\n]*+")
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_DEEPEST = 100


class JsonLines(TextDocument):
    is_table = True

    def _read(self) -> Iterator[Run]:
        wanted = {columns.fold(name) for name in self.columns or [columns.EVERY_COLUMN]}
        fields: dict[str, None] = {}  # those seen so far, in order
        fold = functools.lru_cache(4096)(columns.fold)
        for record in _RECORD.finditer(self.source):
            self._validate(record)
            is_ascii = record[0].isascii()
            escape = functools.partial(_escape, as_ascii=is_ascii)
            # For each open object, its current field and whether that is chosen.
            path = [("", columns.EVERY_COLUMN in wanted)]
            for token in _TOKEN.finditer(self.source, *record.span()):
                if token[0] == "{":
                    path.append(path[-1])
                    if len(path) > _DEEPEST:
                        raise self._error_at(token.start(), f"nested deeper than {_DEEPEST} levels")
                elif token[0] == "}":
                    path.pop()
                elif token[2]:
                    outer, is_chosen = path[-2]
                    field = f"{outer}.{json.loads(token[1])}".removeprefix(".")
                    path[-1] = field, is_chosen or fold(field) in wanted
                    if len(fields) < 100 or fold(field) in wanted:
                        fields[field] = None
                elif path[-1][1]:
                    inside = token.start() + 1, token.end() - 1
                    yield Run(list(unescaped(self.source, *inside, _ESCAPE, _unescape)), escape)
        if problem := columns.missing(self.columns, fields, fields):
            raise self._error(problem)

    def _validate(self, record: re.Match[str]) -> None:
        try:
            json.loads(record[0], parse_int=str, strict=False)
        except json.JSONDecodeError as error:
            raise self._error_at(record.start(), f"not JSON ({error.msg})") from None
        except RecursionError:
            raise self._error_at(record.start(), f"nested deeper than {_DEEPEST} levels") from None


@functools.lru_cache(16384)
def _unescape(escape: str) -> str:
    character: str = json.loads(f'"{escape}"')
    return "\ufffd" if "\ud800" <= character <= "\udfff" else character


def _escape(text: str, as_ascii: bool) -> str:
    return json.dumps(text, ensure_ascii=as_ascii)[1:-1]
