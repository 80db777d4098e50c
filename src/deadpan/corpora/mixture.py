"""Several sarcasm corpora as one dataset, described by a TOML file."""

from pathlib import Path

from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.examples import SARCASM_LABELS, SPLITS, Dataset, Splits
from deadpan.corpora.splits import excluding, keys_of, sample
from deadpan.support.errors import InputError
from deadpan.support.settings import read_toml


def load_mixture(path: Path, *, needs_labels: bool) -> Dataset:
    """Each line is `corpus = {train = ROWS, validation = ROWS}`; a split left out gives no rows.

    `repeat = 3` gives a small corpus more weight, by showing its training rows three times.
    """
    splits: Splits = {name: [] for name in SPLITS}
    corpora: list[str] = []
    for name, most_rows in read_toml(path).items():
        if not _is_row_counts(most_rows):
            raise InputError(f"In {path}, write {name} as `{name} = {{train = 1000, validation = 200}}`.")
        corpus = load_corpus(name)
        if corpus.labels != SARCASM_LABELS:
            if needs_labels:
                raise InputError(f"In {path}, {name} has no sarcasm labels; pass it with --via instead.")
            corpus = corpus.without_labels()
        corpora += corpus.corpora
        for part in SPLITS:
            repeat = most_rows.get("repeat", 1) if part == "train" else 1
            # With the usual seed, a later sample of the mixture would lose these proportions.
            splits[part] += sample(corpus.splits.get(part, []), most_rows.get(part, 0), "mixture") * repeat
    # Corpora overlap, so one's training text may be another's validation text.
    splits["train"] = excluding(splits["train"], keys_of(splits["validation"] + splits["test"]))
    return Dataset(path.name, SARCASM_LABELS, splits, tuple(corpora))


def _is_row_counts(value: object) -> bool:
    return isinstance(value, dict) and all(
        part in (*SPLITS, "repeat") and isinstance(count, int) and count >= 0 for part, count in value.items()
    )
