"""One run on a real local cluster, in a process of its own so that Ray leaves nothing in this."""

import contextlib
import functools
import ipaddress
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.batch.stand_ins import lines, load, numbered
from zhengzi.batch.run import correct_corpus

OPTIONS = {"protect": ["天汽"]}


def run_on_ray(folder):
    import psutil

    from zhengzi.batch.cluster import OnRay

    seen = {"addresses": set(), "commands": set()}

    def look_around(done, total):
        if done and not seen["commands"]:
            for process in [me := psutil.Process(), *me.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    seen["commands"].add(" ".join(process.cmdline()[:3]))
                    for link in process.net_connections():
                        seen["addresses"] |= {end.ip for end in (link.laddr, link.raddr) if end}

    correct_corpus(
        folder / "in",
        folder / "ray",
        functools.partial(load, folder / "notes", **OPTIONS),
        edits="edits",
        runner=OnRay(workers=2),
        progress=look_around,
    )
    (folder / "seen.json").write_text(json.dumps(seen, default=list))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    import pyarrow as pa
    import pyarrow.parquet as pq

    folder = tmp_path_factory.mktemp("ray")
    (folder / "in").mkdir()
    (folder / "notes").mkdir()
    half = numbered(2000)
    (folder / "in/a.jsonl").write_text(half + lines({"text": "杀死"}, {}) + half, "utf-8")
    pq.write_table(
        pa.Table.from_pylist(list(map(json.loads, half.splitlines()))), folder / "in/b.parquet"
    )
    command = [sys.executable, "-m", "tests.batch.test_cluster", folder]
    fair = os.environ | {"RAY_worker_niceness": "0"}  # or the workers starve on a busy machine
    subprocess.run(command, cwd=Path(__file__).parents[2], env=fair, check=True, timeout=300)
    return folder


def test_a_killed_worker_loses_and_doubles_no_row(folder):
    assert (folder / "notes/killed").exists()
    records = list(map(json.loads, (folder / "ray/a.jsonl").read_bytes().splitlines()))
    assert [record.get("id") for record in records] == [*range(2000), None, *range(2000)]
    assert records[-1]["text"] == "第1999天的天汽，我的书应该在图书馆里"


def test_the_bytes_are_those_of_one_process(folder):
    def files(name):
        paths = filter(Path.is_file, (folder / name).rglob("*"))
        return {path.relative_to(folder / name): path.read_bytes() for path in paths}

    correct_corpus(folder / "in", folder / "one", functools.partial(load, **OPTIONS), edits="edits")
    assert files("ray") == files("one") and len(files("ray")) == 4


def test_each_worker_loads_the_model_once(folder):
    # A second load in one process would have failed the run.
    assert 2 <= len(list(folder.glob("notes/loaded-*"))) <= 3


def test_the_cluster_keeps_to_this_machine(folder):
    seen = json.loads((folder / "seen.json").read_text())
    addresses = [ipaddress.ip_address(text.removeprefix("::ffff:")) for text in seen["addresses"]]
    assert addresses and all(address.is_loopback for address in addresses)
    assert any("raylet" in command for command in seen["commands"])
    assert not any("dashboard.py" in command for command in seen["commands"])


if __name__ == "__main__":
    run_on_ray(Path(sys.argv[1]))
