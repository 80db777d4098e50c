"""Messages and progress, which go to standard error so that standard output holds results alone."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
