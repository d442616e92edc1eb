import pytest

from zhengzi import Corrector
from zhengzi.checking.findings import find
from zhengzi.checking.fixing import changes_for
from zhengzi.documents import format_of


@pytest.fixture
def texts():
    def texts(name, content, columns=()):
        return [run.text for run in format_of(name)(name, content, columns).runs()]

    return texts


@pytest.fixture
def findings(scorer):
    def findings(name, content, columns=(), **lists):
        document = format_of(name)(name, content, columns)
        return list(find(document, Corrector(scorer, **lists).correct_batch))

    return findings


@pytest.fixture
def fixed(findings):
    """The file after a fix: text for text, and bytes for bytes."""

    def fixed(name, content, columns=(), **lists):
        document = format_of(name)(name, content, columns)
        data = document.render(changes_for(document, findings(name, content, columns, **lists)))
        return data.decode() if isinstance(content, str) else data

    return fixed
