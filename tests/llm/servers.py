"""Servers on loopback for the tests and the proxy's benchmark, each in a thread."""

import asyncio
import contextlib
import json
import threading
import time

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from zhengzi.listening import listen

METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"]


@contextlib.contextmanager
def running(server):
    """The address of a uvicorn server while it runs."""
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def completion(text):
    message = {"role": "assistant", "content": text}
    return JSONResponse({"id": "1", "choices": [{"index": 0, "message": message}]})


class Upstream:
    """Keeps each request with its body, and replies with `answer(request, body)`."""

    def __init__(self):
        self.requests = []
        self.answer = lambda request, body: completion("好")

    async def _handle(self, request):
        self.requests.append((request, body := await request.body()))
        answer = self.answer(request, body)
        return await answer if asyncio.iscoroutine(answer) else answer

    @property
    def chats(self):
        return [json.loads(body) for _, body in self.requests]

    @contextlib.contextmanager
    def serving(self):
        app = Starlette(routes=[Route("/{path:path}", self._handle, methods=METHODS)])
        with running(uvicorn.Server(uvicorn.Config(app, log_level="critical"))) as self.url:
            yield self
