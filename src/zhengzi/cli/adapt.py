"""`zhengzi adapt`: a folder of clean documents in, a model for their field out."""

from pathlib import Path
from typing import Annotated

import typer

from zhengzi.cli import options
from zhengzi.extras import needs_extra


def adapt(
    documents: Annotated[list[Path], typer.Argument(help="Files and folders of clean text.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder, for the model.")],
    model: options.Model = "base",
    minutes: Annotated[float, typer.Option(help="The longest that training may take.")] = 12,
    dev: Annotated[
        list[Path] | None, typer.Option(help="Pairs with real typos, which must not get worse.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    keep_worse: Annotated[
        bool, typer.Option("--keep-worse", help="Write the model even if it is no better.")
    ] = False,
) -> None:
    """Adapt a model to the field of DOCUMENTS. Exit with 1 if that does not make it better."""
    with needs_extra("train"):
        from zhengzi.training import adaptation

    result = adaptation.adapt(
        documents,
        out,
        model=model,
        minutes=minutes,
        dev=dev or [],
        seed=seed,
        keep_worse=keep_worse,
    )
    print(*result.lines(), sep="\n")
    if not result.is_better:
        outcome = f"It is in {out}, as you asked" if keep_worse else "It was not written"
        print(f"The adapted model is no better than {model}. {outcome}.")
        raise typer.Exit(1)
    print(f"Use it with --model {out}")
