"""An audit in words: in full, and as the few lines that precede training."""

from collections.abc import Iterator
from typing import NamedTuple

from deadpan.corpora.audit.checks import Audit, audit
from deadpan.corpora.audit.duplicates import Duplicates
from deadpan.corpora.audit.giveaways import Cue, Leaks
from deadpan.corpora.examples import Dataset
from deadpan.support.errors import quoted

_LOPSIDED_SHARE = 0.9
_NOTABLE_SHARE = 0.01  # every large corpus has a few oddities
_MOST_LISTED = 12
# The search for giveaways is the slow part, and one that matters shows in a sample of this much text.
_QUICK_CHARACTERS = 3_000_000
_LEAST_QUICK_TEXTS = 5_000


class _Finding(NamedTuple):
    summary: str
    details: list[str]
    advice: str
    is_main: bool = True


def main_findings(dataset: Dataset) -> list[str]:
    """A short line for each fault that is worth knowing of before training; none for clean data."""
    lengths = [len(row.text) for rows in dataset.splits.values() for row in rows]
    most = max(_LEAST_QUICK_TEXTS, _QUICK_CHARACTERS * len(lengths) // max(1, sum(lengths)))
    findings = _findings(audit(dataset, most_searched=most))
    return [f"{dataset.name}: {finding.summary}" for finding in findings if finding.is_main]


def audit_lines(result: Audit) -> list[str]:
    lines = [f"{result.data}: {_counted(result.rows, 'row')}", *_indented(_split_lines(result))]
    findings = list(_findings(result))
    for summary, details, advice, _ in findings:
        lines += ["", f"{summary[0].upper()}{summary[1:]}.", *_indented([*details, advice])]
    if not findings:
        lines += ["", "Found no duplicates, no overlap between splits and nothing that gives the label away."]
    if cues := result.leaks.cues:
        lines += ["", "These lean to one label but leave doubt. Check that they reflect meaning, not source:"]
        lines += _indented(_cue_lines(cues))
    return lines


def _findings(result: Audit) -> Iterator[_Finding]:
    """The gravest first."""
    if result.leaks.giveaways:
        yield _giveaways(result.leaks)
    for overlap in result.overlaps:
        rows = sum(result.splits[overlap.split].values())
        yield _Finding(
            f"the {overlap.also_in} split holds the text of {overlap.shared.rows:,} of the {rows:,} "
            f"{overlap.split} rows",
            _example_lines(overlap.shared),
            "Keep each text in one split, or memory will pass for skill.",
        )
    if result.conflicts.texts:
        yield _Finding(
            f"copies of {_counted(result.conflicts.texts, 'text')} have conflicting labels",
            _example_lines(result.conflicts),
            "Settle each on one label.",
        )
    if extra := result.duplicates.rows - result.duplicates.texts:
        yield _Finding(
            f"another row's text is repeated in {_counted(extra, 'row')} ({extra / result.rows:.1%})",
            _example_lines(result.duplicates),
            "Each copy counts again, in training and in the metrics; keep one unless you mean that.",
            is_main=extra >= _NOTABLE_SHARE * result.rows,
        )
    if result.blank:
        yield _Finding(
            f"there is nothing but links, handles or spacing in {_counted(result.blank, 'text')}",
            [],
            "A model has nothing to read there; remove those rows.",
            is_main=result.blank >= _NOTABLE_SHARE * result.rows,
        )
    if result.marked:
        yield _Finding(
            f"an author's marker, such as /s or #sarcasm, is in {_counted(result.marked, 'text')}",
            [],
            "`train` and `evaluate` remove these markers; another tool would learn them.",
            is_main=False,  # `train` says so as it removes them
        )
    for label, rows in result.labels.items():
        if rows >= _LOPSIDED_SHARE * result.rows:
            yield _Finding(
                f"{rows / result.rows:.1%} of the rows are {quoted([label])}",
                [],
                "Always giving that answer is as accurate, so accuracy alone says little of a model.",
            )


def _giveaways(leaks: Leaks) -> _Finding:
    named = list(dict.fromkeys(cue.description for cue in leaks.giveaways))
    *first, last = named if len(named) <= 3 else [*named[:3], f"{len(named) - 3:,} more"]
    listed = f"{', '.join(first)} and {last}" if first else last
    share, right = leaks.covered / leaks.texts, leaks.right / leaks.covered
    return _Finding(
        f"in {share:.1%} of the texts, the label is given away by {listed}",
        [*_cue_lines(leaks.giveaways), f"Where they apply, such rules are right {right:.1%} of the time."],
        "Unless new texts will show the same, remove the cause: a model will learn it in place of the task.",
        is_main=share >= _NOTABLE_SHARE,
    )


def _cue_lines(cues: list[Cue]) -> list[str]:
    lines = [
        f"{cue.hits:,} of {cue.texts:,} texts {'with' if cue.present else 'without'} {cue.description} "
        f"are {quoted([cue.label])}, {cue.hits / cue.label_texts:.0%} of that label"
        for cue in cues
    ]
    hidden = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + ([f"and {hidden:,} more, which --json lists"] if hidden > 0 else [])


def _example_lines(duplicates: Duplicates) -> list[str]:
    return [f"{copies.text!r}: {_label_counts(copies.labels)}" for copies in duplicates.examples]


def _split_lines(result: Audit) -> list[str]:
    width = max(map(len, result.splits), default=0)
    return [
        f"{name:<{width}}  {_label_counts({label: own[label] for label in result.labels if label in own})}"
        for name, own in result.splits.items()
    ]


def _label_counts(counts: dict[str, int]) -> str:
    shown = [f"{rows:,} {quoted([label])}" for label, rows in counts.items()]
    hidden = len(shown) - _MOST_LISTED
    return ", ".join(shown[:_MOST_LISTED]) + (f" and {_counted(hidden, 'more label')}" if hidden > 0 else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
