"""`deadpan reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

import deadpan
from deadpan.cli.options import option


def reproduce(
    profile: Annotated[str, option("paper, cpu, smoke, or a TOML file.")] = "cpu",
    output: Annotated[
        Path | None,
        option("The folder, if not results/PROFILE.", "--output", "-o", metavar="DIR"),
    ] = None,
    cells: Annotated[
        str, option("Run only these, such as 'sarctwitter/bert*,*/svm-ngrams'.", metavar="PATTERN,...")
    ] = "",
    elmo: Annotated[Path | None, option("The folder of ELMo's options and weights.", metavar="DIR")] = None,
    vectors: Annotated[Path | None, option("Word vectors, as word2vec or GloVe.", metavar="FILE")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the cells left, and write the tables from what is stored.")
    ] = False,
) -> None:
    """Run the paper's experiments, and write its tables. Run it again to resume."""
    patterns = [pattern.strip() for pattern in cells.split(",") if pattern.strip()]
    print(deadpan.reproduce(profile, out=output, cells=patterns, elmo=elmo, vectors=vectors, dry_run=dry_run))
