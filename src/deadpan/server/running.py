"""Listening on an address until told to stop."""

import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from deadpan.detector import Detector
from deadpan.server.access import KEY_VARIABLE, is_loopback, read_key
from deadpan.server.app import create_app
from deadpan.server.limits import Limits
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say


def serve(open_model: Callable[[], Detector], *, name: str, host: str, port: int, limits: Limits) -> None:
    key = read_key()
    if key is None and not is_loopback(host):
        raise InputError(
            f"Other machines could reach {quoted([host])}, so it needs an API key; "
            f"set {KEY_VARIABLE}, or leave out --host."
        )
    with listen(host, port) as listener:
        app = create_app(open_model(), name=name, key=key, limits=limits)
        # uvicorn finishes its requests and then raises the signal again, which would look like a crash.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        say(f"Serving {name} at {url_of(listener)}{' with an API key' * bool(key)}; press Ctrl-C to stop.")
        http_server(app).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Can't listen on {quoted([host])}, port {port} ({cause}); give another --port or --host."
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, an answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_server(app: FastAPI) -> uvicorn.Server:
    # No access log, since a caller may put a text in an address.
    return uvicorn.Server(
        uvicorn.Config(
            app, log_level="warning", access_log=False, server_header=False, proxy_headers=False, ws="none"
        )
    )
