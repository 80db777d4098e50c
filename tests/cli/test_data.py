import csv
import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import chain

import pytest

from deadpan.corpora.catalogue import CATALOGUE
from deadpan.corpora.sources import SOURCES

PAIRS = "".join(f'love "{i}", hate {i}\n' for i in range(30)).encode()


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A local server that stands in for the publisher of `sign`; yields its file and its address."""
    served = tmp_path / "served/sign/train.csv"
    served.parent.mkdir(parents=True)
    served.write_bytes(PAIRS)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    files = {"train.csv": hashlib.sha256(PAIRS).hexdigest()}
    monkeypatch.setitem(SOURCES, "sign", replace(SOURCES["sign"], address=f"{address}/sign/", files=files))
    monkeypatch.setenv("DEADPAN_DATA", str(tmp_path / "data"))
    yield served, address
    server.shutdown()
    server.server_close()


def test_fetch_list_and_export(publisher, deadpan_cli, tmp_path):
    def on_disk():
        return {line.split()[0]: line.split()[1] for line in deadpan_cli("data", "list")[1].splitlines()[1:]}

    assert on_disk() == dict.fromkeys(CATALOGUE, "no")
    status, _, messages = deadpan_cli("data", "fetch", "sign")
    assert status == 0 and "Peled and Reichart" in messages
    assert on_disk()["sign"] == "yes"
    assert "Fetching" not in deadpan_cli("data", "fetch", "sign")[2]

    assert deadpan_cli("data", "export", "sign", "-o", tmp_path / "out")[0] == 0
    rows = {
        path.stem: list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in tmp_path.glob("out/*")
    }
    assert {name: len(found) - 1 for name, found in rows.items()} == {
        "train": 44,
        "validation": 10,
        "test": 6,
    }
    assert rows["test"][0] == ["text", "label"] and ['love "7"', "sarcastic"] in chain(*rows.values())
    assert deadpan_cli("data", "export", "sign", "-o", tmp_path / "out")[0] == 2


@pytest.mark.parametrize(("fault", "message"), [("changed", "SHA-256"), ("gone", "404")])
def test_a_bad_download_leaves_nothing(publisher, deadpan_cli, tmp_path, fault, message):
    served, _ = publisher
    served.write_bytes(PAIRS[:-5]) if fault == "changed" else served.unlink()
    status, _, messages = deadpan_cli("data", "fetch", "sign")
    assert status == 1 and message in messages.splitlines()[-1]
    assert not list((tmp_path / "data/sign").iterdir())


def test_a_corpus_without_a_direct_download_needs_a_mirror(publisher, deadpan_cli, monkeypatch, tmp_path):
    monkeypatch.setitem(SOURCES, "sign", replace(SOURCES["sign"], by_hand="ask for it"))
    status, _, messages = deadpan_cli("data", "fetch", "sign")
    assert status == 2 and "ask for it" in messages
    assert deadpan_cli("data", "fetch", "sign", "--mirror", publisher[1])[0] == 0
    assert (tmp_path / "data/sign/train.csv").read_bytes() == PAIRS
