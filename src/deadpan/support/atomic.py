"""Writing files and folders so that they appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deadpan.support.errors import InputError


def check_writable(folder: Path) -> None:
    """Whether it is, or can be made, a folder to write in. To be asked before the work, not after."""
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is not a writable folder; choose another place for the output.")


@contextmanager
def atomically(destination: Path) -> Iterator[Path]:
    """Yield an unused path at which to make a file or folder, which then takes `destination`'s place."""
    destination = destination.resolve()
    # Beside the destination, because a rename is atomic only within one file system.
    workshop = destination.with_name(f".deadpan-{secrets.token_hex(4)}.partial")
    workshop.mkdir(parents=True)
    new, old = workshop / destination.name, workshop / f"{destination.name}.old"
    try:
        yield new
        if new.is_dir() and destination.is_dir():  # a rename can't replace a folder that holds files
            destination.rename(old)
        new.replace(destination)
    finally:
        if old.exists() and not destination.exists():
            old.rename(destination)
        shutil.rmtree(workshop)
