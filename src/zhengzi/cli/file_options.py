"""Options that `check`, `fix` and `lsp` share. Those not given come from the configuration."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        "--field",
        metavar="NAME",
        help="A table's column, by name or number, or a JSONL field; '*' for all. Repeatable.",
    ),
]
Config = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The configuration. [default: the nearest above each file]"
    ),
]
Suggestions = Annotated[
    bool | None,
    typer.Option("--suggestions/--no-suggestions", help="Report the less sure findings too."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep earlier results.")]
