"""`zhengzi mcp`: a Model Context Protocol server on standard input and output."""

from zhengzi.cli import options
from zhengzi.extras import needs_extra


@options.with_model_options
def mcp(chosen: options.ModelOptions) -> None:
    """Offer tools to correct and check text, over the Model Context Protocol."""
    with needs_extra("llm"):
        from zhengzi.llm.mcp import build_server

    build_server(chosen.load()).run()
