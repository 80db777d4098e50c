"""A folder or glob of files, read as one table."""

import glob
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from deadpan.support.errors import InputError
from deadpan.tables.cells import distinct_names
from deadpan.tables.columns import name_key
from deadpan.tables.formats import format_of_name
from deadpan.tables.table import Row, Table

STANDARD_STREAM = "-"
# Hidden files, Spark's _SUCCESS and Excel's lock files.
NOT_DATA = (".", "_", "~$")


def find_files(source: str | Path, *, any_name: bool = False) -> list[Path]:
    """The files that a path, folder or glob stands for, with part-2 before part-10."""
    path = Path(source).expanduser()
    if path.is_dir():
        inside = (
            p for p in path.rglob("*") if not any(n.startswith(NOT_DATA) for n in p.relative_to(path).parts)
        )
        files = [file for file in inside if file.is_file() and (any_name or format_of_name(file))]
        if not files:
            raise InputError(f"The folder {source} holds no file in a known format; name the file to read.")
        if len(set(map(format_of_name, files))) > 1:
            raise InputError(
                f"The folder {source} holds files of several formats; pick some with a glob such as "
                f"'{path / '*'}{files[0].suffix}'."
            )
    elif path.exists():
        return [path]
    else:
        matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207 (Path.glob needs a root)
        files = [file for file in matches if file.is_file() and file.name != "_SUCCESS"]
        if not files:
            raise InputError(f"There is no file at {source}; check the path.")
    # Spark leaves a file of no bytes for a partition with no rows.
    return sorted([file for file in files if file.stat().st_size] or files, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, Path]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), path


@contextmanager
def open_shards(
    name: str, files: list[Path], open_file: Callable[[Path], AbstractContextManager[Table]]
) -> Iterator[Table]:
    """One table with every shard's columns, matched by name. Only one shard is open at a time."""
    names: dict[str, str] = {}
    schemas, header_is_assumed, remarks = [], False, []
    for file in files:
        with open_file(file) as shard:
            # An empty JSON array has no columns of its own to add.
            if not shard.head and (names or file != files[-1]):
                continue
            for key, column in zip(_keys(shard), shard.columns, strict=True):
                names.setdefault(key, column)
            schemas.append(shard.schema)
            header_is_assumed |= shard.header_is_assumed
            remarks += [f"{file.name}: {remark}" for remark in shard.remarks]
    sizes = [file.stat().st_size for file in files]
    current, bytes_done, current_size = shard, 0, 0

    def rows() -> Generator[Row]:
        nonlocal current, bytes_done, current_size
        for file, size in zip(files, sizes, strict=True):
            with open_file(file) as current:
                current_size, positions = size, {key: p for p, key in enumerate(_keys(current))}
                order = [positions.get(key) for key in names]
                for row in current:
                    row.cells = [None if position is None else row.cells[position] for position in order]
                    row.problem = row.problem and f"{file.name}: {row.problem}"
                    yield row
            bytes_done, current_size = bytes_done + size, 0

    def fraction_read() -> float:
        return (bytes_done + current_size * (current.fraction_read() or 0)) / sum(sizes)

    schema = schemas[0] if all(s is not None and s == schemas[0] for s in schemas) else None
    with closing(rows()) as stream:
        yield Table(name, list(names.values()), stream, remarks, header_is_assumed, schema, fraction_read)


def _keys(table: Table) -> list[str]:
    return distinct_names([name_key(column) for column in table.columns])
