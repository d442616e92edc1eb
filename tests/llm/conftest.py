import pytest

from tests.llm.servers import Upstream
from zhengzi import Corrector


@pytest.fixture
def corrector(scorer):
    return Corrector(scorer)


@pytest.fixture
def upstream():
    with Upstream().serving() as server:
        yield server
