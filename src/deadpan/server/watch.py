"""What happens around every answer: its headers, its metrics, and the log of a failure."""

import traceback
from time import perf_counter

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deadpan.server.metrics import Metrics
from deadpan.server.refusals import Refusal
from deadpan.support.messages import say

HEADERS = [
    # The browser itself then keeps the page from loading from, or sending to, anywhere else.
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Watch:
    def __init__(self, app: ASGIApp, metrics: Metrics, routes: set[str]) -> None:
        self._app, self._metrics, self._routes = app, metrics, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), 0
        # Any other path is a caller's own text, and would add a series for good.
        route = scope["path"] if scope["path"] in self._routes else "other"

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *HEADERS]
                self._metrics.requests.labels(route, status).inc()
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        except Exception as error:
            # Without the error's message, which may quote a text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            say(f"{route} failed with {type(error).__name__}:\n{frames}")
            if not status:
                failure = Refusal(500, "The server failed; its log says where.")
                await failure.response()(scope, receive, send_with_headers)
        self._metrics.seconds.labels(route).observe(perf_counter() - started)
