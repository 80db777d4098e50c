"""`deadpan train`."""

from typing import Annotated

import typer

import deadpan
from deadpan.cli import options


def train(
    data: options.Data,
    output: options.Output,
    via: Annotated[
        str | None,
        typer.Option(metavar="TASK,...", help="Corpora or labelled files to train on first, or none."),
    ] = None,
    encoder: options.Encoder = None,
    recipe: Annotated[str, typer.Option(metavar="NAME", help="default, paper, or a TOML file.")] = "default",
    seed: options.Seed = 0,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    context_column: options.ContextColumn = None,
    sarcastic_label: options.SarcasticLabel = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    sheet: options.Sheet = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a detector, through any intermediate tasks. Run it again to resume."""
    deadpan.train(
        data,
        out=output,
        via=via,
        encoder=encoder,
        recipe=recipe,
        seed=seed,
        text_column=text_column,
        label_column=label_column,
        context_column=context_column,
        sarcastic_label=sarcastic_label,
        encoding=encoding,
        input_format=input_format,
        sheet=sheet,
        overwrite=overwrite,
    )
