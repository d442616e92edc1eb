import dataclasses
import functools
import hashlib
import http.server
import re
import shutil
import subprocess
import threading

import pytest

from zhengzi.datasets.catalogue import PublicFile, PublicSet, public_sets
from zhengzi.errors import InputError

NATIVE, UNIFIED = "1\t天汽很好\t天气很好\n".encode(), "天汽很好\t天气很好\n"
FILE = PublicFile("data/law.test", len(NATIVE), hashlib.sha256(NATIVE).hexdigest())
SET = PublicSet("owner/name", "0" * 40, "a credit", "a licence", {"test": FILE})


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "site" / SET.repository / SET.commit
    (folder / "data").mkdir(parents=True)
    (folder / FILE.path).write_bytes(NATIVE)
    return folder


@pytest.fixture
def mirror(tmp_path, copy, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_every_declared_set_is_pinned_and_credited():
    sets = public_sets()
    assert {"sighan15", "ecspell", "lemon", "nacgec", "cscd-ns", "mcsc"} <= sets.keys()
    for entry in sets.values():
        assert entry.credit and entry.licence and re.fullmatch("[0-9a-f]{40}", entry.commit)
        assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) for file in entry.files.values())


def test_a_set_comes_from_a_mirror_or_an_unpacked_copy(tmp_path, mirror, copy):
    for n, origin in enumerate([mirror, str(copy)]):
        (path,) = SET.get(tmp_path / str(n), origin)
        assert (path.name, path.read_text("utf-8")) == ("test.tsv", UNIFIED)


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_clone_gives_the_pinned_commit_whatever_is_checked_out(tmp_path, copy):
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in "init", "add .", "commit --no-gpg-sign --no-verify -m data", "rev-parse HEAD":
        commit = subprocess.check_output([*git, *command.split()], text=True).strip()
    (copy / FILE.path).write_text("changed since")
    (path,) = dataclasses.replace(SET, commit=commit).get(tmp_path / "out", str(copy))
    assert path.read_text("utf-8") == UNIFIED
    with pytest.raises(InputError, match="is not a clone of"):
        list(SET.get(tmp_path / "out", str(copy)))


def test_a_changed_or_missing_file_writes_nothing(tmp_path, mirror, copy):
    (copy / FILE.path).write_bytes(NATIVE * 2)
    with pytest.raises(InputError, match="checksum"):
        list(SET.get(tmp_path / "out", mirror))
    (copy / FILE.path).unlink()
    with pytest.raises(InputError, match=r"could not download .*404.*--from"):
        list(SET.get(tmp_path / "out", mirror))
    assert not (tmp_path / "out").exists()
