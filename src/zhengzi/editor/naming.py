"""Decide which file an editor's document is checked as."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pygls.uris import to_fs_path, urlparse

from zhengzi import documents
from zhengzi.documents.text import TextDocument

# Editors' names for languages. The others are spelt as their suffixes are.
_SUFFIXES = {"markdown": ".md", "plaintext": ".txt", "plain": ".txt", "webvtt": ".vtt"}


class Named(NamedTuple):
    path: Path  # by which its configuration is found
    form: type[TextDocument]


def name(uri: str, language: str, folders: Sequence[Path]) -> Named | None:
    """None for source code, and all else but prose.

    A buffer that was never saved counts as a file in the first of the workspace's `folders`.
    """
    path = Path(to_fs_path(uri) or "")
    if not path.name:
        folder = folders[0] if folders else Path.cwd()
        path = folder / (PurePosixPath(urlparse(uri)[2]).name or "untitled")
    suffix = path.suffix.lower() or _SUFFIXES.get(language, f".{language}")
    if suffix not in documents.FORMATS:
        return None
    form = documents.format_of(f"file{suffix}")
    return Named(path, form) if issubclass(form, TextDocument) else None
