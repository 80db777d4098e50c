"""The server under load, and whether explanations are faithful: python benchmarks/serving.py [--help]

Everything runs on loopback, with distinct tweets. The peer is FastAPI around a transformers pipeline of
`fast`'s own encoder, on the same uvicorn. It is written in both usual ways, and the faster one counts.
The clients share the machine with the server, so they are bare sockets. Linux only, for the memory figure.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count, cycle, islice, takewhile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
import uvloop
from recording import record

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.detector.explanation import SHORT_CHARACTERS
from deadpan.server.limits import Limits

CLIENTS = 32
PEER_ROUTES = {"pipeline, def": "/threaded", "pipeline, async def": "/blocking"}


class Server(NamedTuple):
    pid: int
    port: int


class Answer(NamedTuple):
    status: int
    seconds: float


def serve_peer() -> None:
    import transformers
    from fastapi import FastAPI

    from deadpan.server.running import http_server, listen, url_of
    from deadpan.server.schemas import PredictBody

    transformers.logging.set_verbosity_error()
    classify = transformers.pipeline("text-classification", deadpan.load().manifest.encoder)
    app = FastAPI()

    @app.post("/threaded")
    def threaded(body: PredictBody) -> list[dict]:
        return classify(body.texts)

    @app.post("/blocking")
    async def blocking(body: PredictBody) -> list[dict]:
        return classify(body.texts)

    listener = listen("127.0.0.1", 0)
    print(url_of(listener), file=sys.stderr, flush=True)
    http_server(app).run([listener])


@contextmanager
def started(*arguments: str) -> Iterator[Server]:
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = filter(None, (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stderr))
            yield Server(process.pid, int(next(addresses)[1]))
        finally:
            process.kill()


async def send(server: Server, requests: Iterable[list[str]], clients: int, path="/predict") -> list[Answer]:
    """Each client keeps one connection, and sends the next request when it has its answer."""
    shared, answers = iter(requests), []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with closing(writer):
            for texts in shared:
                body = json.dumps({"texts": texts})
                headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
                began = perf_counter()
                writer.write(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
                answers.append(Answer(int(head.split()[1]), perf_counter() - began))

    await asyncio.gather(*(client() for _ in range(clients)))
    return answers


def singles(tweets: list[str]) -> Iterator[list[str]]:
    return ([tweet] for tweet in cycle(tweets))


def summed_up(answers: list[Answer]) -> dict:
    median, p99 = np.percentile([1000 * answer.seconds for answer in answers], [50, 99]).round(1).tolist()
    return {"statuses": dict(Counter(a.status for a in answers)), "median_ms": median, "p99_ms": p99}


async def for_seconds(server: Server, tweets: list[str], clients: int, seconds: float, path: str) -> dict:
    await send(server, islice(singles(tweets[::-1]), CLIENTS), clients, path)  # warm up
    began = perf_counter()
    requests = takewhile(lambda _: perf_counter() < began + seconds, singles(tweets))
    answers = await send(server, requests, clients, path)
    return {"requests_a_second": round(len(answers) / (perf_counter() - began), 1), **summed_up(answers)}


async def speed(server: Server, tweets: list[str], scale: float) -> dict:
    figures = {}
    with started(__file__, "--be-the-peer") as peer:
        routes = {"deadpan": (server, "/predict")} | {
            name: (peer, path) for name, path in PEER_ROUTES.items()
        }
        for clients, seconds in ((1, 3), (CLIENTS, 8)):
            runs = {
                name: await for_seconds(target, tweets, clients, seconds * scale, path)
                for name, (target, path) in routes.items()
            }
            ours, *theirs = (run["requests_a_second"] for run in runs.values())
            figures[f"clients: {clients}"] = runs | {"times_the_faster_peer": round(ours / max(theirs), 2)}
    return figures


def megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return round(int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) * 1024 / 1e6, 1)


async def endurance(server: Server, tweets: list[str], scale: float) -> dict:
    requests = ([f"{tweet} {number}"] for tweet, number in zip(cycle(tweets), count()))
    answers, memory = [], {}
    for _ in range(10):
        answers += await send(server, islice(requests, int(10_000 * scale)), CLIENTS)
        memory[len(answers)] = megabytes(server)
    first, *_, last = memory.values()
    return {**summed_up(answers), "megabytes": memory, "growth": round(last / first - 1, 3)}


async def overload(server: Server, tweets: list[str], scale: float) -> dict:
    """Twice what the queue holds arrives at once, while one more client goes on sending single tweets."""
    flood = [tweets[: int(Limits.texts * scale)]] * (2 * Limits.queue // Limits.texts)
    large = asyncio.create_task(send(server, flood, len(flood)))
    small = await send(server, takewhile(lambda _: not large.done(), singles(tweets)), 1)
    return {
        "accepted": summed_up([answer for answer in large.result() if answer.status == 200]),
        "refused": summed_up([answer for answer in large.result() if answer.status != 200]),
        "single tweets meanwhile": summed_up(small),
        "a large request afterwards": summed_up(await send(server, flood[:1], 1)),
        "single tweets afterwards": summed_up(await send(server, islice(singles(tweets), 100), 1)),
    }


def faithfulness(corpus: str, lengths: range, texts: int, removed: int) -> dict:
    """The mean score of flagged test texts: whole, without their top spans, and without random ones."""
    detector, chance, scores = deadpan.load(), random.Random(0), []
    rows = [row.text for row in load_corpus(corpus).splits["test"] if len(row.text) in lengths]
    flagged = (text for text in chance.sample(rows, len(rows)) if detector.predict([text])[0].sarcastic)
    explained = ((text, detector.explain(text).spans) for text in flagged)
    for text, spans in islice((pair for pair in explained if len(pair[1]) > 2 * removed), texts):
        top = sorted(spans, key=lambda span: -span.weight)[:removed]
        choices = [[], top, *(chance.sample(spans, removed) for _ in range(3))]
        whole, without_top, *without_random = detector.scores([without(text, chosen) for chosen in choices])
        scores.append([whole, without_top, np.mean(without_random)])
    means = np.nanmean(scores, axis=0).round(3).tolist()
    names = ["whole", f"without the top {removed}", f"without {removed} at random"]
    return {"texts": len(scores), **dict(zip(names, means, strict=True))}


def without(text: str, spans: list) -> str:
    for span in sorted(spans, key=lambda span: -span.start):
        text = f"{text[: span.start]} {text[span.end :]}"
    return text


def measure(only: str | None, scale: float) -> Iterator[tuple[str, dict]]:
    if only != "faithfulness":
        tweets = list(dict.fromkeys(row.text for row in load_corpus("emonet").splits["train"]))
        queue = str(int(Limits.queue * scale))
        with started("-m", "deadpan", "serve", "--port", "0", "--max-queue", queue) as server:
            for trial in (speed, endurance, overload):
                if only in (None, trial.__name__):
                    yield trial.__name__, uvloop.run(trial(server, tweets, scale))
    if only in (None, "faithfulness"):
        yield "faithfulness, words of tweets", faithfulness("isarcasmeval", range(300), int(200 * scale), 3)
        long = range(SHORT_CHARACTERS + 1, 5000)
        yield "faithfulness, passages of posts", faithfulness("sarcasm-v2", long, int(50 * scale), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["speed", "endurance", "overload", "faithfulness"])
    parser.add_argument(
        "--scale", type=float, default=1, help="such as 0.05 for a trial, which is not recorded"
    )
    parser.add_argument("--be-the-peer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.be_the_peer:
        serve_peer()
    else:
        for name, figures in measure(options.only, options.scale):
            if options.scale == 1:
                record("serving", name, figures)
            else:
                print(name, json.dumps(figures), flush=True)
