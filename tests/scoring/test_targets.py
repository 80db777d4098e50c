"""Outputs go where they should, and replace nothing unasked."""

import os
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from double import Double

from deadpan import InputError
from deadpan.scoring import Request, score_file
from deadpan.tables import write_table


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_written_over(link, comments):
    if link:
        link(comments, "link.csv")
    with pytest.raises(InputError, match="is also the input"):
        score_file(Double(), Request(comments, "link.csv" if link else "./in.csv", overwrite=True))


def test_an_output_is_replaced_only_when_asked_and_stays_private(comments):
    output = Path("out.csv")
    output.write_text("precious")
    output.chmod(0o600)
    with pytest.raises(InputError, match="--overwrite"):
        score_file(Double(), Request(comments, output))
    with pytest.raises(KeyboardInterrupt):
        score_file(Double(fail_after=0), Request(comments, output, overwrite=True))
    assert output.read_text() == "precious"
    score_file(Double(), Request(comments, output, overwrite=True))
    assert (len(output.read_text().splitlines()), output.stat().st_mode & 0o777) == (301, 0o600)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"destination": "out.pdf"}, "gives no format"),
        ({"destination": "out.csv", "format": "parquet"}, "contradicts"),
        ({"destination": "in.csv/out.csv"}, "Can't write in"),
        ({"destination": "out/", "sample": 3}, "is a folder"),
        ({"destination": "out.xlsx.gz"}, "leave .gz off"),
        ({"sample": 0}, "--sample 1 or more"),
    ],
)
def test_refusals(options, message, comments):
    with pytest.raises(InputError, match=message):
        score_file(Double(), Request(comments, **options))


def test_shards_go_to_one_file_or_to_a_folder():
    for name, texts in {"day=1/part": ["a", "b"], "day=2/part": [], "day=3/part": ["c"]}.items():
        write_table(Path(f"in/{name}.parquet"), ["text"], [[text] for text in texts])
    score_file(Double(), Request("in", "all.parquet"))
    score_file(Double(), Request("in/*/*.parquet", "out"))
    score_file(Double(), Request("in", "csv/", format="csv"))
    whole = pq.read_table("all.parquet").to_pylist()
    assert [row["text"] for row in whole] == ["a", "b", "c"]
    assert [pq.ParquetFile(f"out/day={n}/part.parquet").read().to_pylist() for n in "123"] == [
        whole[:2],
        [],
        whole[2:],
    ]
    assert sorted(map(str, Path("csv").glob("*/*"))) == [f"csv/day={n}/part.csv" for n in "123"]
