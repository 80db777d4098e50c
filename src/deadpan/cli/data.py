"""`deadpan data`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from deadpan.cli import options
from deadpan.support.messages import say

app = typer.Typer(
    help="List, fetch and export the public corpora, and audit any labelled data.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Name = Annotated[str, typer.Argument(metavar="NAME", help="A name from `deadpan data list`.")]


@app.command("list")
def list_corpora() -> None:
    """Show every corpus, with its licence and citation, and whether it is on disk."""
    from deadpan.corpora.catalogue import CATALOGUE
    from deadpan.corpora.sources import data_folder

    rows = [("name", "on disk", "ship", "contents", "licence", "citation")]
    for name, corpus in CATALOGUE.items():
        present, ship = ("yes" if flag else "no" for flag in (corpus.source.is_present(), corpus.ship))
        rows.append((name, present, ship, corpus.about, corpus.source.licence, corpus.source.citation))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
    say(f"Corpora live in {data_folder()}. 'ship' says whether a shipped model may train on one.")


@app.command()
def fetch(
    name: Name,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Fetch from a copy laid out like the data folder.")
    ] = None,
) -> None:
    """Download a corpus and check its hashes."""
    from deadpan.corpora.catalogue import find_corpus

    source = find_corpus(name).source
    source.fetch(mirror)
    say(f"{name} is in {source.folder}. Cite {source.citation}. Licence: {source.licence}.")


@app.command()
def export(
    name: Name,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write in.")],
    overwrite: options.Overwrite = False,
) -> None:
    """Write a corpus's splits as train.csv, validation.csv and test.csv."""
    from deadpan.corpora.catalogue import load_corpus
    from deadpan.corpora.datasets import export_splits

    for path, rows in export_splits(load_corpus(name), output, overwrite=overwrite).items():
        say(f"Wrote {rows:,} rows to {path}")


@app.command("audit")
@options.with_file_options
def audit_data(
    data: options.Data,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    **file_options: Any,
) -> None:
    """Look for duplicates, conflicting labels, overlap between splits, and what gives the label away."""
    from deadpan.corpora.audit import audit, audit_lines
    from deadpan.corpora.audit.loading import load_any_labels
    from deadpan.corpora.labelled import FileOptions

    result = audit(load_any_labels(data, FileOptions(**file_options)))
    print(json.dumps(asdict(result)) if as_json else "\n".join(audit_lines(result)))
