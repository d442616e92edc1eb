"""Turn a user's file into text."""

from pathlib import Path

import charset_normalizer

from zhengzi.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]  # the last two hold GBK and Big5


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text in `data`, without its byte order mark, and the name of its encoding."""
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if match is None:
        raise InputError(f"{name}: not text in UTF-8, UTF-16, GB18030, GBK or Big5")
    return str(match), match.encoding


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path))[0]
