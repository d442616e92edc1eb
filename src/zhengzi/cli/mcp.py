"""`zhengzi mcp`: a Model Context Protocol server on standard input and output."""

from zhengzi.cli import options
from zhengzi.extras import needs_extra


def mcp(
    model: options.Model = "base",
    threshold: options.Threshold = None,
    profile: options.Profile = "typing",
    protect: options.Protect = None,
    replace: options.Replace = None,
    terms: options.Terms = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Offer tools to correct and check text, over the Model Context Protocol."""
    with needs_extra("llm"):
        from zhengzi.llm.mcp import build_server

    lists = {"protect": protect, "replace": replace, "terms": terms}
    corrector = options.load_corrector(
        model, threshold=threshold, threads=threads, device=device, profile=profile, **lists
    )
    build_server(corrector).run()
