"""`zhengzi serve` under load: errors, throughput against the library's, memory and fairness.

    python benchmarks/serving.py data/pairs/cscd-ns/test.tsv

The clients run on the server's machine, and each sends one sentence at a time without a pause.
Every fourth has a word list of its own. Memory and CPU time come from the server's metrics, which
have them on Linux.
"""

import argparse
import contextlib
import http.client
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from zhengzi import Corrector

MEMORY_SAMPLES = 6


class Answer(NamedTuple):
    source: str
    text: str | None  # None after an error
    seconds: float


class Client:
    def __init__(self, address: str) -> None:
        self.connection = http.client.HTTPConnection(address, timeout=600)

    def send(self, **body: object) -> None:
        headers = {"content-type": "application/json"}
        self.connection.request("POST", "/v1/correct", json.dumps(body).encode(), headers)

    def correct(self, text: str, **options: object) -> Answer:
        started = time.perf_counter()
        try:
            self.send(text=text, **options)
            corrected = json.load(self.connection.getresponse()).get("text")
        except (OSError, http.client.HTTPException):
            self.connection.close()
            corrected = None
        return Answer(text, corrected, time.perf_counter() - started)

    def metric(self, name: str) -> float:
        self.connection.request("GET", "/metrics")
        text = self.connection.getresponse().read().decode()
        return float(re.search(f"^{name} (.*)", text, re.MULTILINE)[1])


@contextlib.contextmanager
def serving(model: str, threads: int | None) -> Iterator[str]:
    command = [sys.executable, "-m", "zhengzi", "serve", "--port", "0", "--model", model]
    command += ["--threads", str(threads)] if threads else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip().rpartition("/")[2]
        finally:
            server.terminate()


def latency(answers: list[Answer]) -> str:
    cuts = statistics.quantiles([1000 * a.seconds for a in answers], n=20, method="inclusive")
    return f"{cuts[9]:,.0f}, {cuts[18]:,.0f}"


def load(address: str, texts: list[str], clients: int, seconds: float) -> tuple[list[Answer], str]:
    """Every answer, and the server's memory at even intervals."""
    deadline, supply, watcher = time.monotonic() + seconds, itertools.cycle(texts), Client(address)

    def keep_asking(number: int) -> list[Answer]:
        client, answers = Client(address), []
        while time.monotonic() < deadline:
            options = {"protect": [f"第{number}号名单"]} if number % 4 == 0 else {}
            answers.append(client.correct(next(supply), **options))
        return answers

    with ThreadPoolExecutor(clients) as pool:
        asking, memory = pool.map(keep_asking, range(clients)), []
        for _ in range(MEMORY_SAMPLES):
            time.sleep(seconds / MEMORY_SAMPLES)
            memory.append(f"{watcher.metric('process_resident_memory_bytes') / 2**20:.0f}")
        return [answer for answers in asking for answer in answers], ", ".join(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", type=Path, help="a file with a sentence in its first column")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--rows", type=int, default=1024, help="sentences in the library's batch")
    parser.add_argument("--singles", type=int, default=100, help="requests for each latency")
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    everything = [line.partition("\t")[0] for line in given.pairs.read_text("utf-8").splitlines()]
    texts = everything[:: max(len(everything) // given.rows, 1)][: given.rows]
    singles = texts[: given.singles]

    corrector = Corrector(given.model, threads=given.threads)
    corrector.correct_batch(texts[:8])
    started, spent = time.perf_counter(), time.process_time()
    expected = {result.source: result.text for result in corrector.correct_batch(texts)}
    size = sum(map(len, texts))
    library, library_cpu = (
        size / (time.perf_counter() - started),
        size / (time.process_time() - spent),
    )

    with serving(given.model, given.threads) as address:
        client = Client(address)
        client.correct(texts[-1])
        alone = [client.correct(text) for text in singles]

        counters = (
            "process_cpu_seconds_total",
            *(f"zhengzi_batch_passages_{x}" for x in ("sum", "count")),
        )
        before, started = list(map(client.metric, counters)), time.perf_counter()
        loaded, memory = load(address, texts, given.clients, given.seconds)
        wall, client = time.perf_counter() - started, Client(address)
        cpu, passages, calls = (client.metric(c) - x for c, x in zip(counters, before, strict=True))
        served = sum(len(answer.source) for answer in loaded if answer.text is not None)

        document, long = "\n".join(everything)[:500_000], Client(address)
        long.send(text=document)
        while client.metric(counters[2]) == before[2] + calls:
            time.sleep(0.05)
        beside = [client.correct(text) for text in singles]
        was_running = client.metric("zhengzi_queued_requests") > 0
        long.connection.close()

    answers = [*alone, *loaded, *beside]
    figures = {
        f"Requests from {given.clients} clients in {wall:.0f} s": f"{len(loaded):,}",
        "Errors": sum(answer.text is None for answer in answers),
        "Answers unlike the library's": sum(
            a.text not in (None, expected[a.source]) for a in answers
        ),
        "Library's batch, characters/s": f"{library:,.0f}",
        "Server, characters/s": f"{served / wall:,.0f} ({served / wall / library:.0%})",
        "Share by the server's CPU time": f"{served / cpu / library_cpu:.0%}",
        "Passages in a call of the model": f"{passages / calls:.0f}",
        "Memory over the run, MB": memory,
        "Median and 95th percentile under load, ms": latency(loaded),
        "One request alone, ms": latency(alone),
        f"Beside a text of {len(document):,} characters, ms": latency(beside)
        + ("" if was_running else " (the text finished first)"),
    }
    print("| | |\n| --- | --- |", *(f"| {k} | {v} |" for k, v in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
