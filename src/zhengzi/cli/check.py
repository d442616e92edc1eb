"""`zhengzi check`: report the typos in files, and write nothing."""

import enum
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from zhengzi.cli import file_options, options


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


def check(
    paths: file_options.Paths,
    output_format: Annotated[
        Format, typer.Option("--format", help="The report's form.")
    ] = Format.TEXT,
    suggestions: Annotated[
        bool | None,
        typer.Option("--suggestions/--no-suggestions", help="Report the less sure findings too."),
    ] = None,
    columns: file_options.Columns = None,
    protect: options.Protect = None,
    replace: options.Replace = None,
    terms: options.Terms = None,
    config: file_options.Config = None,
    model: file_options.Model = None,
    threshold: options.Threshold = None,
    profile: file_options.Profile = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    no_cache: file_options.NoCache = False,
) -> None:
    """Report the typos in files and folders.

    Exits with 0 when they are clean, 1 with findings, and 2 if any could not be checked.
    """
    from zhengzi.checking.checker import Checker
    from zhengzi.checking.configuration import Configuration
    from zhengzi.checking.findings import Finding
    from zhengzi.checking.reports import REPORTS
    from zhengzi.checking.terminal import counted, show

    configuration = Configuration(
        config,
        model=model,
        threshold=threshold,
        profile=profile,
        suggestions=suggestions,
        protect_files=protect,
        replace_files=replace,
        terms_files=terms,
    )
    checker = Checker(
        configuration, columns=columns or (), threads=threads, device=device, cache=not no_cache
    )
    shown = hidden = 0

    def reported() -> Iterator[tuple[Path, Finding]]:
        nonlocal shown, hidden
        for file, findings in checker.check(paths):
            wanted = [f for f in findings if f.is_confident or file.settings.suggestions]
            shown, hidden = shown + len(wanted), hidden + len(findings) - len(wanted)
            yield from ((file.path, finding) for finding in wanted)

    for lines in REPORTS[output_format](reported(), checker.errors):
        show(lines + "\n")
    summary = f"{counted(shown, 'finding')} in {counted(checker.checked, 'file')}"
    if hidden:
        summary += f"; --suggestions shows {hidden:,} more, less sure"
    checker.finish(summary)
    raise typer.Exit(2 if checker.errors else 1 if shown else 0)
