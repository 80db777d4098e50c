import json
from decimal import Decimal

import pytest

from deadpan import InputError

ROWS = [["id", "text"], [1, "café"], [2, None]]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.NDJSON", "a"])
@pytest.mark.parametrize(
    "content",
    [
        '{"id":1,"text":"café"}\n{"id":2}\n',
        '\ufeff{"id":1,"text":"caf\\u00e9"}\r\r  \r{"text":null,"id":2}',
        '[{"id":1,"text":"café"},{"id":2},]',
        json.dumps([{"id": 1, "text": "café"}, {"id": 2}], indent=2),
        '{\n "id": 1,\n "text": "café"\n}\n{\n "id": 2\n}\n',
    ],
)
def test_either_layout_under_either_name(content, name, save, read):
    assert read(save(content, name)) == ROWS


def test_a_key_that_appears_late_is_a_column(save, read):
    rows = read(save('{"text":"a"}\n' * 6000 + '{"text":"b","late":{"x":[1]}}', "a.jsonl"))
    assert (rows[0], rows[1], rows[-1]) == (["text", "late"], ["a", None], ["b", {"x": [1]}])


def test_an_array_longer_than_the_buffer(save, read):
    records = [{"text": "é" * (n * 997 % 9000), "ok": n % 2 == 0, "n": -n / 7} for n in range(150)]
    assert read(save(json.dumps(records), "a.json"))[1:] == [list(record.values()) for record in records]


def test_numbers_keep_their_digits(save, read):
    path = save('{"a":12345678901234567890123,"b":0.12345678901234567890123,"c":1.5}', "a.jsonl")
    assert read(path)[1] == [12345678901234567890123, Decimal("0.12345678901234567890123"), 1.5]


def test_an_array_of_texts(save, read):
    assert read(save('["a", null, "b"]', "a.json")) == [["text"], ["a"], [None], ["b"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text":"a"}\n' * 6000 + '{"text":"b\n{"text":"c"}\n', "Line 6001 "),
        ('{"text":"a"}\n{"text":', "Line 2 "),
        ('[{"text":"a"},\n', "never closed"),
        ('["a","b"]\n["c","d"]\n', "Line 2 .* after the end"),
        ("[1, 2]", "object or a text"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_bad_json_names_its_line(content, message, save, read):
    with pytest.raises(InputError, match=message):
        read(save(content, "a.jsonl"))
