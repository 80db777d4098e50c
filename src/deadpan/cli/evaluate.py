"""`deadpan evaluate`."""

import json
from typing import Annotated

import typer

import deadpan
from deadpan.cli.options import ContextColumn, Data, Encoding, LabelColumn, SarcasticLabel, TextColumn


def evaluate(
    data: Data,
    model: Annotated[
        str, typer.Option(metavar="MODEL", help="A shipped model's name, or a folder.")
    ] = "fast",
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="A corpus's train, validation or test (the default).")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    context_column: ContextColumn = None,
    sarcastic_label: SarcasticLabel = None,
    encoding: Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure a model against labelled texts."""
    report = deadpan.evaluate(
        model,
        data,
        split=split,
        text_column=text_column,
        label_column=label_column,
        context_column=context_column,
        sarcastic_label=sarcastic_label,
        encoding=encoding,
    )
    print(json.dumps(vars(report)) if as_json else report)
