"""`deadpan serve`, run as a user runs it."""

import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from held import queued, wait_until

import deadpan


@pytest.fixture(autouse=True)
def _no_key(monkeypatch):
    monkeypatch.delenv("DEADPAN_API_KEY", raising=False)


def test_it_takes_its_options_finishes_its_requests_on_sigterm_and_logs_no_text(monkeypatch):
    key, texts = "a-key-for-this-test", [f"A private remark, number {n}" for n in range(1500)]
    monkeypatch.setenv("DEADPAN_API_KEY", key)
    options = ["--port", "0", "--threshold", "0", "--base-rate", "0.05", "--max-texts", "1500"]
    command = [sys.executable, "-m", "deadpan", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            headers = {"Authorization": f"Bearer {key}"}
            with (
                httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=120) as client,
                ThreadPoolExecutor() as pool,
            ):
                assert client.get("/info", headers={"Authorization": ""}).status_code == 401
                assert client.post("/predict?text=private", json={"texts": "private"}).status_code == 422
                answer = pool.submit(client.post, "/predict", json={"texts": texts})
                wait_until(lambda: queued(client, "large") or answer.done())
                server.terminate()
                predictions = answer.result().json()["predictions"]
            assert (server.wait(60), server.stdout.read()) == (0, "")
        finally:
            server.kill()
    assert [prediction["sarcasm_predicted"] for prediction in predictions] == [True] * len(texts)
    assert predictions[-1]["sarcasm_score"] == deadpan.load(base_rate=0.05).scores(texts[-1:])[0]


@pytest.mark.parametrize(
    ("arguments", "key", "remedy"),
    [
        (["--host", "0.0.0.0"], "", "set DEADPAN_API_KEY"),
        (["--host", ""], " ", "set DEADPAN_API_KEY"),
        ([], "short", "16 or more"),
        (["--port", "0", "--model", "nothing"], "", "not a model"),
    ],
)
def test_a_mistake_gets_one_sentence(deadpan_cli, monkeypatch, arguments, key, remedy):
    monkeypatch.setenv("DEADPAN_API_KEY", key)
    # With no model to load, even a broken guard would serve nothing.
    status, output, messages = deadpan_cli("serve", "--model", "nothing", *arguments)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert remedy in messages


def test_a_taken_port_gets_one_sentence(deadpan_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, messages = deadpan_cli("serve", "--port", taken.getsockname()[1])
    assert (status, messages.count("\n")) == (2, 1)
    assert "another --port" in messages


def test_without_the_extra_it_says_how_to_install_it():
    program = (
        "import sys; sys.modules.update(fastapi=None, uvicorn=None); from deadpan.cli import main; main()"
    )
    refused = subprocess.run([sys.executable, "-c", program, "serve"], capture_output=True, text=True)
    assert refused.returncode == 2
    assert 'pip install ".[serve]"' in refused.stderr
