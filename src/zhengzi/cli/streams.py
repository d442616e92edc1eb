"""Read text from a pipe as it arrives, whole lines at a time."""

import codecs
import io
from collections.abc import Iterator
from typing import NamedTuple

from zhengzi.errors import InputError
from zhengzi.textfiles import decode

LONGEST_LINE = 256 << 20  # bytes
_BLOCK = 1 << 16


class Block(NamedTuple):
    text: str
    encoding: str
    mark: bytes  # the byte order mark that stood before the text, if any


def read_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[Block]:
    for data in _whole_lines(stream, name):
        text, encoding = decode(data, name)
        mark = "\ufeff".encode(encoding, "ignore")
        yield Block(text, encoding, mark if data.startswith(mark) else b"")


def _whole_lines(stream: io.BufferedIOBase, name: str) -> Iterator[bytes]:
    pending = bytearray()
    while data := stream.read1(_BLOCK):
        pending += data
        # In UTF-16 a line feed's byte is also half of other characters, so it is read whole.
        if b"\n" in data and not pending.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            end = pending.rindex(b"\n") + 1
            yield bytes(pending[:end])
            del pending[:end]
        if len(pending) > LONGEST_LINE:
            raise InputError(f"{name}: a line is longer than {LONGEST_LINE >> 20} MB")
    if pending:
        yield bytes(pending)
