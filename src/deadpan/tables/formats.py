"""The formats, and telling which one a file is in."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from deadpan.support.errors import InputError, quoted
from deadpan.tables.table import Output, ReadOptions, Table


@dataclass(frozen=True)
class Format:
    # Functions by name, so that a format's library is imported only when it is used.
    reader: str
    writer: str
    seeks: bool = False  # its reader goes back and forth, which a pipe can't
    binary: bool = False

    def read(self, stream: BinaryIO, name: str, options: ReadOptions) -> Table:
        read: Callable[..., Table] = resolve_name(f"deadpan.tables.{self.reader}")
        return read(stream, name, options)

    def write(self, stream: BinaryIO, output: Output) -> None:
        resolve_name(f"deadpan.tables.{self.writer}")(stream, output)


FORMATS = {
    "csv": Format("delimited:read_delimited", "delimited:write_delimited"),
    "tsv": Format("delimited:read_tsv", "delimited:write_tsv"),
    "txt": Format("delimited:read_text", "delimited:write_tsv"),
    "jsonl": Format("json_rows:read_json", "json_rows:write_json_lines", seeks=True),
    "json": Format("json_rows:read_json", "json_rows:write_json_array", seeks=True),
    "parquet": Format("parquet:read_parquet", "parquet:write_parquet", seeks=True, binary=True),
    "xlsx": Format("xlsx_reading:read_xlsx", "xlsx_writing:write_xlsx", seeks=True, binary=True),
}
OTHER_NAMES = {"ndjson": "jsonl", "pq": "parquet", "tab": "tsv", "text": "txt"}
FIRST_BYTES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"{": "jsonl", b"[{": "json", b'["': "json"}


def _known(name: str) -> Format | None:
    name = name.strip(". ").lower()
    return FORMATS.get(OTHER_NAMES.get(name, name))


def format_named(name: str) -> Format:
    if found := _known(name):
        return found
    raise InputError(f"{quoted([name])} is not a format that deadpan knows; use one of {', '.join(FORMATS)}.")


def is_gzip_name(path: Path) -> bool:
    return path.suffix.strip().lower() == ".gz"


def format_of_name(path: Path) -> Format | None:
    return _known(Path(path.stem).suffix if is_gzip_name(path) else path.suffix)


def is_foreign_name(path: Path) -> bool:
    """Whether the name ends as no format does. With no ending, or just .gz, the content decides."""
    return bool(path.suffix) and not is_gzip_name(path) and format_of_name(path) is None


def format_of_content(start: bytes) -> Format:
    """The format of a pipe, or of a file without an extension, from its first bytes."""
    start = b"".join(start.removeprefix(b"\xef\xbb\xbf").split())
    return FORMATS[next((name for mark, name in FIRST_BYTES.items() if start.startswith(mark)), "csv")]
