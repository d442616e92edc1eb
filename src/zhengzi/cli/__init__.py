"""The `zhengzi` command. Each subcommand's file imports what it needs only when it runs."""

import importlib
import importlib.util
import sys
from typing import Annotated

import typer

from zhengzi import __version__
from zhengzi.errors import ZhengziError

FAILURE = 2

app = typer.Typer(
    help="Find and fix typos in Chinese text.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # its tracebacks can show the user's text
)
for _name in (
    "correct",
    "check",
    "fix",
    "evaluate",
    "data",
    "corrupt",
    "train",
    "adapt",
    "proxy",
    "mcp",
    "ucmmlu",
):
    if importlib.util.find_spec(f"zhengzi.cli.{_name}"):
        _command = getattr(importlib.import_module(f"zhengzi.cli.{_name}"), _name)
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, name=_name)
        else:
            app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"zhengzi {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="zhengzi")
    except (ZhengziError, OSError) as error:
        print(f"zhengzi: {error}", file=sys.stderr)
        sys.exit(FAILURE)
