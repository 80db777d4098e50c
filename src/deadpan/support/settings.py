"""Reading the TOML files that users write."""

import tomllib
from pathlib import Path
from typing import Any

from deadpan.support.errors import InputError


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {path} as TOML: {error}.") from error
