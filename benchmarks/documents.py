"""Measure `zhengzi fix` on a 1 MB Markdown file and a 300-page Word file against the library.

    python benchmarks/documents.py CLEAN_TEXT [--no-model]

CLEAN_TEXT has a paragraph on each line, and may be compressed with xz. Each measurement runs in a
fresh process with an empty result cache, and leaves out loading the model. The library's speed is
that of one `correct_batch` over the first SAMPLE characters of the same paragraphs. A file of a
twentieth the size shows how memory grows. With --no-model, the times are the formats' own overhead.
"""

import argparse
import concurrent.futures
import contextlib
import io
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from unittest import mock

from zhengzi import Corrector, Edit, Kind
from zhengzi.checking.checker import Checker
from zhengzi.checking.configuration import Configuration
from zhengzi.checking.fixing import Fixer
from zhengzi.datasets.corpus import read_lines

MARKDOWN_CHARACTERS = 345_000  # a megabyte in UTF-8, with its markup
WORD_CHARACTERS = 300 * 700  # a page holds about 700 at 12 points
SAMPLE = 64_000


class NoModel:
    """Finds a typo in every fifth passage, so that writing is measured too."""

    threshold, fingerprint = 0.5, "none"

    def score(self, passages: Sequence[str], profile: str) -> list[list[Edit]]:
        return [
            []
            if len(text) % 5
            else [Edit(1, 2, text[1], "字", Kind.OTHER, 0.3 + len(text) % 2 / 2)]
            for text in passages
        ]


def take(paragraphs: Iterable[str], characters: int) -> list[str]:
    taken = []
    for paragraph in paragraphs:
        taken.append(paragraph)
        if (characters := characters - len(paragraph)) <= 0:
            return taken
    raise SystemExit(f"the text is {characters:,} characters too short")


def write_markdown(path: Path, paragraphs: list[str]) -> None:
    """Wrapped at 38 characters, with emphasis or a link in every paragraph."""
    blocks = []
    for n, text in enumerate(paragraphs):
        lines = [text[at : at + 38] for at in range(0, len(text), 38)]
        marked = f"**{text[2:6]}**" if n % 2 else f"[{text[2:6]}](p{n}.md)"
        lines[0] = text[:2] + marked + lines[0][6:]
        blocks.append("\n".join(lines) + ("" if n % 20 else f"\n\n## {n}\n\n```\ncode\n```"))
    path.write_text("\n\n".join(blocks), "utf-8")


def write_word(path: Path, paragraphs: list[str]) -> None:
    """In runs of 5 to 30 characters, as editing leaves them."""
    import docx

    document, rng = docx.Document(), random.Random(0)
    for text in paragraphs:
        paragraph, size = document.add_paragraph(), rng.randint(5, 30)
        for at in range(0, len(text), size):
            paragraph.add_run(text[at : at + size]).bold = rng.random() < 0.1
    document.save(str(path))


def measure(work: Path | list[str], no_model: bool) -> tuple[float, float, float]:
    """The seconds for a file or some texts, those of a cached check, and the peak in megabytes."""
    corrector = Corrector(NoModel() if no_model else "base")
    corrector.correct("先让模型热热身。")
    start = again = time.perf_counter()
    if isinstance(work, Path):
        cache = tempfile.mkdtemp(dir=work.parent)
        with (
            mock.patch("zhengzi.corrector.load_scorer", return_value=corrector.scorer),
            mock.patch("zhengzi.checking.cache.cache_root", return_value=Path(cache)),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            checker = Checker(Configuration())
            Fixer(checker, output=work.with_stem("fixed")).fix([work])
            again = time.perf_counter()
            list(checker.check([work]))
        if checker.errors:
            raise SystemExit(checker.errors[0])
    else:
        corrector.correct_batch(work)
        again = time.perf_counter()
    return again - start, time.perf_counter() - again, peak_megabytes()


def peak_megabytes() -> float:
    # Linux carries ru_maxrss over from the parent process.
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--no-model", action="store_true")
    arguments = parser.parse_args()
    lines = (line for line in read_lines(arguments.text) if len(line) > 20)
    paragraphs = take(lines, MARKDOWN_CHARACTERS)
    spawn = multiprocessing.get_context("spawn")
    print("| Input | Characters | Seconds | A second | Of the library | Cached, s | Peak MB |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with (
        tempfile.TemporaryDirectory() as folder,
        concurrent.futures.ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        library = 0.0
        for name, characters, write in (
            ("correct_batch", SAMPLE, None),
            ("small.md", MARKDOWN_CHARACTERS // 20, write_markdown),
            ("1-megabyte.md", MARKDOWN_CHARACTERS, write_markdown),
            ("15-pages.docx", WORD_CHARACTERS // 20, write_word),
            ("300-pages.docx", WORD_CHARACTERS, write_word),
        ):
            texts, path = take(paragraphs, characters), Path(folder, name)
            if write:
                write(path, texts)
            job = pool.submit(measure, path if write else texts, arguments.no_model)
            (seconds, cached, peak), size = job.result(), sum(map(len, texts))
            library = library or size / seconds
            speed = f"{size / seconds:,.0f} | {size / seconds / library:.0%}"
            row = f"| {name} | {size:,} | {seconds:.1f} | {speed} | {cached:.2f} | {peak:.0f} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
