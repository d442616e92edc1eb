"""The user's own word lists: words to protect, words to replace, and terms to spell right."""

from zhengzi.lexicon.files import read_replacements, read_words

__all__ = ["read_replacements", "read_words"]
