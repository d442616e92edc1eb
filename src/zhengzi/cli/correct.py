"""`zhengzi correct`: text in, corrected text out."""

from typing import Annotated

import typer

from zhengzi.cli import options


def correct(
    text: Annotated[str, typer.Argument()],
    model: options.Model = "base",
    threshold: options.Threshold = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Correct TEXT."""
    from zhengzi.corrector import Corrector

    print(Corrector(model, threshold=threshold, threads=threads, device=device).correct(text).text)
