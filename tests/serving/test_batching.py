import contextlib
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from tests.serving.waiting import until
from zhengzi import Corrector
from zhengzi.serving.batching import Batcher, Ticket

LONG = "".join(f"第{n}天，我们们因该在四十分钟后去图书借书。" for n in range(1000))


@pytest.fixture
def batcher(model):
    with contextlib.closing(Batcher(model)) as batcher:
        yield batcher


@pytest.fixture
def held(model, batcher):
    """Starts work that waits for the model's gate, and gives its future and its ticket."""
    model.gate.clear()
    with ThreadPoolExecutor(8) as pool:

        def start(text, **options):
            ticket, waiting = Ticket(batcher), len(batcher._jobs)
            corrector = Corrector(model, **options)
            corrector.scorer = ticket
            future = pool.submit(corrector.correct, text)
            until(lambda: len(batcher._jobs) > waiting and model.is_reading.is_set())
            return future, ticket

        yield start
        model.gate.set()


def test_waiting_requests_share_a_call_and_keep_their_own_options(model, held):
    text = "我因该等四十分钟"
    options = [{}, {"protect": ["因该"]}, {"profile": "asr"}, {"threshold": 1.0}, {}]
    futures = [held(text, **chosen)[0] for chosen in options]
    model.gate.set()
    results = [future.result() for future in futures]
    assert [(p, len(texts)) for p, texts in model.calls] == [
        ("typing", 1),
        ("typing", 3),
        ("asr", 1),
    ]
    assert results == [Corrector(model, **chosen).correct(text) for chosen in options]
    assert len({result.text for result in results}) == 3


def test_a_short_request_is_read_in_the_next_round_beside_a_long_one(model, held):
    long, short = held(LONG)[0], held("今天天汽很好")[0]
    model.gate.set()
    assert short.result().text == "今天天气很好"
    assert len(model.calls[0][1]) < 20 and "今天天汽很好" in model.calls[1][1]
    assert long.result() == Corrector(model).correct(LONG)


def test_an_abandoned_request_gets_no_more_turns(model, held):
    future, ticket = held(LONG)
    ticket.abandoned.set()
    model.gate.set()
    assert isinstance(future.exception(), CancelledError) and len(model.calls) == 1


def test_a_failure_stays_with_the_request_that_caused_it(model, held):
    _, bad, good = (held(text)[0] for text in ("你好", "系统崩溃", "因该去"))
    model.gate.set()
    assert isinstance(bad.exception(), RuntimeError) and good.result().text == "应该去"


def test_a_closed_batcher_refuses_work(batcher):
    batcher.close()
    with pytest.raises(CancelledError):
        Ticket(batcher).score(["你好"], "typing")
