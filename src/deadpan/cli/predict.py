"""`deadpan predict`: score typed texts, or a file."""

from dataclasses import replace
from typing import Annotated, Any

import typer

from deadpan.support.errors import InputError
from deadpan.support.messages import say


def _option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


def predict(
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="Texts to score.")] = None,
    model: Annotated[str, _option("A shipped model's name, or a model folder.", metavar="MODEL")] = "fast",
    context: Annotated[str | None, _option("The message that the texts answer.", metavar="TEXT")] = None,
    as_json: Annotated[bool, _option("Print one JSON object a line.", "--json")] = False,
    source: Annotated[
        str | None,
        _option("A file, a folder, a quoted glob, or - for standard input.", "--input", "-i", metavar="FILE"),
    ] = None,
    destination: Annotated[
        str | None,
        _option("A file, a folder for shards, or - for standard output.", "--output", "-o", metavar="FILE"),
    ] = None,
    text_column: Annotated[str | None, _option("The column to score.", metavar="NAME")] = None,
    context_column: Annotated[str | None, _option("The column of messages answered.", metavar="NAME")] = None,
    group_by: Annotated[
        str | None, _option("Print the share flagged by this column.", metavar="NAME")
    ] = None,
    sample: Annotated[int | None, _option("Score only this many random rows.", metavar="N")] = None,
    encoding: Annotated[str | None, _option("The input's encoding, if not UTF-8.", metavar="NAME")] = None,
    input_format: Annotated[
        str | None, _option("The input's format, if its name lacks it.", metavar="NAME")
    ] = None,
    sheet: Annotated[str | None, _option("The sheet of an xlsx input.", metavar="NAME")] = None,
    format: Annotated[
        str | None,
        _option("The output's format: csv, tsv, txt, jsonl, json, parquet or xlsx.", metavar="NAME"),
    ] = None,
    prefix: Annotated[str, _option("How the added columns' names start.", metavar="TEXT")] = "sarcasm_",
    overwrite: Annotated[bool, _option("Replace an existing output.", "--overwrite")] = False,
    cluster: Annotated[str | None, _option("Score on this Dask scheduler.", metavar="ADDRESS")] = None,
) -> None:
    """Score texts, or every row of a file."""
    from deadpan.detector import load
    from deadpan.scoring import Request, score_file
    from deadpan.scoring.terminal import verdict_lines

    request = Request(
        source or "",
        destination,
        text_column=text_column,
        context_column=context_column,
        group_by=group_by,
        sample=sample,
        encoding=encoding,
        input_format=input_format,
        sheet=sheet,
        format=format,
        prefix=prefix,
        overwrite=overwrite,
        cluster=cluster,
    )
    if texts:
        if request != Request(""):
            raise InputError(
                "Give either texts or -i FILE with its options; put a glob or a path with spaces in quotes."
            )
        print("\n".join(verdict_lines(load(model), texts, context, as_json=as_json)))
        return
    if not source:
        raise InputError("There is nothing to score; give a text in quotes, or a file with -i FILE.")
    if context is not None:
        raise InputError("--context is for typed texts; with a file, name its column with --context-column.")
    summary = score_file(load(model), replace(request, format=format or "jsonl") if as_json else request)
    for line in summary.group_lines():
        (say if summary.printed_rows else print)(line)
    for line in summary.lines():
        say(line)
