"""Hold the three lists, and find where they apply to a text."""

import hashlib
import os
from collections.abc import Iterable, Mapping

from zhengzi.errors import InputError
from zhengzi.lexicon.files import read_replacements, read_words

Words = Iterable[str] | os.PathLike[str]
Replacements = Mapping[str, str] | os.PathLike[str]


class Lexicon:
    def __init__(
        self, protect: Words = (), replace: Replacements | None = None, terms: Words = ()
    ) -> None:
        self.protect = _words("protect", protect)
        self.replace = _rules({} if replace is None else replace)
        self.terms = _words("terms", terms)
        lists = sorted(self.protect), sorted(self.replace.items()), sorted(self.terms)
        self.fingerprint = hashlib.sha256(ascii(lists).encode()).hexdigest()


def _words(name: str, words: Words) -> frozenset[str]:
    if isinstance(words, os.PathLike):
        return frozenset(read_words(words))
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        raise TypeError(f"{name} must be a list of words or a Path, not {type(words).__name__}")
    return frozenset(_checked(name, word).strip() for word in words) - {""}


def _rules(rules: Replacements) -> dict[str, str]:
    if isinstance(rules, os.PathLike):
        return read_replacements(rules)
    if not isinstance(rules, Mapping):
        raise TypeError(f"replace must be a mapping or a Path, not {type(rules).__name__}")
    if "" in rules:
        raise InputError("replace has a rule for the empty word")
    return {_checked("replace", k): _checked("replace", v) for k, v in rules.items()}


def _checked(name: str, word: object) -> str:
    if not isinstance(word, str):
        raise TypeError(f"{name} must hold only str, not {word!r}")
    return word
