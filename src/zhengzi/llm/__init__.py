"""Correct a prompt before a language model reads it."""

from typing import TYPE_CHECKING, Any

from zhengzi.llm.modes import Mode

if TYPE_CHECKING:
    from zhengzi.llm.messages import Preprocessor, correct_messages

__all__ = ["Mode", "Preprocessor", "correct_messages"]


def __getattr__(name: str) -> Any:
    if name in __all__:  # loaded on demand, so that the command line can name the modes at once
        from zhengzi.llm import messages

        return getattr(messages, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
