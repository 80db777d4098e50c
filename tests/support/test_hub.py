import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def empty_mirror():
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.asked[self.path] = self.headers["User-Agent"]
            self.send_error(404)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("program", "file"),
    [
        ("import deadpan; deadpan.load('accurate').predict(['Oh great.'])", "model.safetensors"),
        ("from deadpan.training.network.pretrained import load_config; load_config('a/b')", "config.json"),
    ],
)
def test_a_mirror_is_reached_with_no_telemetry_under_a_timeout_of_decades(
    program, file, empty_mirror, tmp_path
):
    settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{empty_mirror.server_port}",
        "HF_HUB_ETAG_TIMEOUT": "1500000000",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "DEADPAN_CACHE": str(tmp_path / "cache"),
        "no_proxy": "127.0.0.1",
    }
    ended = subprocess.run([sys.executable, "-c", program], env=os.environ | settings, capture_output=True)
    assert any(path.endswith(file) for path in empty_mirror.asked), ended.stderr.decode()
    # The hub's client names torch only as telemetry; transformers always does, and says which.
    assert all("telemetry/off" in agent or "torch" not in agent for agent in empty_mirror.asked.values())
