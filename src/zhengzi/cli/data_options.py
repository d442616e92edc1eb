"""Options that the commands for pairs and scores share."""

import enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from zhengzi.datasets.pairs import Pair


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"


PairFiles = Annotated[
    list[Path], typer.Argument(metavar="PAIRS...", help="Files of sources and targets.")
]
Columns = Annotated[
    str | None,
    typer.Option(
        "--columns",
        metavar="SOURCE,TARGET",
        help="The two columns or fields, by name or by number from 1. [default: found]",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write. [default: standard output]"),
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
Report = Annotated[Format, typer.Option("--format", help="Tables to read, or JSON.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]


def read_all(paths: list[Path] | None, columns: str | None) -> "list[Pair]":
    from zhengzi.datasets.columns import Columns
    from zhengzi.datasets.readers import read_pairs

    return [pair for path in paths or () for pair in read_pairs(path, Columns.parse(columns))]
