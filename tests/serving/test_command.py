"""`zhengzi serve` as a process."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
from typer.testing import CliRunner

from tests.serving.waiting import until
from zhengzi import InputError
from zhengzi.cli import app

# The command, with a model that says when it is reading and waits for a line of input.
COMMAND = """
import types, zhengzi.cli, zhengzi.corrector
def score(passages, profile):
    if passages == ["请等一下"]:
        input("reading\\n")
    return [[] for _ in passages]
zhengzi.corrector.load_scorer = lambda *_: types.SimpleNamespace(
    threshold=0.5, fingerprint="", score=score
)
zhengzi.cli.main()
"""


def is_closed(url):
    with socket.socket() as probe:
        return probe.connect_ex((url.host, url.port)) != 0


def test_it_logs_no_text_and_finishes_its_requests_when_told_to_stop():
    with subprocess.Popen(
        [sys.executable, "-c", COMMAND, "serve", "--port", "0"],
        env=os.environ | {"ZHENGZI_API_KEY": "secret"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            url = httpx2.URL(process.stdout.readline().split()[-1])
            assert url.host == "127.0.0.1"
            with httpx2.Client(base_url=url, trust_env=False, timeout=30) as client:
                assert client.get("/v2/check?text=机密").status_code == 401
                client.headers["authorization"] = "Bearer secret"
                assert client.get("/v2/check?text=机密").status_code == 200
                assert client.post("/v1/correct", json={"text": ["机密"]}).status_code == 400
                with ThreadPoolExecutor() as pool:
                    last = pool.submit(client.post, "/v1/correct", json={"text": "请等一下"})
                    assert process.stdout.readline() == "reading\n"
                    process.terminate()
                    until(lambda: is_closed(url))
                    assert process.communicate("\n", 30) == ("", None)
            assert last.result().status_code == 200 and process.returncode == 0
        finally:
            process.kill()


def test_an_empty_key_in_the_environment_does_not_leave_the_server_open():
    result = CliRunner().invoke(app, ["serve", "--port", "0"], env={"ZHENGZI_API_KEY": ""})
    assert isinstance(result.exception, InputError) and "API key" in str(result.exception)
