"""Bytes to text and back."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from deadpan.support.errors import InputError
from deadpan.tables.table import MAX_LINE_CHARACTERS
from deadpan.text.characters import UNDECODED

PIECE_CHARACTERS = 1 << 16


def text_pieces(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[str]:
    """The text of a file, a line at a time and with its line ends; a long line comes in pieces."""
    try:
        # Bad bytes are let through and looked for, because a decoder's own error can't tell the line.
        text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="")
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding; give --encoding one such as cp1252.") from None
    line = 1
    try:
        piece = text.readline(PIECE_CHARACTERS).removeprefix("\ufeff")
        while piece:
            if not piece.isascii() and UNDECODED.search(piece):
                raise UnicodeError
            if piece[-1] == "\r" and len(piece) >= PIECE_CHARACTERS - 1:  # perhaps cut between \r and \n
                following = text.readline(PIECE_CHARACTERS)
                if following == "\n":
                    piece += following
                elif following:
                    yield piece
                    piece, line = following, line + 1
                    continue
            yield piece
            line += piece[-1] in "\r\n"
            piece = text.readline(PIECE_CHARACTERS)
    except UnicodeError:
        raise InputError(
            f"Line {line} of {name} is not {encoding or 'UTF-8'} text; "
            "name the file's encoding with --encoding, such as cp1252 or utf-16."
        ) from None
    finally:
        if not stream.closed:
            text.detach()


def text_lines(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[str]:
    pieces: list[str] = []
    line = 1
    for piece in text_pieces(stream, name, encoding):
        pieces.append(piece)
        if piece[-1] in "\r\n":
            yield "".join(pieces)
            pieces, line = [], line + 1
        elif len(pieces) * PIECE_CHARACTERS > MAX_LINE_CHARACTERS:
            raise too_long(name, line)
    if pieces:
        yield "".join(pieces)


def too_long(name: str, line: int) -> InputError:
    return InputError(
        f"The row at line {line} of {name} is longer than {MAX_LINE_CHARACTERS:,} characters; "
        "check that the file is a table, or split that row."
    )


@contextmanager
def as_utf8(stream: BinaryIO) -> Iterator[TextIO]:
    """Write text to a stream, and leave it open."""
    text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()
