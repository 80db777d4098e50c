import pytest

from deadpan.tables import open_table


@pytest.fixture
def save(tmp_path):
    def save(content, name="comments.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read():
    """A file's header and rows, with the problem of any row that has one after its cells."""

    def read(path, **options):
        with open_table(path, **options) as table:
            return [
                table.columns,
                *([*row.cells, row.problem] if row.problem else row.cells for row in table),
            ]

    return read
