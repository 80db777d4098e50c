import pytest

from deadpan.support.atomic import atomically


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
