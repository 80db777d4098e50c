"""Reading and writing users' files. Every command reads its input through `open_table`."""

from deadpan.tables.cells import cell_text
from deadpan.tables.columns import find_column, find_text_column
from deadpan.tables.reading import open_table
from deadpan.tables.table import Row, Table
from deadpan.tables.writing import write_table

__all__ = ["Row", "Table", "cell_text", "find_column", "find_text_column", "open_table", "write_table"]
