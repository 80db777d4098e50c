"""Headlines and requests: mostly a source of text that is not sarcastic."""

from pathlib import Path

from deadpan.corpora.examples import SINCERE, Example, Splits
from deadpan.corpora.readers import files
from deadpan.corpora.splits import PAPER_SHARES, split


def headlines(folder: Path, seed: int = 0) -> Splits:
    """`article_link` is left out: it names the site, which is the label."""
    rows = files.json_lines(folder / "Sarcasm_Headlines_Dataset_v2.json")
    return split([Example(row["headline"], row["is_sarcastic"]) for row in rows], PAPER_SHARES, seed)


def plain_headlines(folder: Path, seed: int = 0) -> Splits:
    return {
        part: [row for row in rows if row.label == SINCERE] for part, rows in headlines(folder, seed).items()
    }


def clinc(folder: Path) -> Splits:
    parts = files.json_document(folder / "data_full.json")
    return {
        part: [Example(text, SINCERE) for text, _ in parts[name] + parts[f"oos_{name}"]]
        for part, name in {"train": "train", "validation": "val", "test": "test"}.items()
    }
