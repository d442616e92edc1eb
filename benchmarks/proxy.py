"""Check the proxy against a real model server, with the official client.

transformers serve HuggingFaceTB/SmolLM2-135M-Instruct &
python -m benchmarks.proxy http://localhost:8000/v1 HuggingFaceTB/SmolLM2-135M-Instruct
"""

import argparse

import openai

from benchmarks.speed.proxy import ask, clients
from zhengzi import Corrector
from zhengzi.llm import Preprocessor

TYPED, MEANT = "少先队员因该为老人让坐吗？", "少先队员应该为老人让座吗？"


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
    parser.add_argument("upstream", help="the server's base URL")
    parser.add_argument("llm", help="its model")
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    plugin = Preprocessor(Corrector(given.model, threads=given.threads))
    with clients(given.upstream, plugin) as (direct, proxied):
        check(direct, proxied, given.llm)


if __name__ == "__main__":
    main()
