"""`deadpan distill`."""

from typing import Annotated

import typer

import deadpan
from deadpan.cli import options


def distill(
    teacher: Annotated[str, typer.Argument(metavar="TEACHER", help="accurate, or a model folder.")],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A corpus's name, or a file of texts.")],
    output: options.Output,
    encoder: options.Encoder = None,
    recipe: Annotated[str, options.option("student, or a TOML file of changes to it.")] = "student",
    seed: options.Seed = 0,
    ignore_labels: Annotated[bool, typer.Option("--ignore-labels", help="Read the texts alone.")] = False,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    context_column: options.ContextColumn = None,
    sarcastic_label: options.SarcasticLabel = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    sheet: options.Sheet = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a small, fast model to copy a larger one. The texts need no labels."""
    deadpan.distill(
        teacher,
        data,
        out=output,
        encoder=encoder,
        recipe=recipe,
        seed=seed,
        ignore_labels=ignore_labels,
        text_column=text_column,
        label_column=label_column,
        context_column=context_column,
        sarcastic_label=sarcastic_label,
        encoding=encoding,
        input_format=input_format,
        sheet=sheet,
        overwrite=overwrite,
    )
