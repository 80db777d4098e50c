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
        typer.Option(
            metavar="TASK,...", help="Corpora or files to train on first; a+b at once; auto; or none."
        ),
    ] = None,
    joint: Annotated[
        str, options.option("Tasks, or label columns, to train beside sarcasm.", metavar="TASK,...")
    ] = "",
    from_model: Annotated[
        str | None,
        options.option(
            "A trained model to start from; accurate, if nothing else is named.", "--from", metavar="MODEL"
        ),
    ] = None,
    encoder: options.Encoder = None,
    recipe: Annotated[str | None, options.option("default, paper, or a TOML file.")] = None,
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
        joint=joint,
        from_model=from_model,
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
