"""Run the cells that a folder lacks, and write its tables."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from deadpan.study.estimate import estimate_hours
from deadpan.study.grid import Cell
from deadpan.study.markdown import write_markdown
from deadpan.study.plot import draw
from deadpan.study.profile import Profile, load_profile
from deadpan.study.records import read_records, record_path, write_record
from deadpan.study.running import Data, lacking, run_cell
from deadpan.study.tables import make_tables
from deadpan.support.atomic import atomically, check_writable
from deadpan.support.errors import InputError
from deadpan.support.messages import say

PAGE_FILE, JSON_FILE, PLOT_FILE = "tables.md", "tables.json", "tables.png"


def reproduce(
    profile: str | Path = "cpu",
    *,
    out: str | Path | None = None,
    cells: Sequence[str] = (),
    elmo: str | Path | None = None,
    vectors: str | Path | None = None,
    dry_run: bool = False,
) -> Path:
    """Run the paper's experiments, and return the page of tables. Finished cells are skipped.

    `cells` are patterns of CORPUS/MODEL/SPLIT, such as "sarctwitter/bert*". A dry run says what is left to
    do, and writes the tables from what is stored.
    """
    plan = _with_files(load_profile(profile), {"elmo": elmo, "vectors": vectors})
    folder = Path(out or Path("results", plan.name)).expanduser()
    _check_folder(folder, plan)
    chosen = _chosen(plan, [cells] if isinstance(cells, str) else cells)
    pending = [cell for cell in chosen if not record_path(folder, cell).exists()]
    lacks = {cell: lack for cell in pending if (lack := lacking(cell, plan))}
    if len(lacks) == len(chosen) and not dry_run:
        raise InputError(lacks[pending[0]])
    for lack, count in Counter(lacks.values()).items():
        say(f"Leaving out {count} of the cells: {lack}")
    ready, data = [cell for cell in pending if cell not in lacks], Data(plan)

    say(f"Cells: {len(chosen) - len(pending)} finished, {len(ready)} to run{_duration(ready, plan, data)}")
    _write_tables(folder, plan)
    try:
        for number, cell in enumerate(ready, 1):
            say(f"[{number}/{len(ready)}] {cell}")
            if not dry_run and not record_path(folder, cell).exists():  # another run may share the folder
                write_record(folder, run_cell(cell, plan, data))
    finally:
        if ready and not dry_run:
            _write_tables(folder, plan)
    return folder / PAGE_FILE


def _with_files(plan: Profile, files: dict[str, str | Path | None]) -> Profile:
    paths = {kind: Path(file).expanduser().absolute() for kind, file in files.items() if file}
    for kind, path in paths.items():
        if not path.exists():
            raise InputError(f"{path} does not exist; check --{kind}.")
    return replace(plan, embeddings=plan.embeddings | {kind: str(path) for kind, path in paths.items()})


def _check_folder(folder: Path, plan: Profile) -> None:
    check_writable(folder)
    if others := {record.profile for record in read_records(folder)} - {plan.name}:
        raise InputError(
            f"{folder} holds results of the profile {min(others)}; choose another folder with -o."
        )
    taken = [name for name in (PAGE_FILE, JSON_FILE, PLOT_FILE) if (folder / name).exists()]
    if taken and not (folder / "records").is_dir():
        raise InputError(f"{folder / taken[0]} would be replaced; choose another folder with -o.")


def _chosen(plan: Profile, patterns: Sequence[str]) -> list[Cell]:
    """A pattern may stop after the corpus or the model."""

    def fits(cell: Cell, pattern: str) -> bool:
        return fnmatchcase(str(cell), pattern) or fnmatchcase(str(cell), f"{pattern.rstrip('/')}/*")

    cells = plan.cells()
    for pattern in patterns:
        if not any(fits(cell, pattern) for cell in cells):
            raise InputError(
                f"No cell of the profile {plan.name} matches {pattern!r}; they are named like "
                "sarctwitter/bert/0, and --dry-run lists them."
            )
    return [cell for cell in cells if any(fits(cell, pattern) for pattern in patterns or ["*"])]


def _duration(cells: list[Cell], plan: Profile, data: Data) -> str:
    if not (hours := estimate_hours(cells, plan, data))[1]:
        return ""
    scale, unit = (60, "min") if hours[1] < 2 else (1, "hours") if hours[1] < 72 else (1 / 24, "days")
    least, most = (f"{max(1, bound * scale):,.0f}" for bound in hours)
    return f". Fine-tuning will take about {least if least == most else f'{least} to {most}'} {unit} here"


def _write_tables(folder: Path, plan: Profile) -> None:
    (folder / "records").mkdir(parents=True, exist_ok=True)
    tables = make_tables(read_records(folder))
    with atomically(folder / JSON_FILE) as partial:
        partial.write_text(json.dumps({"profile": plan.name, "tables": tables}, indent=1) + "\n", "utf-8")
    with atomically(folder / PAGE_FILE) as partial:
        partial.write_text(write_markdown(tables, plan.name, PLOT_FILE), "utf-8")
    with atomically(folder / PLOT_FILE) as partial:
        draw(tables, partial)
