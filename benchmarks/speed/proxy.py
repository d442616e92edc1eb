"""The time that the proxy adds to a request, beyond the correction's own.

It is taken against a server that answers at once, with direct and proxied requests in turns.
"""

import contextlib
import time
from collections.abc import Iterator

import numpy as np
import openai

from benchmarks.speed.bench import SENTENCE, Bench
from benchmarks.speed.instant import Instant
from benchmarks.speed.processes import seconds
from benchmarks.tables import print_table
from tests.llm.servers import Upstream, running
from zhengzi import Corrector
from zhengzi.listening import server
from zhengzi.llm import Preprocessor
from zhengzi.llm.proxy import Proxy

SHORT_REQUESTS, LONG_REQUESTS, WARM_UP = 200, 10, 2
TURNS, TURN_CHARACTERS = 20, 5_000


class Timed(Preprocessor):
    seconds = 0.0

    def __call__(self, messages: list[dict]) -> list[dict]:
        started = time.perf_counter()
        corrected = super().__call__(messages)
        self.seconds = time.perf_counter() - started
        return corrected


def run(bench: Bench) -> None:
    text = "".join(bench.sentences(TURNS * TURN_CHARACTERS))
    turns = [text[at : at + TURN_CHARACTERS] for at in range(0, len(text), TURN_CHARACTERS)]
    with Upstream().serving() as upstream:
        cases = {
            "A short prompt with two typos": (bench.model, [SENTENCE], SHORT_REQUESTS),
            f"No model, {len(text):,} characters of new turns": (Instant(), turns, LONG_REQUESTS),
        }
        print_table(
            "Milliseconds: the median, then the 95th percentile.",
            ["", "A direct request", "The correction", "The proxy, beyond both"],
            (
                [name, *overhead(upstream.url, Timed(Corrector(model)), texts, bench.scaled(count))]
                for name, (model, texts, count) in cases.items()
            ),
        )


def overhead(upstream: str, plugin: Timed, texts: list[str], requests: int) -> list[str]:
    times = []
    with clients(f"{upstream}/v1", plugin) as both:
        for n in range(WARM_UP + requests):
            new = [f"第{n}题：{text}" for text in texts]  # so that none is remembered
            direct, proxied = (seconds(ask, client, "any", *new) for client in both)
            times.append([direct, plugin.seconds, proxied - plugin.seconds - direct])
    cuts = 1000 * np.percentile(times[WARM_UP:], [50, 95], axis=0)
    return [f"{median:.1f}, {slow:.1f}" for median, slow in cuts.T]


@contextlib.contextmanager
def clients(upstream: str, plugin: Preprocessor) -> Iterator[list[openai.OpenAI]]:
    """A direct client, and one that goes through the proxy."""
    with running(server(Proxy(upstream, plugin))) as url:
        yield [openai.OpenAI(base_url=base, api_key="none") for base in (upstream, f"{url}/v1")]


def ask(client: openai.OpenAI, llm: str, *texts: str, **options: object) -> object:
    messages = [{"role": "user", "content": text} for text in texts]
    return client.chat.completions.create(model=llm, messages=messages, temperature=0, **options)
