import gzip

import numpy as np
import pytest

from deadpan import InputError
from deadpan.baselines.vectors import read_vectors

TABLE = {
    "great": [1, 2, 3],
    "Great": [4, 5, 6],
    "café": [7, 8, 9],
    "2": [0.5, -0.25, 1e-3],
    "rain": [1, 1, 1],
}
GLOVE = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in TABLE.items())


def binary(ending):
    entries = (word.encode() + b" " + np.array(vector, "<f4").tobytes() for word, vector in TABLE.items())
    return b"5 3\n" + ending.join(entries) + ending


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("word2vec.vec", b"5 3\n" + GLOVE.replace("\n", " \n").encode()),
        ("windows.txt", ("\n" + GLOVE + "\n").replace("\n", "\r\n").encode()),
        ("old-mac.txt", GLOVE.replace("\n", "\r").encode()),
        ("half-a-character.txt", b"caf\xc3 0 0 0\n" + GLOVE.encode()),
        ("marked.txt", GLOVE.encode("utf-8-sig")),
        ("spaces.txt", GLOVE.replace("café", "rain @ . 9 9 9\ncafé").encode()),
        ("google.bin", binary(b"")),
        ("original.bin", binary(b"\n")),
        ("google.bin.gz", gzip.compress(binary(b""))),
    ],
)
def test_every_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    vectors = read_vectors(tmp_path / name, ["Great", "GREAT", "café", "2", "5", "unheard", "rain"])
    expected = [TABLE["Great"], TABLE["great"], TABLE["café"], TABLE["2"], [0] * 3, [0] * 3, [1] * 3]
    np.testing.assert_allclose(vectors, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bin", binary(b"")[:-3], "cut short"),
        ("cut.txt", GLOVE.encode()[:-3], "cut short"),
        ("text.bin", GLOVE.encode(), "Can't read"),
        ("wide.txt", GLOVE.encode("utf-16"), "UTF-8"),
        ("plain.gz", GLOVE.encode(), "Can't read"),
        ("empty.txt", b"", "none of the texts' words"),
        ("words.txt", b"great\nrain\n", "no numbers"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / name, ["great", "rain"])
