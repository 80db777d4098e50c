"""The command line: options in, one call, print. Commands import what they need late, to start quickly."""

import sys

import typer

from deadpan.cli import data
from deadpan.cli.distill import distill
from deadpan.cli.evaluate import evaluate
from deadpan.cli.predict import predict
from deadpan.cli.reproduce import reproduce
from deadpan.cli.serve import serve
from deadpan.cli.train import train
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.messages import say

app = typer.Typer(
    help="Detect sarcasm in text.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (predict, train, evaluate, distill, reproduce, serve):
    app.command()(command)
app.add_typer(data.app, name="data")


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="deadpan")
    except (DeadpanError, OSError) as error:
        say(f"deadpan: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
