"""The paper's Tables 3 to 12 as data, from the stored records and the published figures."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from deadpan.study.comparing import gain_over
from deadpan.study.grid import CLEAN, CONFOUNDED, GRID, MODELS, papers_splits
from deadpan.study.records import Record
from deadpan.support.settings import read_toml

Table = dict[str, Any]
Runs = defaultdict[tuple[str, str], list[Record]]  # by corpus and model
PUBLISHED = read_toml(Path(__file__).with_name("published.toml"))


def make_tables(records: Sequence[Record]) -> list[Table]:
    runs: Runs = defaultdict(list)
    for record in records:
        runs[record.corpus, record.model].append(record)
    tables = [_sizes(published, records) for published in PUBLISHED["sizes"]]
    tables += [_tasks(runs), *(_results(published, runs) for published in PUBLISHED["results"])]
    return sorted(tables, key=lambda table: table["table"])


def _sizes(published: Table, records: Sequence[Record]) -> Table:
    found = next((record for record in records if record.corpus == published["corpus"]), None)
    rows = [
        {"class": name, "paper": counts, "ours": found.sizes[name] if found else None}
        for name, counts in published["rows"].items()
    ]
    data = _name_of(found) if found else published["corpus"]
    return {"table": published["table"], "kind": "sizes", "data": data, "rows": rows}


def _tasks(runs: Runs) -> Table:
    rows = [
        {"task": task, "paper": figures} | _summary(runs[task, "bert"], ("macro_f1", "accuracy"))
        for task, figures in PUBLISHED["tasks"].items()
    ]
    return {"table": 6, "kind": "tasks", "rows": rows}


def _results(published: Table, runs: Runs) -> Table:
    corpus, figures = published["corpus"], published["rerun"]
    rows = [_row(corpus, model, runs) | {"paper": figures.get(model)} for model in GRID[corpus]]
    for row in rows:
        if MODELS[row["model"]].task:
            row["papers_gain"] = _papers_gain(row["paper"] - figures["bert"], row.get("gain"), corpus)
    if corpus == CONFOUNDED:
        rows += [_row(CLEAN, model, runs) | {"paper": None} for model in GRID[CLEAN]]
    found = [record for model in GRID[corpus] for record in runs[corpus, model]]
    return {
        "table": published["table"],
        "kind": "results",
        "title": published["title"],
        "is_sample": any(_name_of(record) != corpus for record in found),
        "note": published["note"],
        "rows": rows,
        "quoted": published["quoted"],
    }


def _row(corpus: str, model: str, runs: Runs) -> Table:
    records, is_clean = runs[corpus, model], corpus == CLEAN
    title = MODELS[model].title + (", artefacts removed" if is_clean else "")
    if records and "embeddings" in records[0].settings:
        title += f" (`{records[0].settings['embeddings']}`)"
    row = {"corpus": corpus, "model": model, "title": title, "papers_splits": papers_splits(corpus)}
    row |= _summary(records, ("macro_f1", "sarcastic_f1"))
    rival = (CONFOUNDED, model) if is_clean else (corpus, "bert")
    if rival != (corpus, model) and (gain := gain_over(records, runs[rival])):
        row["gain"] = gain._asdict() | {
            "over": "/".join(rival),
            "is_more_than_noise": gain.is_more_than_noise,
        }
    return row


def _summary(records: Sequence[Record], metrics: Sequence[str]) -> Table:
    if not records:
        return {"splits": 0}
    summary: Table = {"splits": len(records), "seconds": mean(record.seconds for record in records)}
    for name in metrics:
        points = [100 * record.metrics[name] for record in records]
        summary[name] = {"mean": mean(points), "spread": stdev(points) if len(points) > 1 else None}
    return summary | {"reductions": {k: v for record in records for k, v in record.reductions.items()}}


def _papers_gain(points: float, ours: Table | None, corpus: str) -> Table:
    """Its margin is ours, scaled to the number of test rows that the paper had."""
    if ours is None:
        return {"points": points}
    [sizes] = (table["rows"] for table in PUBLISHED["sizes"] if table["corpus"] == corpus)
    test_rows = papers_splits(corpus) * sum(counts[-1] for counts in sizes.values())
    margin = ours["margin"] * sqrt(ours["test_rows"] / test_rows)
    return {"points": points, "margin": margin, "is_more_than_noise": abs(points) > margin}


def _name_of(record: Record) -> str:
    return record.data.replace(f"@{record.split}", "")
