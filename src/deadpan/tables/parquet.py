"""Parquet. Rows that came from Parquet go back as the same Arrow data, so every type survives."""

import pickle
import tempfile
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from deadpan.support.errors import InputError
from deadpan.tables.cells import cell_text, distinct_names
from deadpan.tables.table import MAX_ROW_CHARACTERS, Output, ReadOptions, Row, Table, take_rows
from deadpan.text.characters import encodable

READ_ROWS = 1024
GROUP_ROWS = 16_384
# Spark and Avro list the columns again in the metadata. A copy of that list would lack the added ones.
COLUMN_LISTS = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema", b"avro.schema")
ARROW_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    bytes: pa.binary(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
}


class ArrowSource(NamedTuple):
    batch: Any
    position: int

    def __deepcopy__(self, memo: object) -> ArrowSource:
        """A copy holds this row alone, and lets the rest of its batch be freed."""
        return ArrowSource(pa.concat_batches([self.batch.slice(self.position, 1)]), 0)


def read_parquet(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    rows_read = 0

    def rows() -> Iterator[Row]:
        nonlocal rows_read
        try:
            for batch in file.iter_batches(_rows_a_batch(file.metadata), use_threads=False):
                size = min(batch.nbytes // max(batch.num_rows, 1), MAX_ROW_CHARACTERS)
                for position, cells in enumerate(zip(*map(_python_values, batch.columns), strict=True)):
                    rows_read += 1
                    yield Row(list(cells), rows_read, original=ArrowSource(batch, position), characters=size)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise _damaged(name) from error

    try:
        # Without these two options a whole row group is read at once, however large.
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(name) from error
    schema, total = file.schema_arrow, max(file.metadata.num_rows, 1)
    return Table(name, schema.names, rows(), schema=schema, fraction_read=lambda: rows_read / total)


def write_parquet(stream: BinaryIO, output: Output) -> None:
    if output.schema is None:
        return _write_inferring_types(stream, output)
    added = [pa.field(name, ARROW_TYPES[kind]) for name, kind in output.added.items()]
    metadata = {
        key: value for key, value in (output.schema.metadata or {}).items() if key not in COLUMN_LISTS
    }
    schema = pa.schema([*output.schema, *added], metadata)
    with pq.ParquetWriter(stream, schema) as writer:
        for rows in _row_groups(output):
            arrays = pa.Table.from_batches(_original_slices(rows), output.schema).columns
            for field in added:
                arrays.append(pa.array([row.cells[len(arrays)] for row in rows], field.type))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or is not a Parquet file; export it again.")


def _rows_a_batch(metadata: Any) -> int:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    row_size = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
    return int(max(1, min(READ_ROWS, MAX_ROW_CHARACTERS // (row_size + 1))))


def _python_values(column: Any) -> Any:
    try:
        readable = _without_nanoseconds(column.type)
        return (column if readable == column.type else column.cast(readable)).to_pylist()
    except OverflowError:  # a date beyond Python's years
        return column.cast(pa.string()).to_pylist()


def _without_nanoseconds(kind: Any) -> Any:
    """Python's times stop at microseconds, so finer ones are read as text."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_nanoseconds(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(kind.key_field, kind.item_field.with_type(_without_nanoseconds(kind.item_type)))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        items = _without_nanoseconds(kind.value_type)
        return kind if items == kind.value_type else pa.large_list(items)
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def _row_groups(output: Output) -> Iterator[list[Row]]:
    rows = iter(output.rows)
    while group := take_rows(rows, GROUP_ROWS):
        yield group


def _original_slices(rows: list[Row]) -> Iterator[Any]:
    """The rows' Arrow data, with one slice for each run of neighbours."""
    sources = enumerate(row.original for row in rows)
    for _, neighbours in groupby(sources, lambda item: (id(item[1].batch), item[1].position - item[0])):
        run = [source for _, source in neighbours]
        yield run[0].batch.slice(run[0].position, len(run))


def _write_inferring_types(stream: BinaryIO, output: Output) -> None:
    """The last row can change a column's type, so the rows wait on disk until all have been seen."""
    kinds: list[set[object]] = [set() for _ in output.columns] + [{kind} for kind in output.added.values()]
    with tempfile.TemporaryFile(dir=output.scratch) as waiting:
        groups = 0
        for rows in _row_groups(output):
            columns = list(zip(*(row.cells for row in rows), strict=True))
            for seen, cells in zip(kinds, columns, strict=True):
                seen.update(_kind(cell) for cell in cells if cell is not None)
            pickle.dump(columns, waiting)
            groups += 1
        names = distinct_names([encodable(name) for name in output.header])
        schema = pa.schema(zip(names, map(_arrow_type, kinds), strict=True))
        waiting.seek(0)
        with pq.ParquetWriter(stream, schema) as writer:
            for _ in range(groups):
                arrays = list(map(_array, pickle.load(waiting), schema.types, strict=True))
                writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _kind(cell: object) -> object:
    if type(cell) is int and abs(cell) > 2**53:  # too long for a float
        return "long" if -(2**63) <= cell < 2**63 else str
    return str if isinstance(cell, datetime) and cell.tzinfo else type(cell)


def _arrow_type(kinds: set[object]) -> Any:
    """The type that holds all these kinds of value exactly. Text holds any."""
    if kinds == {int, float}:
        return pa.float64()
    if kinds and kinds <= {int, "long"}:
        return pa.int64()
    return next((arrow for kind, arrow in ARROW_TYPES.items() if kinds == {kind}), pa.string())


def _array(cells: tuple[Any, ...], kind: Any) -> Any:
    if kind == pa.string():
        cells = tuple(None if cell is None else encodable(cell_text(cell)) for cell in cells)
    return pa.array(cells, kind)
