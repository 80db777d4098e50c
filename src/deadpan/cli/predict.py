"""`deadpan predict`: score typed texts, or a file."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from deadpan.cli import options
from deadpan.cli.options import option
from deadpan.support.errors import InputError
from deadpan.support.messages import say


def predict(
    texts: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", help="Texts to score.")] = None,
    model: options.Model = "fast",
    threshold: options.Threshold = None,
    base_rate: options.BaseRate = None,
    context: Annotated[str | None, option("The message that the texts answer.", metavar="TEXT")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words that drive a score.")] = False,
    source: Annotated[
        str | None, option("A file, folder, quoted glob, or - for a pipe.", "--input", "-i", metavar="FILE")
    ] = None,
    destination: Annotated[
        str | None, option("A file, a folder for shards, or - for a pipe.", "--output", "-o", metavar="FILE")
    ] = None,
    text_column: options.TextColumn = None,
    context_column: options.ContextColumn = None,
    group_by: Annotated[str | None, option("Print the share flagged by this column.")] = None,
    sample: Annotated[int | None, option("Score only this many random rows.", metavar="N")] = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    sheet: options.Sheet = None,
    format: Annotated[str | None, option("Write csv, tsv, txt, jsonl, json, parquet or xlsx.")] = None,
    prefix: Annotated[str, option("How the added columns' names start.", metavar="TEXT")] = "sarcasm_",
    overwrite: options.Overwrite = False,
    cluster: Annotated[str | None, option("Score on this Dask scheduler.", metavar="ADDRESS")] = None,
) -> None:
    """Score texts, or every row of a file."""
    from deadpan.cli.verdicts import explained_lines, verdict_lines
    from deadpan.detector import load
    from deadpan.scoring import Request, score_file

    open_model = partial(load, model, threshold=threshold, base_rate=base_rate)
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
        lines = explained_lines if explain else verdict_lines
        print("\n".join(lines(open_model(), texts, context, as_json=as_json)))
        return
    if not source:
        raise InputError("There is nothing to score; give a text in quotes, or a file with -i FILE.")
    if context is not None:
        raise InputError("--context is for typed texts; with a file, name its column with --context-column.")
    if explain:
        raise InputError("--explain is for typed texts; score the file, then explain the rows of interest.")
    summary = score_file(open_model(), replace(request, format=format or "jsonl") if as_json else request)
    for line in summary.group_lines():
        (say if summary.printed_rows else print)(line)
    for line in summary.lines():
        say(line)
