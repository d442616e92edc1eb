"""The ways to hand a correction to a language model."""

import enum

DUAL_NOTE = "（上文可能有输入错误。以下是自动修正的版本，仅供参考，请对照理解。）"


class Mode(enum.StrEnum):
    REPLACE = "replace"
    DUAL = "dual"  # the original, then the corrected text
    NOISY = "noisy"  # replace, but only in paragraphs that are dense with typos


def side_by_side(original: str, corrected: str) -> str:
    return original if corrected == original else f"{original}\n\n{DUAL_NOTE}\n{corrected}"
