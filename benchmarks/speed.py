"""Each feature through each interface, beside its peers: python benchmarks/speed.py [--help]

A cell is named like "tweets, fast, csv". It is timed on 1 text, on 100, and on as many as fit in its seconds.
Commands are timed from the start of their process to its end. The machine must be quiet.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path

import peers
import training
from recording import record, seconds
from serving import started

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.examples import Example
from deadpan.corpora.splits import sample
from deadpan.tables import write_table
from deadpan.tables.formats import FORMATS

CORPORA = {"tweets": ("emonet", "ptacek"), "forum posts": ("sarcasm-v2",), "reviews": ("imdb",)}
MODELS = ("fast", "accurate")
TEXTS_A_REQUEST = 100
PEERS_TEXTS = 3000
Work = Callable[[], object]
Interface = Callable[[list[Example]], Work]  # it prepares, which is not timed, and returns what is
load = cache(deadpan.load)


@cache
def rows_of(kind: str) -> list[Example]:
    """Distinct and shuffled, with made-up labels."""
    rows = [row for name in CORPORA[kind] for row in load_corpus(name).without_markers().splits["train"]]
    texts = dict.fromkeys(row.text for row in sample(rows, None))
    return [Example(text, place % 2) for place, text in enumerate(texts)]


def command(*arguments: object) -> Work:
    program = Path(sys.executable).with_name("deadpan")
    return partial(subprocess.run, [program, *map(str, arguments)], check=True, capture_output=True)


@contextmanager
def interface(name: str, model: str) -> Iterator[Interface]:
    if name == "scores":
        yield lambda rows: partial(load(model).scores, [row.text for row in rows])
    elif name == "explain":
        yield lambda rows: partial(_each, load(model).explain, [row.text for row in rows])
    elif name == "server":
        with (
            started("-m", "deadpan", "serve", "--port", "0", "--model", model) as server,
            closing(HTTPConnection("127.0.0.1", server.port)) as connection,
        ):
            yield lambda rows: partial(_post, connection, [row.text for row in rows])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            yield partial(_on_a_file, name, model, Path(scratch))


def _each(function: Callable[[str], object], texts: list[str]) -> None:
    for text in texts:
        function(text)


def _post(connection: HTTPConnection, texts: list[str]) -> None:
    for start in range(0, len(texts), TEXTS_A_REQUEST):
        body = json.dumps({"texts": texts[start : start + TEXTS_A_REQUEST]})
        connection.request("POST", "/predict", body, {"Content-Type": "application/json"})
        assert json.load(connection.getresponse())["predictions"]


def _on_a_file(name: str, model: str, folder: Path, rows: list[Example]) -> Work:
    source = folder / f"texts.{name if name in FORMATS else 'csv'}"
    write_table(source, ["text", "label"], ([row.text, row.label] for row in rows))
    if name == "audit":
        return command("data", "audit", source)
    if name == "evaluate":
        return command("evaluate", source, "--model", model, "--keep-seen")
    return command("predict", "-i", source, "-o", source.with_stem("scored"), "--model", model, "--overwrite")


def measure(kind: str, model: str, name: str, budget: float) -> dict:
    rows = rows_of(kind)
    with interface(name, model) as prepare:
        prepare(rows[-1:])()  # so that nothing is done for the first time
        taken = {1: seconds(prepare(rows[:1]), 3), 10: seconds(prepare(rows[:10]))}

        def seconds_a_text() -> float:
            return max(taken[max(taken)] - taken[1], 1e-3) / (max(taken) - 1)

        if 100 * seconds_a_text() < 3 * budget:
            taken[100] = seconds(prepare(rows[:100]))
        while max(taken) < len(rows) and taken[max(taken)] < budget / 2:
            count = min(len(rows), round(budget / seconds_a_text()))
            if count > 30 * max(taken):  # a few texts say little of the rate, so a short trial comes first
                count = min(30 * max(taken), count // 10)
            taken[count] = seconds(prepare(rows[:count]))
    most = max(taken)
    return {
        "seconds": {count: round(taken[count], 4) for count in (1, 100, most) if count in taken},
        "texts a second": round(most / taken[most], 1),
    }


def peers_rates(kind: str, budget: float) -> dict:
    texts, fast = [row.text for row in rows_of(kind)[:PEERS_TEXTS]], load("fast").manifest
    entrants = {
        "stock ONNX Runtime": (peers.stock_runtime(fast), fast.encoder),
        "pipeline": (peers.pipeline(), peers.BASE_ENCODER),
    }
    return {
        name: round(peers.texts_a_second(peer, texts, encoder, budget), 1)
        for name, (peer, encoder) in entrants.items()
    }


def start_up() -> dict:
    runs = {model: command("predict", "--model", model, "Oh great, another Monday.") for model in MODELS}
    return {name: round(seconds(run, 9), 3) for name, run in (runs | {"--help": command("--help")}).items()}


def export() -> dict:
    """Of a base encoder: calibrating, and building and checking each precision until one serves."""
    from deadpan.training.export import finish
    from deadpan.training.network.trained import find_trained, load_trained
    from deadpan.training.recipe import load_recipe
    from deadpan.training.route import Route
    from deadpan.training.transfer import classifiers

    corpus = load_corpus("ptacek").without_markers().map_splits(lambda rows: sample(rows, 200))
    route = Route(partial(load_trained, find_trained("accurate")), [[corpus]])
    prepared = route.prepare(load_recipe("default"))
    [model], start = classifiers(prepared.start, prepared.stages, prepared.plan, 0), prepared.start
    manifest = replace(start.training.manifest, hollow=None)
    work = partial(finish.export, model.eval(), manifest, start.tokenizer_json, prepared.target, "half")
    return {"validation texts": 200, "seconds": round(seconds(work), 1)}


def cells(budget: float) -> Iterator[tuple[str, Callable[[], dict]]]:
    yield "start, seconds", start_up
    for kind in CORPORA:
        yield f"{kind}, peers", partial(peers_rates, kind, budget)
        for model in MODELS:
            names = ["scores", "csv", "server", "explain"]
            if (kind, model) == ("tweets", "fast"):  # what these add does not depend on the model
                names += [*(name for name in FORMATS if name != "csv"), "evaluate", "audit"]
            for name in names:
                yield f"{kind}, {model}, {name}", partial(measure, kind, model, name, budget)
    yield "export", export
    for corpus in training.TIMED_STEPS:
        yield f"training, {corpus}", partial(training.measure, corpus)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'tweets, fast*'")
    parser.add_argument("--seconds", type=float, default=60, help="for each cell")
    options = parser.parse_args()
    for cell, run in cells(options.seconds):
        if any(fnmatch(cell, pattern) for pattern in options.patterns):
            record("speed", cell, run())
