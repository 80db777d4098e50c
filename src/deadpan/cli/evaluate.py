"""`deadpan evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import deadpan
from deadpan.cli import options
from deadpan.cli.options import option


@options.with_file_options
def evaluate(
    data: options.Data,
    model: Annotated[
        str | None, option("A shipped model's name (fast by default), or a model folder.", metavar="PATH")
    ] = None,
    scores_column: Annotated[str | None, option("Judge this column's predictions, and no model.")] = None,
    threshold: options.Threshold = None,
    compare: Annotated[
        str | None, option("Compare with this model, on the same rows.", metavar="PATH")
    ] = None,
    compare_column: Annotated[str | None, option("Compare with this column's predictions.")] = None,
    compare_threshold: Annotated[
        float | None, option("The threshold of the model or column compared with.", metavar="SCORE")
    ] = None,
    base_rate: options.BaseRate = None,
    split: Annotated[str | None, option("A corpus's train, validation or test (the default).")] = None,
    keep_seen: Annotated[
        bool, typer.Option("--keep-seen", help="Keep the rows that a model was trained on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    report: Annotated[
        Path | None, option("Also write a page with plots and the worst errors.", metavar="FILE.html")
    ] = None,
    overwrite: options.Overwrite = False,
    **file_options: Any,
) -> None:
    """Measure a model, or predictions made elsewhere, against labelled texts."""
    result = deadpan.evaluate(
        "fast" if model is None and scores_column is None else model,
        data,
        split=split,
        scores_column=scores_column,
        threshold=threshold,
        compare=compare,
        compare_column=compare_column,
        compare_threshold=compare_threshold,
        base_rate=base_rate,
        keep_seen=keep_seen,
        report=report,
        overwrite=overwrite,
        **file_options,
    )
    print(result.to_json() if as_json else result)
