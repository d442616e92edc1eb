"""Name the install command when an optional dependency is missing."""

import contextlib
from collections.abc import Iterator

from zhengzi.errors import ZhengziError


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of a feature whose libraries come with `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ZhengziError(
            f"this needs {error.name}, from the {extra} extra: in Zhengzi's folder, run "
            f'pip install ".[{extra}]"'
        ) from error
