"""`zhengzi correct`: text in, corrected text out."""

import io
import json
import os
import sys
from typing import TYPE_CHECKING, Annotated, cast

import typer

from zhengzi.cli import options
from zhengzi.cli.data_options import Format
from zhengzi.edits import Result, apply_edits

if TYPE_CHECKING:
    from zhengzi.corrector import Corrector


def correct(
    text: Annotated[
        str | None, typer.Argument(help="The text. Without it, or with '-', standard input.")
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", help="The corrected text, or a JSON object a line.")
    ] = Format.TEXT,
    model: options.Model = "base",
    threshold: options.Threshold = None,
    profile: options.Profile = "typing",
    protect: options.Protect = None,
    replace: options.Replace = None,
    terms: options.Terms = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Correct a text, or standard input as it arrives."""
    corrector = options.load_corrector(
        model,
        threshold=threshold,
        threads=threads,
        device=device,
        profile=profile,
        protect=protect,
        replace=replace,
        terms=terms,
    )
    if text is None or text == "-":
        _correct_stream(corrector, form)
    elif form is Format.JSON or sys.stdout.isatty():
        _report(corrector.correct(text), form)
    else:
        _write(os.fsencode(corrector.correct(text).text + os.linesep))


def _correct_stream(corrector: "Corrector", form: Format) -> None:
    from zhengzi.cli.streams import read_blocks

    stream = cast(io.BufferedIOBase, sys.stdin.buffer)
    for text, encoding, mark in read_blocks(stream, "standard input"):
        if form is Format.JSON or sys.stdout.isatty():
            lines = [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
            for result in corrector.correct_batch(lines):
                _report(result, form)
        else:  # a filter: every byte outside an edit goes out as it came in
            edits = [
                edit
                for edit in corrector.correct(text).edits
                if edit.replacement.encode(encoding, "ignore").decode(encoding) == edit.replacement
            ]
            _write(mark + apply_edits(text, edits).encode(encoding))


def _report(result: Result, form: Format) -> None:
    if form is Format.JSON:
        line = json.dumps(result.to_dict(), ensure_ascii=False) + "\n"
        _write(line.encode("utf-8", "backslashreplace"))
    else:
        typer.echo(_highlighted(result), color=not os.environ.get("NO_COLOR"))


def _highlighted(result: Result) -> str:
    """The corrected text with its edits and suggestions marked, then a line for each."""
    line, notes, done = "", "", 0
    marked = [(edit, True) for edit in result.edits] + [(e, False) for e in result.suggestions]
    for edit, applied in sorted(marked, key=lambda pair: (pair[0].start, pair[0].end)):
        colour, shown = ("green", edit.replacement) if applied else ("yellow", edit.original)
        line += result.source[done : edit.start] + typer.style(shown, colour, underline=True)
        reason = f"{edit.kind.replace('_', ' ')}, {edit.confidence:.0%}"
        notes += f"\n  {edit.original} → {typer.style(edit.replacement, colour)}  "
        notes += typer.style(reason if applied else f"{reason}, not applied", dim=True)
        done = edit.end
    return line + result.source[done:] + notes


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
