"""Writing a table to a file, in the format that its name gives."""

import gzip
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, cast

from deadpan.support.atomic import atomically
from deadpan.support.errors import InputError
from deadpan.tables.formats import FORMATS, Format, format_named, format_of_name, is_gzip_name
from deadpan.tables.table import Output, Row


def write_table(destination: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write rows of cells, so that the file appears whole or not at all."""
    format = output_format(destination)
    with atomically(destination) as path:
        write_file(path, format, Output(columns, (Row(list(cells)) for cells in rows), scratch=path.parent))


def output_format(destination: Path, named: str | None = None) -> Format:
    format = format_named(named) if named else format_of_name(destination)
    if format is None:
        raise InputError(f"The name {destination} gives no format; end it in one of .{', .'.join(FORMATS)}.")
    if format == FORMATS["xlsx"] and is_gzip_name(destination):
        raise InputError(f"An xlsx file is compressed already; leave .gz off the name {destination}.")
    return format


def write_file(path: Path, format: Format, output: Output) -> None:
    with path.open("wb") as file:
        if is_gzip_name(path):
            # With no name or time in its header, the same rows give the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                format.write(cast(BinaryIO, packed), output)
        else:
            format.write(file, output)
        file.flush()
        os.fsync(file.fileno())
