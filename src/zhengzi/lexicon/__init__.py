"""The user's own word lists: words to protect, words to replace, and terms to spell right."""

from zhengzi.lexicon.files import read_replacements, read_words
from zhengzi.lexicon.lists import Lexicon, Replacements, Words

__all__ = ["Lexicon", "Replacements", "Words", "read_replacements", "read_words"]
