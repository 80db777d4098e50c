"""How much a server takes on."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Limits:
    body_bytes: int = 1 * MEGABYTE
    body_seconds: float = 60  # for a body to arrive, so that a stalled one holds up nothing
    texts: int = 1_000
    queue: int = 20_000  # in the units of `batching.size`, each about a tweet
    file_bytes: int = 20 * MEGABYTE
    file_rows: int = 200_000
    files_at_once: int = 3

    @property
    def unpacked_file_bytes(self) -> int:
        return 10 * self.file_bytes

    @property
    def file_body_bytes(self) -> int:
        """A file travels as base64, and to be downloaded, with a score and a note for each row."""
        return self.file_bytes * 4 // 3 + 120 * self.file_rows
