"""JSON Lines and JSON arrays. One reader takes both, since each is often saved under the other's name."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, BinaryIO, NamedTuple

from deadpan.support.errors import InputError
from deadpan.tables.cells import distinct_names, json_text
from deadpan.tables.decoding import PIECE_CHARACTERS, as_utf8, text_pieces, too_long
from deadpan.tables.header import no_table
from deadpan.tables.table import MAX_LINE_CHARACTERS, Output, ReadOptions, Row, Table

MAX_KEYS = 16_000
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
LINE_BREAK = re.compile(r"[\r\n]\s*")


class JsonSource(NamedTuple):
    """An object as it was typed, which keeps its numbers' digits and tells a missing key from null."""

    text: str


def read_json(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    # A first pass finds the keys that appear late, and bad JSON before any work is spent on the file.
    keys: dict[str, None] = {}
    for record, _, line in _records(stream, name, options):
        keys.update(dict.fromkeys(record))
        if len(keys) > MAX_KEYS:
            raise InputError(
                f"{name} has more than {MAX_KEYS:,} different keys by line {line}; "
                "save it as one object a row, with column names for keys."
            )
    if not stream.tell():
        raise no_table(name)
    stream.seek(0)
    columns = list(keys) or ["text"]
    rows = (
        Row([record.get(key) for key in columns], line, original=JsonSource(text), characters=len(text))
        for record, text, line in _records(stream, name, options)
    )
    return Table(name, columns, rows)


def write_json_lines(stream: BinaryIO, output: Output) -> None:
    with as_utf8(stream) as text:
        text.writelines(f"{record}\n" for record in _objects(output))


def write_json_array(stream: BinaryIO, output: Output) -> None:
    with as_utf8(stream) as text:
        text.write("[")
        text.writelines(f"{',' if n else ''}\n{record}" for n, record in enumerate(_objects(output)))
        text.write("\n]\n")


def _objects(output: Output) -> Iterator[str]:
    names = distinct_names(output.header)
    for row in output.rows:
        if isinstance(row.original, JsonSource) and output.added:
            # A line break can't be inside a JSON string, so it is only layout.
            opening = LINE_BREAK.sub("", row.original.text)[:-1].rstrip()
            added = json_text(dict(zip(output.added, row.cells[len(output.columns) :], strict=True)))
            yield added if opening == "{" else f"{opening}, {added[1:]}"
        else:
            yield json_text(dict(zip(names, row.cells, strict=True)))


def _records(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[tuple[dict[str, Any], str, int]]:
    """Each row's object, with its source text and line."""
    scanner = _Scanner(text_pieces(stream, name, options.encoding), name)
    in_array = scanner.skip("[")
    while scanner.peek():
        if in_array and scanner.skip("]"):
            if scanner.peek():
                raise scanner.refusal("it goes on after the end of the array")
            return
        line = scanner.line()
        value, text = scanner.value()
        if isinstance(value, dict):
            yield value, text, line
        elif value is None or isinstance(value, str):
            yield {"text": value}, f'{{"text": {text}}}', line
        else:
            raise scanner.refusal("a row must be an object or a text")
    if in_array:
        raise scanner.refusal("the array is never closed, so the file may be cut short")


def _exact_number(text: str) -> float | Decimal:
    number = float(text)
    return number if repr(number) == text or Decimal(repr(number)) == Decimal(text) else Decimal(text)


class _Scanner:
    """Takes JSON values one after another from text that is never all in memory."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._decode = json.JSONDecoder(parse_float=_exact_number).raw_decode
        self._buffer, self._position = "", 0
        self._line, self._counted = 1, 0

    def peek(self) -> str:
        """The first character of the next value, or nothing at the end of the file."""
        while True:
            gap = BETWEEN_VALUES.match(self._buffer, self._position)
            assert gap
            self._position = gap.end()
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def skip(self, bracket: str) -> bool:
        found = self.peek() == bracket
        self._position += found
        return found

    def value(self) -> tuple[Any, str]:
        while True:
            try:
                value, end = self._decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                offset = error.pos - self._position
                if not (may_go_on and self._read_more()):
                    self._position += offset
                    raise self.refusal(error.msg.removesuffix(" at").lower()) from None
            except RecursionError, ValueError, ArithmeticError:
                raise self.refusal("a value is nested too deeply or a number is too long") from None
            else:
                text, self._position = self._buffer[self._position : end], end
                return value, text

    def line(self) -> int:
        passed = self._buffer[self._counted : self._position]
        self._line += passed.count("\n") + passed.count("\r") - passed.count("\r\n")
        self._counted = self._position
        return self._line

    def refusal(self, cause: str) -> InputError:
        return InputError(f"Line {self.line()} of {self._name} can't be read as JSON ({cause}); mend it.")

    def _read_more(self) -> bool:
        """Double the unread text, so that a huge value is parsed a few times and not once a piece."""
        line, unread = self.line(), self._buffer[self._position :]
        if len(unread) > MAX_LINE_CHARACTERS:
            raise too_long(self._name, line)
        pieces, characters = [unread], 0
        for piece in self._pieces:
            pieces.append(piece)
            characters += len(piece)
            if characters > max(len(unread), PIECE_CHARACTERS):
                break
        self._buffer, self._position, self._counted = "".join(pieces), 0, 0
        return characters > 0
