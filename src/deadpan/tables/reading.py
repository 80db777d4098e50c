"""Opening a file, a pipe or a set of shards as a table."""

import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from deadpan.support.errors import InputError
from deadpan.tables.formats import (
    FORMATS,
    Format,
    format_named,
    format_of_content,
    format_of_name,
    is_foreign_name,
)
from deadpan.tables.shards import STANDARD_STREAM, find_files, open_shards
from deadpan.tables.table import ReadOptions, Row, Table

GZIP_MARK = b"\x1f\x8b"


@contextmanager
def open_table(
    source: str | Path,
    *,
    encoding: str | None = None,
    format: str | None = None,
    expected: Sequence[str] = (),
    sheet: str | None = None,
) -> Iterator[Table]:
    """Open a file, a folder or glob of shards, or "-" for standard input.

    `expected` holds column names that the user gave, as a hint for finding the header. Cells are text
    in CSV, and have their own types in the other formats; `cell_text` spells any of them.
    """
    options = ReadOptions(encoding, expected, sheet)
    chosen = format_named(format) if format else None
    if str(source) == STANDARD_STREAM:
        opening = _open_stream(sys.stdin.buffer, "standard input", chosen, options)
    else:
        files = find_files(source, any_name=chosen is not None)
        open_file = partial(_open_file, format=chosen, options=options)
        opening = open_file(files[0]) if len(files) == 1 else open_shards(str(source), files, open_file)
    with opening as table:
        yield table


@contextmanager
def _open_file(path: Path, format: Format | None, options: ReadOptions) -> Iterator[Table]:
    format = format or format_of_name(path)
    if format is None and is_foreign_name(path):
        raise InputError(
            f"{path} is not in a format that deadpan reads; save it as one of {', '.join(FORMATS)}, "
            "or name its format with --input-format."
        )
    try:
        file = path.open("rb")
    except PermissionError:
        raise InputError(f"You may not read {path}; check its permissions.") from None
    with file, _open_stream(file, str(path), format, options) as table:
        if table.fraction_read() is None and path.is_file() and not (format and format.binary):
            size = path.stat().st_size
            table.fraction_read = lambda: 1.0 if file.closed else file.tell() / size
        yield table


@contextmanager
def _open_stream(stream: Any, name: str, format: Format | None, options: ReadOptions) -> Iterator[Table]:
    with ExitStack() as stack:
        with refusing_bad_gzip(name):
            can_rewind = stream.seekable() and stream.tell() == 0
            if stream.peek(2).startswith(GZIP_MARK):
                stream = stack.enter_context(gzip.open(stream))
                can_rewind &= not (format is None or format.binary)  # each seek would unpack it anew
            format = format or format_of_content(stream.peek(256)[:256])
            if format.seeks and not can_rewind:
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                stream = copy
            table = format.read(stream, name, options)
        table.rows = _guarded(table.rows, name)
        yield table


def _guarded(rows: Iterator[Row], name: str) -> Iterator[Row]:
    with refusing_bad_gzip(name):
        yield from rows


@contextmanager
def refusing_bad_gzip(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is damaged or cut short; download or compress it again.") from error
