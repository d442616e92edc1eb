"""Why a character was probably written, in Chinese. `checking.findings` has the English."""

from zhengzi.edits import Kind

_REASONS = {
    Kind.HOMOPHONE: "同音字",
    Kind.TONE: "音同调不同",
    Kind.NEAR_SOUND: "音近字",
    Kind.SHAPE: "形近字",
    Kind.EXTRA: "多字",
    Kind.MISSING: "漏字",
    Kind.DICTIONARY: "依据词表",
}


def chinese_reason(kind: Kind) -> str:
    return _REASONS.get(kind, "不合语境")
