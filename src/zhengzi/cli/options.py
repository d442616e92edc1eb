"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from zhengzi.corrector import Corrector

Model = Annotated[
    str, typer.Option("--model", help="'base', a model folder or the hub name of one.")
]
Threshold = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        min=0,
        max=1,
        help="The confidence from which an edit is applied. [default: the model's own]",
    ),
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, help="CPU threads. [default: every core]")
]
Device = Annotated[str, typer.Option("--device", help="'cpu' or 'cuda'.")]
Profile = Annotated[
    str, typer.Option("--profile", help="Where the typos come from: 'typing', 'asr' or 'ocr'.")
]


def _list_files(name: str, holds: str) -> Any:
    return typer.Option(name, metavar="FILE", help=f"A file of {holds}. Repeatable.")


Protect = Annotated[list[Path] | None, _list_files("--protect", "words that are never edited")]
Replace = Annotated[list[Path] | None, _list_files("--replace", "wrong words and right ones")]
Terms = Annotated[list[Path] | None, _list_files("--terms", "terms whose misspellings are fixed")]


def load_corrector(
    model: str = "base",
    *,
    threshold: float | None = None,
    threads: int | None = None,
    device: str = "cpu",
    profile: str = "typing",
    protect: Iterable[Path] | None = None,
    replace: Iterable[Path] | None = None,
    terms: Iterable[Path] | None = None,
) -> "Corrector":
    """The corrector that the shared options describe. A later file's rules win."""
    from zhengzi.corrector import Corrector
    from zhengzi.lexicon import read_replacements, read_words

    return Corrector(
        model,
        threshold=threshold,
        threads=threads,
        device=device,
        profile=profile,
        protect=[word for path in protect or () for word in read_words(path)],
        replace=dict(rule for path in replace or () for rule in read_replacements(path).items()),
        terms=[word for path in terms or () for word in read_words(path)],
    )
