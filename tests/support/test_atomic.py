import pytest

from deadpan.support.atomic import atomically, check_writable
from deadpan.support.errors import InputError


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError, match="full"), atomically(tmp_path / "a.txt") as new:
        new.write_text("half")
        raise OSError("disk full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "old")]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("first", "second"):
        with atomically(tmp_path / "deep" / "model") as new:
            new.mkdir()
            (new / name).touch()
    assert [path.name for path in (tmp_path / "deep").rglob("*")] == ["model", "second"]


def test_a_folder_that_can_be_made_is_writable_and_one_under_a_file_is_not(tmp_path):
    check_writable(tmp_path / "not" / "yet")
    (tmp_path / "a.txt").touch()
    with pytest.raises(InputError, match=r"a\.txt is not a writable folder"):
        check_writable(tmp_path / "a.txt" / "model")
