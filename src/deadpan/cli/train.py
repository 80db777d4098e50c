"""`deadpan train`."""

from typing import Annotated, Any

import typer

import deadpan
from deadpan.cli import options


@options.with_file_options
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
    overwrite: options.Overwrite = False,
    **file_options: Any,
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
        overwrite=overwrite,
        **file_options,
    )
