"""`zhengzi lsp`: a Language Server Protocol server on standard input and output."""

from typing import Annotated

import typer

from zhengzi.cli import file_options, options
from zhengzi.extras import needs_extra


@options.with_model_options
def lsp(
    chosen: options.ModelOptions,
    suggestions: file_options.Suggestions = None,
    config: file_options.Config = None,
    trust_models: Annotated[
        bool,
        typer.Option("--trust-models", help="Download and load any model that a project names."),
    ] = False,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing. Some editors always pass it.")
    ] = False,
) -> None:
    """Show and fix typos in an editor, over the Language Server Protocol."""
    with needs_extra("lsp"):
        from zhengzi.editor.projects import Projects
        from zhengzi.editor.server import serve

    projects = Projects(
        lambda: chosen.configuration(config, suggestions=suggestions),
        chosen.threads,
        chosen.device,
        is_trusted=lambda key: trust_models or key in chosen.given(),
    )
    serve(projects)
