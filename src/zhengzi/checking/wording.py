"""How an edit and its likely cause are put to a user, in English and in Chinese."""

from typing import NamedTuple

from zhengzi.edits import Edit, Kind


class Reason(NamedTuple):
    en: str
    zh: str


REASONS = {
    Kind.HOMOPHONE: Reason("same sound", "同音字"),
    Kind.TONE: Reason("same syllable, another tone", "音同调不同"),
    Kind.NEAR_SOUND: Reason("similar sound", "音近字"),
    Kind.SHAPE: Reason("similar shape", "形近字"),
    Kind.EXTRA: Reason("extra character", "多字"),
    Kind.MISSING: Reason("missing character", "漏字"),
    Kind.DICTIONARY: Reason("in your word list", "依据词表"),
    Kind.OTHER: Reason("likelier in context", "不合语境"),
}


def wording(edit: Edit, capitalised: bool = False) -> str:
    old, new = edit.original, edit.replacement
    if old and new:
        return f"{old} → {new}"
    verb = "delete" if old else "insert"
    return f"{verb.capitalize() if capitalised else verb} {old or new}"


def message(edit: Edit) -> str:
    return f"{wording(edit)} ({REASONS[edit.kind].en}, {edit.confidence:.0%})"


def chinese_message(edit: Edit) -> str:
    old, new = edit.original, edit.replacement
    change = f"“{old}”可能应为“{new}”" if old else f"这里可能漏了“{new}”"
    change = change if new else f"“{old}”可能是多余的"
    return f"{change}（{REASONS[edit.kind].zh}，{edit.confidence:.0%}）"
