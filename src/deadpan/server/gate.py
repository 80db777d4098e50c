"""What a request must pass before its route sees it: access, and the limits on its body."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deadpan.server.access import check_access
from deadpan.server.limits import Limits
from deadpan.server.refusals import Refusal

FILE_ROUTES = "/files"


class Gate:
    def __init__(self, app: ASGIApp, key: str | None, limits: Limits) -> None:
        self._app, self._key, self._limits = app, key, limits
        self._files = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, limits = Request(scope, receive), self._limits
        is_file = scope["path"].startswith(FILE_ROUTES)
        try:
            check_access(self._key, scope["path"], request.headers)
            with self._file_slot() if is_file else nullcontext():
                if request.method == "POST":
                    most = limits.file_body_bytes if is_file else limits.body_bytes
                    receive = _replaying(await self._read_body(request, most), receive)
                await self._app(scope, receive, send)
        except Refusal as refusal:
            await refusal.response()(scope, receive, send)

    @contextmanager
    def _file_slot(self) -> Iterator[None]:
        """A file is held in memory, so its place is taken before any of it is read."""
        if self._files >= self._limits.files_at_once:
            raise Refusal(429, "The server is busy with other files; try again when one is done.")
        self._files += 1
        try:
            yield
        finally:
            self._files -= 1

    async def _read_body(self, request: Request, most: int) -> bytes:
        _check_size(int(request.headers.get("content-length", 0)), most)
        _check_type(request.headers)
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                async for chunk in request.stream():  # a body in chunks states no length
                    body += chunk
                    _check_size(len(body), most)
        except TimeoutError:
            seconds = self._limits.body_seconds
            raise Refusal(408, f"The body took over {seconds:g} seconds; send it again.", "body") from None
        return bytes(body)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise Refusal(413, f"The body is over the limit of {most:,} bytes; send it in parts.", "body")


def _check_type(headers: Headers) -> None:
    # A browser sends this type to another site only with that site's leave, which this one never gives.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "Send JSON, with the header `Content-Type: application/json`.", "Content-Type")


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
