"""The options that `train` and `evaluate` share."""

from typing import Annotated

import typer

Data = Annotated[str, typer.Argument(metavar="DATA", help="A corpus's name, or a labelled file.")]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of texts, if not obvious.")]
LabelColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of labels, if not obvious.")
]
ContextColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of parent messages; 'context' in a corpus.")
]
SarcasticLabel = Annotated[
    str | None, typer.Option(metavar="LABEL,...", help="The labels that mean sarcastic, if not obvious.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The file's encoding, if not UTF-8.")]
