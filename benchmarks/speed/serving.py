"""`zhengzi serve` under load: errors, throughput against the library's, memory and fairness.

The clients run on the server's machine, and each sends one sentence at a time without a pause.
Every fourth has a word list of its own. Memory and CPU time come from the server's metrics.
"""

import contextlib
import http.client
import itertools
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from benchmarks.speed.bench import Bench, size, spread
from benchmarks.speed.commands import LARGE
from benchmarks.speed.processes import peak_megabytes, zhengzi
from benchmarks.tables import print_table
from zhengzi import Corrector

CLIENTS, SECONDS, INSTANT_SECONDS, MEMORY_SAMPLES = 64, 60, 4, 6
ROWS, SINGLES, LONG_TEXT = 384, 30, 500_000
CPU, PASSAGES = "process_cpu_seconds_total", "zhengzi_batch_passages_sum"
CALLS = "zhengzi_batch_passages_count"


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


def run(bench: Bench) -> None:
    texts = spread([source for source, _ in bench.rows("CSCD-NS test")], bench.scaled(ROWS, 8))
    print_table(
        "One sentence of CSCD-NS a request. A latency is the median, then the 95th percentile.",
        ["", "Measured"],
        itertools.chain(with_model(bench, texts), without_model(bench, texts)),
    )


def with_model(bench: Bench, texts: list[str]) -> Iterator[tuple[str, object]]:
    corrector = Corrector(bench.model)
    corrector.correct(texts[0])
    started, spent = time.perf_counter(), time.process_time()
    expected = {result.source: result.text for result in corrector.correct_batch(texts)}
    library = size(texts) / (time.perf_counter() - started)
    library_cpu = size(texts) / (time.process_time() - spent)
    singles = texts[: bench.scaled(SINGLES, 2)]

    with serving(bench) as (address, _):
        client = Client(address)
        client.correct(texts[-1])
        alone = [client.correct(text) for text in singles]
        yield "One request alone, ms", latency(alone)

        before = {name: client.metric(name) for name in (CPU, PASSAGES, CALLS)}
        started = time.perf_counter()
        loaded, memory = load(address, texts, bench.scaled(CLIENTS, 4), bench.scaled(SECONDS))
        wall, client = time.perf_counter() - started, Client(address)
        cpu, passages, calls = (client.metric(name) - count for name, count in before.items())
        served = size(answer.source for answer in loaded if answer.text is not None)
        yield (
            f"Requests from {bench.scaled(CLIENTS, 4)} clients in {wall:.0f} s",
            f"{len(loaded):,}",
        )
        yield "Under that load, ms", latency(loaded)
        yield "The library's batch, characters a second", f"{library:,.0f}"
        yield "The server, characters a second", f"{served / wall:,.0f}"
        yield "Of the library", f"{served / wall / library:.0%}"
        yield "Of the library, by CPU time", f"{served / cpu / library_cpu:.0%}"
        yield "Passages in a call of the model", f"{passages / calls:.0f}"
        yield "Memory over the run, MB", memory

        document, long = "".join(bench.sentences(LONG_TEXT, 50_000)), Client(address)
        long.send(text=document)
        while client.metric(CALLS) == before[CALLS] + calls:
            time.sleep(0.05)
        beside = [client.correct(text) for text in singles]
        remark = "" if client.metric("zhengzi_queued_requests") else " (the text finished first)"
        long.connection.close()
        yield f"Beside a text of {len(document):,} characters, ms", latency(beside) + remark

    answers = [*alone, *loaded, *beside]
    yield "Errors", sum(answer.text is None for answer in answers)
    unlike = sum(answer.text not in (None, expected[answer.source]) for answer in answers)
    yield "Answers unlike the library's", unlike


def without_model(bench: Bench, texts: list[str]) -> Iterator[tuple[str, object]]:
    with serving(bench, instant=True) as (address, process):
        client = Client(address)
        client.correct(texts[0])
        before = client.metric(CPU)
        answers, _ = load(address, texts, bench.scaled(CLIENTS, 4), bench.scaled(INSTANT_SECONDS))
        each = (client.metric(CPU) - before) / len(answers)
        yield "No model: the server's CPU time for a request", f"{1000 * each:.2f} ms"
        for characters in LARGE:
            answers.append(answer := client.correct("".join(bench.sentences(characters))))
            cell = f"{answer.seconds:.2f} s, {peak_megabytes(process):.0f} MB"
            yield f"No model: one text of {len(answer.source):,} characters", cell
        yield "No model: errors", sum(answer.text is None for answer in answers)


@contextlib.contextmanager
def serving(bench: Bench, instant: bool = False) -> Iterator[tuple[str, int]]:
    """The server's address, and its process."""
    most = bench.scaled(max(LARGE), max(LARGE))
    line = zhengzi(bench, "serve", "--port", 0, "--max-characters", most, instant=instant)
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (address := server.stdout.readline().strip().rpartition("/")[2]):
                raise RuntimeError("the server did not start")
            yield address, server.pid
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
