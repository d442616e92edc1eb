"""Options that several commands share."""

from typing import Annotated

import typer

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
