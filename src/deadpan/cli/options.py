"""The options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer


def option(help: str, *names: str, metavar: str | None = "NAME") -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


Data = Annotated[str, typer.Argument(metavar="DATA", help="A corpus's name, or a labelled file.")]
Model = Annotated[str, option("A shipped model's name, or a model folder.", metavar="PATH")]
Output = Annotated[Path, option("The folder to write.", "--output", "-o", metavar="MODEL")]
Encoder = Annotated[str | None, option("A hub name or a folder, in place of the recipe's.")]
Seed = Annotated[int, option("Seeds the heads, the batches and dropout.", metavar="N")]
Threshold = Annotated[float | None, option("Flag texts from this score up.", metavar="SCORE")]
BaseRate = Annotated[
    float | None, option("Correct scores for this share of sarcasm, such as 0.05.", metavar="SHARE")
]
TextColumn = Annotated[str | None, option("The column of texts, if not obvious.")]
LabelColumn = Annotated[str | None, option("The column of labels, if not obvious.")]
ContextColumn = Annotated[str | None, option("The column of parent messages.")]
SarcasticLabel = Annotated[str | None, option("The labels that mean sarcastic.", metavar="LABEL,...")]
Encoding = Annotated[str | None, option("The input's encoding, if not UTF-8.")]
InputFormat = Annotated[str | None, option("The input's format, if its name lacks it.")]
Sheet = Annotated[str | None, option("The sheet of an xlsx input.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")]
_OF_A_LABELLED_FILE = {
    "text_column": TextColumn,
    "label_column": LabelColumn,
    "context_column": ContextColumn,
    "sarcastic_label": SarcasticLabel,
    "encoding": Encoding,
    "input_format": InputFormat,
    "sheet": Sheet,
}


def with_file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options of a labelled file in place of the command's `**file_options`."""
    *own, _ = signature(command).parameters.values()
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _OF_A_LABELLED_FILE.items()
    ]
    command.__signature__ = signature(command).replace(parameters=own + added)  # type: ignore[attr-defined]
    return command
