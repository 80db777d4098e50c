"""Which files a job reads and writes, and refusing the ones that it must not replace."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from deadpan.scoring.request import Request
from deadpan.support.errors import InputError
from deadpan.tables.formats import FORMATS, Format, format_named, format_of_name, is_gzip_name
from deadpan.tables.shards import STANDARD_STREAM, find_files
from deadpan.tables.writing import output_format


@dataclass(frozen=True)
class Target:
    """One output, and the file or shards that it is made from."""

    source: str | Path
    format: Format
    path: Path | None = None  # None for standard output


@dataclass(frozen=True)
class Plan:
    inputs: list[Path]
    targets: list[Target]
    # Where outputs are made before they appear. None where they go to a pipe or device.
    work_folder: Path | None = None

    @property
    def prints_rows(self) -> bool:
        return self.targets[0].path is None


def make_plan(request: Request) -> Plan:
    from_stdin = str(request.source) == STANDARD_STREAM
    inputs = [] if from_stdin else find_files(request.source, any_name=bool(request.input_format))
    plan = _plan(request, inputs)
    identities = ({_identity(sys.stdin)} if from_stdin else set(map(_identity, inputs))) - {None}
    for target in plan.targets:
        if _identity(target.path or sys.stdout) in identities:
            raise InputError(f"{target.path or 'The output'} is also the input; give -o another name.")
    refuse_existing(plan, request)
    return plan


def refuse_existing(plan: Plan, request: Request) -> None:
    for target in plan.targets:
        if target.path and target.path.is_file() and not request.overwrite:
            raise InputError(
                f"{target.path} already exists; add --overwrite to replace it, or give another name."
            )


def _plan(request: Request, inputs: list[Path]) -> Plan:
    destination = request.destination
    if destination is None:  # with --group-by, the shares are the result
        destination = os.devnull if request.group_by else STANDARD_STREAM
    path, stream_format = Path(destination).expanduser(), format_named(request.format or "csv")
    if str(destination) in (STANDARD_STREAM, "/dev/stdout"):
        if stream_format.binary and sys.stdout.isatty():
            raise InputError(f"A terminal can't show {request.format}; name a file with -o.")
        return Plan(inputs, [Target(request.source, stream_format)])
    if (
        path.is_dir()
        or str(destination).endswith(("/", os.sep))
        or (len(inputs) > 1 and _is_new_bare_name(path))
    ):
        return Plan(inputs, _one_target_a_shard(request, inputs, path), path / ".deadpan")
    if path.exists() and not path.is_file():  # a pipe or a device, which must be written to and not replaced
        return Plan(inputs, [Target(request.source, stream_format, path)])
    target = Target(request.source, output_format(path, request.format), path)
    if format_of_name(path) not in (None, target.format, FORMATS["txt"]):
        raise InputError(f"--format {request.format} contradicts the name {path}; change one of them.")
    return Plan(inputs, [target], path.resolve().with_name(f".{path.resolve().name[:60]}.deadpan"))


def _is_new_bare_name(path: Path) -> bool:
    return not path.suffix and not path.exists()


def _one_target_a_shard(request: Request, inputs: list[Path], folder: Path) -> list[Target]:
    if not inputs or request.sample:
        raise InputError(
            f"{folder} is a folder, but a sample or standard input makes one file; name that file."
        )
    root = Path(request.source).expanduser()
    if not root.is_dir():
        root = Path(os.path.commonpath([file.resolve().parent for file in inputs]))
    targets = []
    for file in inputs:
        path = folder / (file if file.is_relative_to(root) else file.resolve()).relative_to(root)
        if request.format:
            path = (path.with_suffix("") if is_gzip_name(path) else path).with_suffix(f".{request.format}")
        targets.append(Target(file, output_format(path, request.format), path))
    if len({target.path for target in targets}) < len(targets):
        raise InputError(
            f"Two shards would get the same name in {folder}; rename one, or leave out --format."
        )
    return targets


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """What a regular file shares with its links, and with a stream that is redirected to it."""
    with suppress(OSError, ValueError):
        handle = file if isinstance(file, Path) else file.fileno()
        if os.path.isfile(handle):  # noqa: PTH113 (Path takes no file descriptor)
            status = os.stat(handle)  # noqa: PTH116
            return status.st_dev, status.st_ino
    return None
