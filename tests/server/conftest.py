"""Real servers on loopback, each in a thread of the test's process."""

import sys
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest

import deadpan
from deadpan.server.app import create_app
from deadpan.server.limits import Limits
from deadpan.server.running import http_server, listen, url_of

sys.path.append(str(Path(__file__).parent))  # for `held` and `chromium`


@contextmanager
def serving(detector, key=None, **limits):
    server = http_server(create_app(detector, name="fast", key=key, limits=Limits(**limits)))
    with listen("127.0.0.1", 0) as listener:
        url = url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
                client.get("/health")
                client.url = url
                yield client
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture(scope="session")
def detector():
    return deadpan.load()


@pytest.fixture(scope="session")
def client(detector):
    """Of a server with the shipped model and the default limits."""
    with serving(detector) as client:
        yield client


@pytest.fixture
def start(detector):
    """Start a server of the test's own, and give its client."""
    with ExitStack() as stack:
        yield lambda model=detector, **options: stack.enter_context(serving(model, **options))


@pytest.fixture
def held(detector, start):  # after `start`, so that it lets go before the servers are stopped
    from held import Held

    model = Held(detector.manifest)
    yield model
    model.release.set()
