"""`zhengzi lsp` as an editor sees it: opening Markdown files, and typing.

Each time runs from sending the message to receiving the diagnostics of the whole file. A rule on
each file's last line shows when all of it has been checked.
"""

import asyncio
import contextlib
import random
import statistics
import time
from collections.abc import AsyncIterator
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.speed.bench import SENTENCE, Bench, size
from benchmarks.speed.commands import LARGE, LIBRARY, time_command
from benchmarks.speed.formats import WRAP, write_markdown
from benchmarks.speed.processes import peak_megabytes, zhengzi
from benchmarks.tables import print_table
from zhengzi.editor.files import PAUSE_SECONDS

SMALL, MODEST, KEYSTROKES = 2_000, 20_000, 10
LAST_WORD = "ENDOFFILE"

Rows = list[tuple[str, str]]


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("benchmark", "1")
        self.lines: dict[str, list[str]] = {}
        self.versions: dict[str, int] = {}
        self._published: dict[str, asyncio.Queue[types.PublishDiagnosticsParams]] = {}
        publish = self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        publish(lambda params: self._published[params.uri].put_nowait(params))

    def peak(self) -> str:
        return f"{peak_megabytes(self._server.pid):.0f} MB"

    def open(self, path: Path, sentences: list[str]) -> str:
        write_markdown(path, sentences)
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
                raise RuntimeError(messages[0])
            if published.version == self.versions[uri] and LAST_WORD in "".join(messages[-1:]):
                return time.perf_counter() - start

    async def keystrokes(self, uri: str, count: int) -> str:
        """Each makes a sentence that the model has not read."""
        full = [n for n, line in enumerate(self.lines[uri]) if len(line) == WRAP]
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


def run(bench: Bench) -> None:
    (bench.folder / "zhengzi.toml").write_text(f'replace = {{ {LAST_WORD} = "END" }}')
    print_table(
        f"Markdown files. A keystroke includes the server's pause of {PAUSE_SECONDS} s.",
        ["", "Measured"],
        (row for part in (with_model, without_model) for row in asyncio.run(part(bench))),
    )


async def with_model(bench: Bench) -> Rows:
    # The server remembers sentences, so the files share none.
    small, both = bench.sentences(SMALL, 300), bench.sentences(SMALL + MODEST, 900)
    modest, keystrokes = both[len(small) :], bench.scaled(KEYSTROKES)
    library, started = time_command(bench, LIBRARY, modest, instant=False), time.perf_counter()
    async with editing(bench) as editor:
        rows = [("Start, and check one sentence", f"{time.perf_counter() - started:.2f} s")]
        one = editor.open(bench.folder / "small.md", small)
        rows += [
            (f"Open {size(small):,} characters", f"{await editor.seconds_to_check(one):.2f} s"),
            ("A keystroke there", await editor.keystrokes(one, keystrokes)),
        ]
        two = editor.open(bench.folder / "modest.md", modest)
        opening = asyncio.create_task(editor.seconds_to_check(two))
        rows.append(("A keystroke while the next file opens", await editor.keystrokes(one, 2)))
        taken = await opening
        share = f"{library.seconds / taken:.0%} of the library's speed"
        return [
            *rows,
            (f"Open {size(modest):,} characters", f"{taken:.2f} s, {share}"),
            ("A keystroke there", await editor.keystrokes(two, keystrokes)),
            ("Peak memory", editor.peak()),
        ]


async def without_model(bench: Bench) -> Rows:
    rows = []
    for characters in LARGE:
        sentences = bench.sentences(characters, 300)
        async with editing(bench, instant=True) as editor:
            uri = editor.open(bench.folder / "large.md", sentences)
            taken = await editor.seconds_to_check(uri)
            typing = await editor.keystrokes(uri, bench.scaled(KEYSTROKES / 2))
            rows += [
                (
                    f"No model: open {size(sentences):,} characters",
                    f"{taken:.2f} s, {editor.peak()}",
                ),
                ("No model: a keystroke there", typing),
            ]
    return rows


@contextlib.asynccontextmanager
async def editing(bench: Bench, instant: bool = False) -> AsyncIterator[Editor]:
    """An editor whose server has loaded its scorer."""
    editor = Editor()
    await editor.start_io(*zhengzi(bench, "lsp", instant=instant))
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.initialized(types.InitializedParams())
    await editor.seconds_to_check(editor.open(bench.folder / "first.md", [SENTENCE]))
    yield editor
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()
