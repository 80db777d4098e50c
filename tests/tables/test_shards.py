import gzip

import pytest

from deadpan import InputError


@pytest.mark.parametrize("pattern", ["", "part-*"])
def test_shards_join_in_order_with_columns_matched_by_name(pattern, tmp_path, save, read):
    save("Text;late;ID\nc;x;3\n", "part-10.csv")
    save(gzip.compress(b"id,text\n2,b\n"), "part-2.csv.gz")
    save("id,text\n1,a\n", "part-1.csv")
    save("", "part-3.csv")
    save("", "_SUCCESS")
    save("junk", ".part-1.csv")
    assert read(tmp_path / pattern) == [
        ["id", "text", "late"],
        ["1", "a", None],
        ["2", "b", None],
        ["3", "c", "x"],
    ]


def test_a_problem_names_its_shard(tmp_path, save, read):
    save("id,text\n1,a\n", "a.csv")
    save("id,text\n2\n", "b.csv")
    assert read(tmp_path)[2][-1].startswith("b.csv: line 2 ")


def test_refusals(tmp_path, save, read):
    with pytest.raises(InputError, match="holds no file"):
        read(tmp_path)
    with pytest.raises(InputError, match="no file at"):
        read(tmp_path / "*.csv")
    save("text\na\n", "a.csv")
    save("About these files", "README.txt")
    with pytest.raises(InputError, match="several formats"):
        read(tmp_path)
