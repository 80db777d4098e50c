"""A file from the page as a table. It is read from memory, and none of it is kept after its request."""

import base64
import gzip
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from deadpan.server.limits import MEGABYTE, Limits
from deadpan.server.refusals import Refusal
from deadpan.server.schemas import Body, Text
from deadpan.support.errors import InputError
from deadpan.tables import Row, Table
from deadpan.tables.formats import FORMATS, Format, format_of_content, format_of_name, is_foreign_name
from deadpan.tables.reading import GZIP_MARK, refusing_bad_gzip
from deadpan.tables.table import ReadOptions


class Upload(Body):
    name: Text = Field(max_length=255)
    content: str  # base64
    encoding: Text | None = Field(None, pattern=r"^[\w -]{1,40}$")
    sheet: Text | None = None


def open_upload(upload: Upload, limits: Limits) -> tuple[Table, Format]:
    content, name = _content(upload, limits), Path(upload.name)
    if is_foreign_name(name):
        raise InputError(f"{name} is not in a format that deadpan reads; use one of {', '.join(FORMATS)}.")
    format = format_of_name(name) or format_of_content(content[:256])
    if format == FORMATS["xlsx"] and _unzipped_size(content) > limits.unpacked_file_bytes:
        raise _too_large_unpacked(limits)
    table = format.read(io.BytesIO(content), upload.name, ReadOptions(upload.encoding, sheet=upload.sheet))
    table.rows = _within_limits(table.rows, limits)
    return table, format


def _content(upload: Upload, limits: Limits) -> bytes:
    try:
        content = base64.b64decode(upload.content, validate=True)
    except ValueError:
        raise Refusal(422, "`content` must be the file's bytes in base64.", "content") from None
    if len(content) > limits.file_bytes:
        raise _too_large(f"is over {limits.file_bytes / MEGABYTE:g} MB")
    if content.startswith(GZIP_MARK):
        with refusing_bad_gzip(upload.name), gzip.open(io.BytesIO(content)) as packed:
            content = packed.read(limits.unpacked_file_bytes + 1)
        if len(content) > limits.unpacked_file_bytes:
            raise _too_large_unpacked(limits)
    return content


def _unzipped_size(content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        return 0  # the reader will say what is wrong with it


def _within_limits(rows: Iterator[Row], limits: Limits) -> Iterator[Row]:
    characters = 0
    for count, row in enumerate(rows, 1):
        characters += row.characters
        if count > limits.file_rows:
            raise _too_large(f"has over {limits.file_rows:,} rows")
        if characters > limits.unpacked_file_bytes:
            raise _too_large_unpacked(limits)
        yield row


def _too_large_unpacked(limits: Limits) -> Refusal:
    return _too_large(f"unpacks to over {limits.unpacked_file_bytes / MEGABYTE:g} MB")


def _too_large(cause: str) -> Refusal:
    return Refusal(413, f"The file {cause}; score it with `deadpan predict -i FILE`.", "content")
