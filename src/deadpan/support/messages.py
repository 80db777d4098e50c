"""Messages and progress, which go to standard error so that standard output holds results alone."""

import sys

muted = False  # in all but one process of a data-parallel run


def say(message: str) -> None:
    if not muted:
        print(message, file=sys.stderr, flush=True)
