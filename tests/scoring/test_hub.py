import hashlib
import http.server
import os
import subprocess
import sys
import threading

import pytest

from zhengzi import ModelError
from zhengzi.scoring.hub import BACKBONE_FILES, BackboneSource

CONTENT = b"stand-in"
SOURCE = BackboneSource("someone/bert", "a" * 40, hashlib.sha256(CONTENT).hexdigest())


class Mirror(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", SOURCE.revision)
        self.send_header("ETag", SOURCE.sha256)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.status, server.requests = 200, 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch_from(mirror, home):
    """In a new process, since the hub's client reads its settings when it is imported."""
    program = f"from zhengzi.scoring.hub import *; print({SOURCE!r}.fetch())"
    settings = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "ZHENGZI_"))}
    settings |= {"HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}", "HF_HOME": str(home)}
    return subprocess.run(
        [sys.executable, "-c", program], env=settings, capture_output=True, text=True
    )


def test_a_mirror_is_asked_only_once(mirror, tmp_path):
    first, asked = fetch_from(mirror, tmp_path), mirror.requests
    assert first.stdout.startswith(str(tmp_path)), first.stderr
    assert fetch_from(mirror, tmp_path).stdout == first.stdout
    assert mirror.requests == asked > 0


def test_a_failed_download_says_what_to_do(mirror, tmp_path):
    mirror.status = 403
    last_line = fetch_from(mirror, tmp_path).stderr.splitlines()[-1]
    assert "could not download someone/bert from http://127.0.0.1" in last_line
    assert "HF_ENDPOINT" in last_line and "ZHENGZI_BACKBONE" in last_line


def test_a_local_folder_must_hold_the_right_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("ZHENGZI_BACKBONE", str(tmp_path))
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        SOURCE.fetch()
    for name in BACKBONE_FILES:
        (tmp_path / name).write_bytes(CONTENT)
    assert SOURCE.fetch() == tmp_path
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    with pytest.raises(ModelError, match="is damaged or is not someone/bert"):
        SOURCE.fetch()
