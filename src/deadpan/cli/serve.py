"""`deadpan serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import deadpan
from deadpan.cli import options
from deadpan.server.limits import MEGABYTE, Limits
from deadpan.support.errors import needs_extra


def _limit(help: str) -> Any:
    return typer.Option(help=help, metavar="N", min=1)


def serve(
    host: Annotated[
        str, options.option("Any but loopback needs a key in DEADPAN_API_KEY.", metavar="ADDRESS")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="0 takes any free one.", metavar="N", min=0, max=65535)] = 8000,
    model: options.Model = "fast",
    threshold: options.Threshold = None,
    base_rate: options.BaseRate = None,
    max_texts: Annotated[int, _limit("Texts in a request.")] = Limits.texts,
    max_body_mb: Annotated[int, _limit("Megabytes in a request.")] = Limits.body_bytes // MEGABYTE,
    max_queue: Annotated[int, _limit("Work that may wait, counted in tweets.")] = Limits.queue,
) -> None:
    """Serve an HTTP API, and a page to try it on."""
    with needs_extra("serve"):
        from deadpan.server import running

    running.serve(
        partial(deadpan.load, model, threshold=threshold, base_rate=base_rate),
        name=Path(model).resolve().name,
        host=host,
        port=port,
        limits=Limits(texts=max_texts, body_bytes=max_body_mb * MEGABYTE, queue=max_queue),
    )
