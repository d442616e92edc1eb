"""Both servers as processes, with their official clients. A word list does the correcting."""

import asyncio
import subprocess
import sys

import openai
import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from tests.llm.servers import Upstream
from zhengzi.cli import app
from zhengzi.listening import listen

# The command, with a model that proposes nothing in place of one that must be downloaded.
COMMAND = """
import types, zhengzi.cli, zhengzi.corrector
zhengzi.corrector.load_scorer = lambda *_: types.SimpleNamespace(
    threshold=0.5, fingerprint="", score=lambda passages, profile: [[] for _ in passages]
)
zhengzi.cli.main()
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.tsv").write_text("按装\t安装\n", "utf-8")
    return ["--replace", str(tmp_path / "rules.tsv")]


def test_the_proxy_listens_on_loopback_and_prints_only_its_address(rules):
    with Upstream().serving() as upstream:
        arguments = ["proxy", "--upstream", upstream.url, "--port", "0", "--mode", "dual", *rules]
        with subprocess.Popen(
            [sys.executable, "-c", COMMAND, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                url = process.stdout.readline().split()[-1]
                assert url.startswith("http://127.0.0.1:")
                with openai.OpenAI(base_url=url, api_key="sk-secret") as client:
                    messages = [{"role": "user", "content": "怎么按装软件"}]
                    client.chat.completions.create(model="m", messages=messages)
            finally:
                process.terminate()
            assert process.stdout.read() == ""
    sent = upstream.chats[0]["messages"][0]["content"]
    assert sent.startswith("怎么按装软件") and sent.endswith("怎么安装软件")


def test_a_busy_port_is_named():
    with listen("127.0.0.1", 0) as busy:
        port = str(busy.getsockname()[1])
        arguments = ["proxy", "--upstream", f"http://127.0.0.1:{port}", "--port", port]
        assert f"port {port}" in str(CliRunner().invoke(app, arguments).exception)


def test_mcp_serves_both_tools_over_standard_streams(rules):
    async def session():
        command = StdioServerParameters(command=sys.executable, args=["-c", COMMAND, "mcp", *rules])
        async with Client(command) as client:
            listed = await client.list_tools()
            return listed.tools, await client.call_tool("correct_text", {"text": "怎么按装软件"})

    tools, result = asyncio.run(session())
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {
        "correct_text",
        "check_text",
    }
    assert result.structured_content["text"] == "怎么安装软件"
