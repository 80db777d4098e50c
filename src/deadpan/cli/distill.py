"""`deadpan distill`."""

from typing import Annotated, Any

import typer

import deadpan
from deadpan.cli import options


@options.with_file_options
def distill(
    teacher: Annotated[str, typer.Argument(metavar="TEACHER", help="accurate, or a model folder.")],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A corpus's name, or a file of texts.")],
    output: options.Output,
    encoder: options.Encoder = None,
    from_model: Annotated[
        str | None, options.option("An earlier student to teach further.", "--from", metavar="MODEL")
    ] = None,
    recipe: Annotated[str, options.option("student, or a TOML file of changes to it.")] = "student",
    seed: options.Seed = 0,
    ignore_labels: Annotated[bool, typer.Option("--ignore-labels", help="Read the texts alone.")] = False,
    overwrite: options.Overwrite = False,
    **file_options: Any,
) -> None:
    """Train a small, fast model to copy a larger one. The texts need no labels."""
    deadpan.distill(
        teacher,
        data,
        out=output,
        encoder=encoder,
        from_model=from_model,
        recipe=recipe,
        seed=seed,
        ignore_labels=ignore_labels,
        overwrite=overwrite,
        **file_options,
    )
