"""`deadpan evaluate`."""

import json
from typing import Annotated

import typer

import deadpan
from deadpan.cli import options


def evaluate(
    data: options.Data,
    model: options.Model = "fast",
    threshold: options.Threshold = None,
    base_rate: options.BaseRate = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="A corpus's train, validation or test (the default).")
    ] = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    context_column: options.ContextColumn = None,
    sarcastic_label: options.SarcasticLabel = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    sheet: options.Sheet = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure a model against labelled texts."""
    report = deadpan.evaluate(
        deadpan.load(model, threshold=threshold, base_rate=base_rate),
        data,
        split=split,
        text_column=text_column,
        label_column=label_column,
        context_column=context_column,
        sarcastic_label=sarcastic_label,
        encoding=encoding,
        input_format=input_format,
        sheet=sheet,
    )
    print(json.dumps(vars(report)) if as_json else report)
