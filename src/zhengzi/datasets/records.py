"""The records of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from zhengzi.errors import InputError

SUFFIXES = (".json", ".jsonl", ".ndjson")
_VALUE = re.compile(r"\S")


def read_records(text: str, name: str) -> list[Any]:
    """Objects one after another, in an array, or in an object that holds only such things."""
    decoder, records, end = json.JSONDecoder(), list[Any](), 0
    try:
        while start := _VALUE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            records += _unwrap(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{name}: JSON that is nested too deeply, or a number too long") from error
    return records


def _unwrap(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and value and all(type(v) in (dict, list) for v in value.values()):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _unwrap(item)
    else:
        yield value
