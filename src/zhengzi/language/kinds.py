"""Name the likely cause of a replaced character."""

import numpy as np

from zhengzi.edits import Kind
from zhengzi.language.arrays import Ints
from zhengzi.language.glyphs import GRADES
from zhengzi.language.pinyin import Relation, relate
from zhengzi.language.tables import Language


def kind_of(language: Language, corrected: Ints, at: int, typed: int) -> Kind:
    """Why `typed` stood where the token sequence `corrected` has its Han character `at`."""
    pinyin = language.pinyin
    meant = pinyin.syllables[pinyin(corrected)[at]]
    relation = min(relate(meant, reading) for reading in pinyin.readings(typed))
    if relation == Relation.SAME_TONE:
        return Kind.HOMOPHONE
    if relation == Relation.SAME_SYLLABLE:
        return Kind.TONE
    if relation == Relation.FUZZY:
        return Kind.NEAR_SOUND
    similarity = language.glyphs.similarity(corrected[at : at + 1], np.array([typed]))[0]
    if relation == Relation.ONE_KEY and similarity < GRADES[1]:
        return Kind.NEAR_SOUND
    return Kind.SHAPE if similarity > 0 else Kind.OTHER
