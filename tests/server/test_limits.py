"""Batching, fairness and limits. The model is held still, so nothing here depends on timing."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from held import queued, wait_until

from deadpan.scoring.scorers import CALLS_AT_ONCE


@pytest.fixture
def pool(held):
    with ThreadPoolExecutor(16) as pool:
        yield pool
        held.release.set()


def ask(client, *texts):
    return client.post("/predict", json={"texts": texts})


def scores(answer):
    return [prediction["sarcasm_score"] for prediction in answer.json()["predictions"]]


def occupy_small_workers(client, held, pool):
    waiting = []
    while len(waiting) < CALLS_AT_ONCE:
        waiting.append(pool.submit(ask, client, "hold"))
        wait_until(lambda: len(held.calls) == len(waiting))
    return waiting


def test_requests_that_wait_together_are_scored_together(start, held, pool):
    client = start(held)
    occupy_small_workers(client, held, pool)
    waiting = [pool.submit(ask, client, "x" * length) for length in range(1, 9)]
    wait_until(lambda: queued(client, "small") == CALLS_AT_ONCE + 8)
    held.release.set()
    assert [scores(answer.result()) for answer in waiting] == [[length / 1000] for length in range(1, 9)]
    assert list(map(len, held.calls[CALLS_AT_ONCE:])) == [8]


def test_a_large_request_neither_holds_up_a_small_one_nor_fills_its_queue(start, held, pool):
    client = start(held, queue=1000)
    large = pool.submit(ask, client, *["hold"] * 1000)
    wait_until(lambda: len(held.calls) == CALLS_AT_ONCE)
    assert scores(ask(client, "small")) == [0.005]
    assert ask(client, *["large"] * 100).status_code == 429
    assert not large.done()


def test_large_requests_take_turns(start, held, pool):
    client = start(held)
    first = pool.submit(ask, client, *(f"hold {'x' * (n % 100)}" for n in range(1000)))
    wait_until(lambda: len(held.calls) == CALLS_AT_ONCE)
    second = pool.submit(ask, client, *["second"] * 40)
    wait_until(lambda: queued(client, "large") == 1040)
    held.release.set()
    assert scores(first.result()) == [(5 + n % 100) / 1000 for n in range(1000)]
    assert len(scores(second.result())) == 40
    assert any("second" in call and len(set(call)) > 1 for call in held.calls)
    assert "second" not in held.calls[-1]


def test_overload_gets_429_and_then_recovers(start, held, pool):
    client = start(held, queue=10 * CALLS_AT_ONCE)
    accepted = occupy_small_workers(client, held, pool)
    refused = ask(client, "one more")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert client.get("/health").json() == {"status": "ok"}
    held.release.set()
    assert {answer.result().status_code for answer in accepted} == {200}
    assert ask(client, "one more").status_code == 200
    assert queued(client, "small") == 0


def test_a_failure_is_logged_without_its_text_and_the_server_goes_on(start, held, capfd):
    client = start(held)
    answer = ask(client, *["fail: private"] * 500)
    assert answer.status_code == 500
    assert scores(ask(client, *["fine"] * 50)) == [0.004] * 50
    log = "".join(capfd.readouterr())
    assert "/predict failed with RuntimeError" in log
    assert "private" not in log + answer.text


@pytest.mark.parametrize(("path", "field"), [("/predict", "texts"), ("/text-classification", "inputs")])
def test_too_many_texts_get_413(start, held, path, field):
    client = start(held, texts=3)
    refused = client.post(path, json={field: ["a"] * 4})
    assert (refused.status_code, refused.json()["field"], held.calls) == (413, field, [])
    assert client.post(path, json={field: ["a"] * 3}).status_code == 200


def send_headers(client, path, length):
    """Promise a body, and send none of it."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    connection.sendall(f"POST {path} HTTP/1.1\r\nExpect: 100-continue\r\n{headers}\r\n\r\n".encode())
    return connection


def test_a_large_body_gets_413_before_it_is_sent(client):
    with send_headers(client, "/predict", 1_000_001) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_large_body_of_no_stated_length_gets_413(start):
    chunks = iter([b" " * 600] * 2)
    answer = start(body_bytes=1000).post(
        "/predict", content=chunks, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 413
    assert "1,000 bytes" in answer.json()["error"]


def test_a_stalled_body_gets_408(start):
    with send_headers(start(body_seconds=0.05), "/predict", 10) as connection:
        assert b"HTTP/1.1 408 Request Timeout\r\n" in connection.makefile("rb")


def test_a_file_takes_its_place_before_it_is_read_and_frees_it_if_abandoned(start, capfd):
    client = start(files_at_once=1)
    with send_headers(client, "/files/columns", 10) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        assert client.post("/files/columns", json={}).status_code == 429
    wait_until(lambda: client.post("/files/columns", json={}).status_code == 422)
    assert capfd.readouterr().err == ""
