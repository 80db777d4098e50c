"""The errors that reach users as one sentence instead of a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DeadpanError(Exception):
    """A failure that is not the user's doing. The command line exits with 1."""


class InputError(DeadpanError, ValueError):
    """The user's input or options were wrong. The message names cause and remedy; the exit status is 2."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Answer a failed import of an optional dependency with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the '{extra}' extra ({error.name} is missing); "
            f'run pip install ".[{extra}]" in your clone of deadpan.'
        ) from error


def quoted(values: Iterable[object], most: int = 12) -> str:
    """List users' values in a message: bounded in length, and with control characters escaped."""
    shown = [repr(str(value)[:40]) for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
