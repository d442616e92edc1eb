"""The time that the proxy adds beyond the correction's own, and a check against a real server.

    python -m benchmarks.proxy
    transformers serve HuggingFaceTB/SmolLM2-135M-Instruct &
    python -m benchmarks.proxy --upstream http://localhost:8000/v1 --llm HuggingFaceTB/SmolLM2-135M-Instruct

The time is taken against a server that answers at once, with direct and proxied requests in turns.
"""  # noqa: E501

import argparse
import time

import numpy as np
import openai

from tests.llm.servers import Upstream, running
from zhengzi import Corrector
from zhengzi.listening import server
from zhengzi.llm import Preprocessor
from zhengzi.llm.proxy import Proxy

TYPED, MEANT = "少先队员因该为老人让坐吗？", "少先队员应该为老人让座吗？"


def clocks() -> np.ndarray:
    """Elapsed time, and this process's CPU time, which other load on the machine hardly moves."""
    return np.array([time.perf_counter(), time.process_time()])


class Timed(Preprocessor):
    seconds = np.zeros(2)

    def __call__(self, messages: list[dict]) -> list[dict]:
        start = clocks()
        corrected = super().__call__(messages)
        self.seconds = clocks() - start
        return corrected


def ask(client: openai.OpenAI, llm: str, text: str, **options: object) -> object:
    messages = [{"role": "user", "content": text}]
    return client.chat.completions.create(model=llm, messages=messages, temperature=0, **options)


def overhead(direct: openai.OpenAI, proxied: openai.OpenAI, plugin: Timed, requests: int) -> None:
    rows = []
    for n in range(requests + 10):
        times = []
        for client in direct, proxied:
            start = clocks()
            ask(client, "any", f"第{n}题：{TYPED}")  # a new text, so that none is remembered
            times.append(clocks() - start)
        rows.append([times[0], plugin.seconds, times[1] - plugin.seconds - times[0]])
    print("| Milliseconds | Median | 95th percentile | Median CPU time |\n" + "| --- " * 4 + "|")
    names = "A direct request", "The correction", "The proxy, beyond both"
    for name, (wall, cpu) in zip(names, 1000 * np.array(rows[10:]).transpose(1, 2, 0), strict=True):
        figures = *np.percentile(wall, [50, 95]), np.median(cpu)
        print(f"| {name}", *(f"{x:.1f}" for x in figures), sep=" | ", end=" |\n")


def check(direct: openai.OpenAI, proxied: openai.OpenAI, llm: str) -> None:
    """With greedy decoding, a typo through the proxy gets the reply to the clean text."""

    def reply(client: openai.OpenAI, text: str) -> str:
        return ask(client, llm, text, max_tokens=24).choices[0].message.content

    def stream(client: openai.OpenAI, text: str) -> list[str]:
        chunks = ask(client, llm, text, max_tokens=24, stream=True)
        return [chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices]

    def refusal(client: openai.OpenAI) -> tuple[int, str] | None:
        try:
            client.get("/no-such-route", cast_to=object)
        except openai.APIStatusError as error:
            return error.status_code, error.response.text
        return None

    wanted = reply(direct, MEANT)
    pieces = stream(proxied, TYPED)
    checks = {
        "the typos change the direct reply": reply(direct, TYPED) != wanted,
        "the proxied reply is the clean text's": reply(proxied, TYPED) == wanted,
        f"so is each of {len(pieces)} streamed chunks": pieces == stream(direct, MEANT),
        "an error passes through": refusal(proxied) == refusal(direct) is not None,
    }
    for claim, holds in checks.items():
        print("yes" if holds else "NO ", claim)
    raise SystemExit(not all(checks.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upstream", help="the base URL of a real model server")
    parser.add_argument("--llm", help="its model")
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--requests", type=int, default=300)
    given = parser.parse_args()
    plugin = Timed(Corrector(given.model, threads=given.threads))
    with Upstream().serving() as instant:
        upstream = given.upstream or f"{instant.url}/v1"
        with running(server(Proxy(upstream, plugin))) as url:
            clients = [openai.OpenAI(base_url=u, api_key="none") for u in (upstream, f"{url}/v1")]
            if given.upstream:
                check(*clients, given.llm)
            else:
                overhead(*clients, plugin, given.requests)


if __name__ == "__main__":
    main()
