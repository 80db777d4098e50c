"""One picture of Tables 10 to 12."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from deadpan.study.tables import Table

_OURS, _PAPER = "#1f5fa8", "#c2571a"


def draw(tables: Sequence[Table], path: Path) -> None:
    results = [table for table in tables if table["kind"] == "results"]
    shown = [[row for row in table["rows"] if row["splits"] or row["paper"]] for table in results]
    heights = [len(rows) + 2 for rows in shown]
    figure = Figure(figsize=(8, 0.24 * sum(heights) + 1), layout="constrained")
    panels = figure.subplots(len(results), height_ratios=heights)
    for panel, table, rows in zip(panels, results, shown, strict=True):
        published = {place: row["paper"] for place, row in enumerate(rows) if row["paper"]}
        ours = {place: row["macro_f1"] for place, row in enumerate(rows) if row["splits"]}
        panel.plot(
            list(published.values()), list(published), "D", color=_PAPER, mfc="none", label="the paper"
        )
        panel.errorbar(
            [f1["mean"] for f1 in ours.values()],
            list(ours),
            xerr=[f1["spread"] or 0 for f1 in ours.values()],
            fmt="o",
            color=_OURS,
            label="ours, ± the standard deviation over splits",
        )
        titles = [row["title"].partition(" (")[0].replace("`", "") for row in rows]
        notes = ["" if row["splits"] else " (not run)" for row in rows]
        panel.set_yticks(range(len(rows)), [a + b for a, b in zip(titles, notes, strict=True)], fontsize=9)
        panel.set_ylim(len(rows) - 0.5, -0.5)
        panel.set_title(table["title"] + (": ours on a sample" if table["is_sample"] else ""), loc="left")
        panel.grid(color="#e6e6e6")
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("F1")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=100)
