import pytest

from tests.batch.stand_ins import load
from zhengzi.batch.run import correct_corpus


@pytest.fixture
def run(tmp_path):
    """Correct `data`, saved as `name`, and give the output's path and the summary."""

    def run(data, name="in.jsonl", out=None, **options):
        source, target = tmp_path / name, tmp_path / (out or f"out-{name}")
        source.write_bytes(data.encode() if isinstance(data, str) else data)
        return target, correct_corpus(source, target, load, force=True, **options)

    return run


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr("zhengzi.batch.chunks.CHUNK_CHARACTERS", 100)
