"""The tables, written out for reading."""

from collections.abc import Sequence

from deadpan.study.grid import CLEAN
from deadpan.study.tables import Table
from deadpan.training.export.card import markdown_table

NOT_RUN = "not run"
_INTRODUCTION = """# Savini and Caragea 2022, rerun with the `{profile}` profile

`deadpan reproduce` writes this page from the records beside it. Figures are test F1 in points: the mean over
splits ± their standard deviation. A gain is in macro-F1 over plain BERT on the same splits, ± the margin of
its 95% interval. Minutes are those of one split's last stage, on the hardware that its record names.

![Our macro-F1 beside the paper's]({plot})"""
_SAMPLE = (
    "**These figures are on a sample of the corpus, not on its publisher's test set, so they can't be "
    "compared with the paper's.**"
)


def write_markdown(tables: Sequence[Table], profile: str, plot: str) -> str:
    writers = {"sizes": _sizes, "tasks": _tasks, "results": _results}
    parts = [_INTRODUCTION.format(profile=profile, plot=plot)]
    parts += [part for table in tables for part in writers[table["kind"]](table) if part]
    return "\n\n".join(parts) + "\n"


def _sizes(table: Table) -> list[str]:
    def counts(numbers: list[int] | None) -> str:
        return " / ".join(f"{number:,}" for number in numbers) if numbers else NOT_RUN

    rows = [(row["class"], counts(row["paper"]), counts(row["ours"])) for row in table["rows"]]
    return [
        f"## Table {table['table']}: rows of {table['data']}",
        markdown_table(("Class", "Paper: training / validation / test", "Ours"), rows),
    ]


def _tasks(table: Table) -> list[str]:
    def both(row: Table, metric: str) -> tuple[str, str]:
        return f"{row['paper'][metric]:.2f}", _points(row, metric)

    rows = [(row["task"], *both(row, "macro_f1"), *both(row, "accuracy")) for row in table["rows"]]
    return [
        "## Table 6: BERT on the intermediate tasks' validation data",
        markdown_table(("Task", "Paper's macro-F1", "Ours", "Paper's accuracy", "Ours"), rows),
        _reductions({row["task"]: row for row in table["rows"]}),
    ]


def _results(table: Table) -> list[str]:
    rows = [
        (
            row["title"],
            f"{row['paper']:.2f}" if row["paper"] else "",
            _points(row, "macro_f1"),
            *(_details(row) if row["splits"] else [""] * 4),
        )
        for row in table["rows"]
    ]
    rows += [(title, f"{figure:.2f}", "quoted", *[""] * 4) for title, figure in table["quoted"].items()]
    transfers = [
        (row["title"], _gain(row["papers_gain"], 2), _gain(row["gain"]) if "gain" in row else NOT_RUN)
        for row in table["rows"]
        if "papers_gain" in row
    ]
    is_cleaned = any(row["corpus"] == CLEAN for row in table["rows"])
    return [
        f"## Table {table['table']}: {table['title']}",
        _SAMPLE if table["is_sample"] else "",
        markdown_table(("Model", "Paper", "Macro-F1", "Sarcastic F1", "Gain", "Splits", "Minutes"), rows),
        table["note"]
        + (" With artefacts removed, the gain is over the same model with them." if is_cleaned else ""),
        _reductions({row["title"]: row for row in table["rows"]}),
        "Does transfer help? The paper gives no intervals, so its margins are ours, scaled to its test rows.",
        markdown_table(("Model", "The paper's gain", "Ours"), transfers),
    ]


def _details(row: Table) -> list[str]:
    gain = _gain(row["gain"]) if "gain" in row else ""
    if gain and row["gain"]["splits"] < row["splits"]:  # it is then not the difference of the means shown
        gain += f" (on {row['gain']['splits']} of its splits)"
    return [
        _points(row, "sarcastic_f1"),
        gain,
        f"{row['splits']} of {row['papers_splits']}",
        f"{row['seconds'] / 60:.1f}",
    ]


def _points(row: Table, metric: str) -> str:
    if not row["splits"]:
        return NOT_RUN
    figure = row[metric]
    return f"{figure['mean']:.1f}" + ("" if figure["spread"] is None else f" ± {figure['spread']:.1f}")


def _gain(gain: Table, digits: int = 1) -> str:
    points = f"{gain['points']:+.{digits}f}"
    if "margin" not in gain:
        return points
    verdict = "more than noise" if gain["is_more_than_noise"] else "within noise"
    return f"{points} ± {gain['margin']:.{digits}f}, {verdict}"


def _reductions(rows: dict[str, Table]) -> str:
    """Rows that were reduced in the same way share a line."""
    titles: dict[str, list[str]] = {}
    for title, row in rows.items():
        if changes := row.get("reductions"):
            described = ", ".join(f"{key} `{value}`" for key, value in changes.items())
            titles.setdefault(described, []).append(title)
    lines = [f"- {'; '.join(names)}: {changes}" for changes, names in titles.items()]
    return "Unlike the `paper` profile:\n\n" + "\n".join(lines) if lines else ""
