"""The quick cases of `benchmarks/stress.py`. Each raises if its outcome is wrong."""

import sys

import pytest

stress = pytest.importorskip("benchmarks.stress")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


@pytest.mark.parametrize(
    "case", ["a_full_disk_under_fix", "a_full_disk_on_a_first_run", "too_little_memory"]
)
def test_a_failure_is_clear_and_loses_nothing(case, monkeypatch):
    for name, value in stress.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    assert stress.afresh(getattr(stress, case)).errors.startswith("zhengzi: ")
