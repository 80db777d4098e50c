"""Reading, checking and merging the TOML files that users write."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from deadpan.support.errors import InputError, quoted

Ranges = Mapping[str, tuple[float, float]]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {path} as TOML: {error}.") from error


def read_changes(
    name: str | Path, kind: str, built_in: Mapping[str, Path], parent: str
) -> tuple[Path, str, dict[str, Any]]:
    """The file of a recipe or profile, the built-in one that it extends, and its other keys."""
    path, known = built_in.get(str(name)) or Path(name).expanduser(), quoted(sorted(built_in))
    if not path.is_file():
        raise InputError(f"No {kind} is named {name}; use {known} or a TOML file.")
    changes = read_toml(path)
    parent = str(changes.pop("extends", parent))
    if parent not in built_in:
        raise InputError(f"In {path}, `extends` must be one of {known}.")
    return path, parent, changes


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A table within `changes` alters the one in `base`, and does not replace it."""
    return base | {
        key: merged(base[key], value) if type(value) is type(base.get(key)) is dict else value
        for key, value in changes.items()
    }


def check_table(table: dict[str, Any], kind: Any, path: Path, ranges: Ranges | None = None) -> None:
    """A misspelt key or a value of the wrong type would otherwise surface after minutes of training."""
    types: dict[str, Any] = {entry.name: entry.type for entry in fields(kind)}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"In {path}, {key!r} is unknown here; the keys are {quoted(types, most=30)}.")
        expected = get_origin(types[key]) or types[key]
        if expected is Literal:
            valid, wanted = value in get_args(types[key]), f"one of {quoted(get_args(types[key]))}"
        elif expected in (int, float):
            least, most = (ranges or {}).get(key, (0, math.inf))
            valid = type(value) in (int, expected) and least <= value <= most
            wanted = f"a {'whole ' if expected is int else ''}number "
            wanted += f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        else:
            valid, wanted = isinstance(value, expected), f"a {expected.__name__}"
        if not valid:
            raise InputError(f"In {path}, {key} is {value!r} but must be {wanted}.")
