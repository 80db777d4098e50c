"""Where the public corpora come from, where they live, and fetching them."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from deadpan.corpora.readers.files import find
from deadpan.support.atomic import atomically
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.machine import cache_folder
from deadpan.support.messages import say


def data_folder() -> Path:
    return Path(os.environ.get("DEADPAN_DATA") or cache_folder() / "data").expanduser()


@dataclass(frozen=True, kw_only=True)
class Source:
    """One table of sources.toml, which explains the fields."""

    name: str
    citation: str
    labelled_by: str
    licence: str
    address: str
    files: dict[str, str]
    other_layouts: list[list[str]] = field(default_factory=list)
    sample: list[str] = field(default_factory=list)
    by_hand: str = ""

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    @property
    def file_names(self) -> list[str]:
        return [PurePosixPath(path).name for path in self.files]

    def is_present(self) -> bool:
        return self.is_whole() or bool(self.sample and self._has(self.sample))

    def is_whole(self) -> bool:
        return any(self._has(layout) for layout in (self.file_names, *self.other_layouts))

    def _has(self, names: list[str]) -> bool:
        return all(find(self.folder / name) for name in names)

    def absence(self, corpus: str) -> str:
        """How to get the files, if they are missing."""
        if self.is_present():
            return ""
        remedy = self.instructions() if self.by_hand else f"run `deadpan data fetch {corpus}`"
        return f"{corpus} is not in {self.folder}; {remedy}, or set DEADPAN_DATA to the folder that holds it."

    def instructions(self) -> str:
        return f"go to {self.address}, {self.by_hand}, and put {', '.join(self.file_names)} in {self.folder}"

    def fetch(self, mirror: str | None = None) -> None:
        """Download the missing files, from the publisher or from a mirror laid out like the data folder."""
        if self.is_whole():
            return
        if self.by_hand and not mirror:
            raise InputError(f"{self.name} has no direct download; {self.instructions()}.")
        for name, (path, sha256) in zip(self.file_names, self.files.items(), strict=True):
            if not find(self.folder / name):
                url = f"{mirror.rstrip('/')}/{self.name}/{name}" if mirror else self.address + path
                _download(url, sha256, self.folder / name)


def _download(url: str, sha256: str, destination: Path) -> None:
    import pooch  # slow to import, and only this needs it

    say(f"Fetching {url}")
    with atomically(destination) as partial:
        try:
            pooch.HTTPDownloader()(url, partial, None)
        except OSError as error:  # requests' errors are OSErrors
            raise DeadpanError(f"Could not fetch {url} ({error}); or save it as {destination}.") from error
        found = pooch.file_hash(partial)
        if not sha256:
            say(f"No hash is known for {destination.name}, so it is unchecked; its SHA-256 is {found}.")
        elif found != sha256:
            raise DeadpanError(f"{url} has SHA-256 {found} instead of {sha256}, so it was not kept.")


SOURCES = {
    name: Source(name=name, **fields)
    for name, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
