"""Time `zhengzi lsp` as an editor sees it: opening a small and a large Markdown file, and typing.

    python benchmarks/editor.py CLEAN_TEXT [--large CHARACTERS] [--keystrokes N] [--threads N]

CLEAN_TEXT has a paragraph on each line, and may be compressed with xz. Each time runs from sending
the message to receiving the diagnostics of the whole file, so a keystroke's includes the pause that
the server waits for. A rule on each file's last line shows when all of it has been checked.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from documents import MARKDOWN_CHARACTERS, take, write_markdown
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from zhengzi.datasets.corpus import read_lines
from zhengzi.editor.files import PAUSE_SECONDS

SMALL = 2_000
LAST_WORD = "ENDOFFILE"


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("benchmark", "1")
        self.lines: dict[str, list[str]] = {}
        self.versions: dict[str, int] = {}
        self._published: dict[str, asyncio.Queue[types.PublishDiagnosticsParams]] = {}
        publish = self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        publish(lambda params: self._published[params.uri].put_nowait(params))

    def open(self, path: Path, paragraphs: list[str]) -> str:
        write_markdown(path, paragraphs)
        uri, text = path.as_uri(), f"{path.read_text('utf-8')}\n\n{LAST_WORD}\n"
        self.lines[uri], self.versions[uri] = text.split("\n"), 1
        self._published[uri] = asyncio.Queue()
        item = types.TextDocumentItem(uri, "markdown", 1, text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    async def seconds_to_check(self, uri: str) -> float:
        start = time.perf_counter()
        while True:
            published = await self._published[uri].get()
            messages = [diagnostic.message for diagnostic in published.diagnostics]
            if messages and messages[0].startswith("Not checked"):
                raise SystemExit(messages[0])
            if published.version == self.versions[uri] and LAST_WORD in "".join(messages[-1:]):
                return time.perf_counter() - start

    async def keystrokes(self, uri: str, count: int) -> str:
        """Each makes a sentence that the model has not read."""
        full = [n for n, line in enumerate(self.lines[uri]) if len(line) == 38]
        times = []
        for line in random.Random(self.versions[uri]).choices(full, k=count):
            self.versions[uri] += 1
            at = types.Position(line, 0)
            self.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(self.versions[uri], uri),
                    [types.TextDocumentContentChangePartial(types.Range(at, at), "很")],
                )
            )
            times.append(await self.seconds_to_check(uri))
        return f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"


async def measure(arguments: argparse.Namespace, folder: Path) -> None:
    paragraphs = (line for line in read_lines(arguments.text) if len(line) > 20)
    first, small, large = (take(paragraphs, n) for n in (1, SMALL, arguments.large))
    (folder / "zhengzi.toml").write_text(f'replace = {{ {LAST_WORD} = "END" }}')
    threads = ["--threads", str(arguments.threads)] if arguments.threads else []
    editor, start = Editor(), time.perf_counter()
    await editor.start_io(sys.executable, "-m", "zhengzi", "lsp", *threads)
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.initialized(types.InitializedParams())
    print(f"Start and initialise: {time.perf_counter() - start:.2f} s")
    seconds = await editor.seconds_to_check(editor.open(folder / "first.md", first))
    print(f"Open a paragraph, and load the model: {seconds:.2f} s")

    print(f"(A keystroke includes a pause of {PAUSE_SECONDS} s.)")
    one = editor.open(folder / "small.md", small)
    print(f"Open {sum(map(len, small)):,} characters: {await editor.seconds_to_check(one):.2f} s")
    print(f"  a keystroke: {await editor.keystrokes(one, arguments.keystrokes)}")
    two = editor.open(folder / "large.md", large)
    opening = asyncio.create_task(editor.seconds_to_check(two))
    print(f"  a keystroke while the large file is being opened: {await editor.keystrokes(one, 3)}")
    print(f"Open {sum(map(len, large)):,} characters: {await opening:.2f} s")
    print(f"  a keystroke: {await editor.keystrokes(two, arguments.keystrokes)}")

    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--large", type=int, default=MARKDOWN_CHARACTERS, help="in characters")
    parser.add_argument("--keystrokes", type=int, default=20)
    parser.add_argument("--threads", type=int)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
