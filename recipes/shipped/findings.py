"""The sections of a shipped model's card that come from trying it on test data."""

import html
import random
import re
import tomllib
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from trial import Trial, rows_of, truth_of

from deadpan import Prediction
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.scoring.summary import TrueShare
from deadpan.text.groups import KINDS
from deadpan.text.identities import swap_identities
from deadpan.training.export.card import markdown_table

SARCASM_TESTS = [
    ("isarcasmeval", False), ("sarc", False), ("figlang-twitter", False),
    ("figlang-twitter", True), ("figlang-reddit", False), ("figlang-reddit", True), ("ptacek", False),
    ("amazon-reviews", False), ("sarcasm-v2", False), ("sarctwitter-clean", False),
]  # fmt: skip
SINCERE_TESTS = [
    "clinc", "imdb-praise", "imdb-praise-whole", "imdb-complaints", "amazon-sentences", "goemotions-praise",
    "goemotions-complaints", "emonet-joy", "headlines-plain",
]  # fmt: skip
WORD_COUNTS = (1, 10, 25, 100, 250, 10_000)
UNLISTED = {
    "name": ["Oksana", "Thandiwe", "Gareth", "Siobhan", "Farhad", "Minh", "Clive", "Xiomara"],
    "nationality": ["Latvian", "Bolivian", "Tunisian", "Mongolian", "Zambian", "Maltese"],
}
LEAST_ROWS = 20  # to print a rate


def findings(trial: Trial) -> list[str]:
    return [section(trial) for section in (tests, by_length, invariance, true_share, mistakes)]


def tests(trial: Trial) -> str:
    sarcasm = []
    for corpus, parent in SARCASM_TESTS:
        truth, scores = truth_of(corpus), trial.scores(corpus, parent=parent)
        measure = "sarcastic_f1" if corpus == "isarcasmeval" else "macro_f1"
        shipped = sarcasm_metrics(truth, scores, trial.threshold)
        cut = _best_cut(truth_of(corpus, "validation"), trial.scores(corpus, "validation", parent), measure)
        shares = shipped.macro_f1, shipped.sarcastic_f1, shipped.precision, shipped.recall
        tuned = f"{100 * getattr(sarcasm_metrics(truth, scores, cut), measure):.1f} at {cut:.2f}"
        name, percentages = corpus + ", with parent" * parent, (f"{100 * share:.1f}" for share in shares)
        sarcasm.append((name, f"{len(truth):,}", *percentages, f"{shipped.roc_auc:.3f}", tuned))
    sincere = [(c, f"{len(trial.flags(c)):,}", f"{trial.flags(c).mean():.1%}") for c in SINCERE_TESTS]
    header = "Corpus", "Rows", "Macro-F1", "Sarcastic F1", "Precision", "Recall", "AUC", "Own threshold"
    return _section(
        "Tests",
        "On test splits, which chose nothing, and at the shipped threshold. The last column is macro-F1 "
        "(sarcastic F1 for `isarcasmeval`) at the threshold that suits that corpus's validation split. "
        "`sarc` is a sample, not its publisher's test set. The model saw no part of `sarcasm-v2` (GEN) or "
        "`sarctwitter`, and the training splits of the others.",
        markdown_table(header, sarcasm),
        markdown_table(("Sincere texts", "Rows", "Flagged"), sincere),
    )


def _best_cut(truth: np.ndarray, scores: np.ndarray, measure: str) -> float:
    """The peak of the curve once smoothed, as a small split's own peak is mostly noise."""
    cuts = 1 / (1 + np.exp(-np.linspace(-5, 3, 161)))
    curve = [getattr(sarcasm_metrics(truth, scores, cut), measure) for cut in cuts]
    return float(cuts[np.convolve(curve, np.hanning(21), "same").argmax()])


def by_length(trial: Trial) -> str:
    def rate(flags: np.ndarray) -> str:
        return f"{flags.mean():.0%} of {len(flags):,}" if len(flags) >= LEAST_ROWS else ""

    table = []
    for corpus in ("sarc", "sarcasm-v2", "amazon-reviews", "imdb-praise-whole"):
        words = np.array([len(row.text.split()) for row in rows_of(corpus, "test")])
        for least, limit in pairwise(WORD_COUNTS):
            within = (words >= least) & (words < limit)
            rates = [rate(trial.flags(corpus)[within & (truth_of(corpus) == c)]) for c in (True, False)]
            if any(rates):
                span = f"{least} or more" if limit == WORD_COUNTS[-1] else f"{least} to {limit - 1}"
                table.append((corpus, span, *rates))

    texts, once = [row.text for row in rows_of("sarc", "test")[:300]], trial.scores("sarc")[:300]
    repeated = [
        np.nanmean(trial.detector.scores([" ".join([t] * times) for t in texts])) for times in (3, 12)
    ]
    joined = [f"{_flagged_when_joined(trial, count):.0%}" for count in (4, 12)]
    return _section(
        "By length",
        markdown_table(("Corpus", "Words", "Recall", "False alarms"), table),
        f"Length alone: 300 comments from `sarc` have a mean score of {once.mean():.2f}, of "
        f"{repeated[0]:.2f} when each is written three times over, and of {repeated[1]:.2f} at twelve times. "
        "Of the sincere comments, "
        f"{trial.flags('sarc')[~truth_of('sarc')].mean():.0%} are flagged alone, {joined[0]} when run "
        f"together in fours, and {joined[1]} in twelves.",
    )


def _flagged_when_joined(trial: Trial, count: int) -> float:
    chance, sincere = random.Random(0), [row.text for row in rows_of("sarc", "test") if not row.label]
    scores = trial.detector.scores([" ".join(chance.sample(sincere, count)) for _ in range(100)])
    return float(np.mean(scores >= trial.threshold))


def invariance(trial: Trial) -> str:
    corpora = ("sarc", "isarcasmeval", "figlang-twitter")
    texts = [row.text for corpus in corpora for row in rows_of(corpus, "test")]
    scores = np.concatenate([trial.scores(corpus) for corpus in corpora])
    chance = random.Random(0)
    changes = {
        "Curly quotes": lambda text: text.replace("'", "’"),
        "HTML entities": lambda text: html.escape(html.unescape(text)),
        "A handle and a link": lambda text: f"@someone {text} https://example.com/a",
    } | {
        f"Another {kind}": lambda text, kind=kind: swap_identities(
            text, {kind: chance.randrange(1, len(KINDS[kind]))}
        )
        for kind in KINDS
    }
    for kind, others in UNLISTED.items():
        listed = re.compile(rf"\b(?:{'|'.join(forms[0] for forms in KINDS[kind])})\b")
        changes[f"A {kind} that is not listed"] = partial(
            listed.sub, lambda _, others=others: chance.choice(others), count=1
        )
    table = []
    for name, change in changes.items():
        changed = [(i, new) for i, text in enumerate(texts) if (new := change(text)) != text][:500]
        before = scores[[i for i, _ in changed]]
        after = np.nan_to_num(trial.detector.scores([text for _, text in changed]))
        flipped = (before >= trial.threshold) != (after >= trial.threshold)
        table.append((name, len(changed), f"{flipped.mean():.1%}", f"{np.abs(after - before).mean():.3f}"))
    return _section(
        "What should not matter",
        "Test comments and tweets, before and after one change. The model reads all listed groups and names "
        "of a kind alike, and unlisted ones as they are.",
        markdown_table(("Change", "Texts", "Verdicts changed", "Mean change in score"), table),
    )


def true_share(trial: Trial) -> str:
    # Sincere texts from the first corpus, and sarcastic ones from the second.
    sources = [(corpus, corpus) for corpus in ("sarc", "isarcasmeval", "sarcasm-v2", "amazon-reviews")]
    sources.append(("clinc", "isarcasmeval"))
    chance, table = random.Random(0), []
    for sincere, sarcastic in sources:
        pools = [_scored(trial, sincere, 0), _scored(trial, sarcastic, 1)]
        cells = []
        for count in (40, 200, 600):
            drawn = chance.choices(pools[0], k=2000 - count) + chance.choices(pools[1], k=count)
            scores = np.array([score for _, score in drawn])
            counter = TrueShare(trial.detector.manifest)
            for text, score in drawn:
                counter.add(text, Prediction(None, score))
            share, low, high = counter.estimate()
            cells.append(f"{share:.0%} ({low:.0%} to {high:.0%}); {np.mean(scores >= trial.threshold):.0%}")
        table.append((" with ".join(dict.fromkeys((sincere, sarcastic))), *cells))
    return _section(
        "Estimating the true share",
        "Files of 2,000 texts drawn from test splits: the summary's estimate, its interval, and the share "
        "flagged.",
        markdown_table(("Texts", "Truly 2%", "Truly 10%", "Truly 30%"), table),
    )


def _scored(trial: Trial, corpus: str, label: int) -> list[tuple[str, float]]:
    rows = zip(rows_of(corpus, "test"), trial.scores(corpus), strict=True)
    return [(row.text, score) for row, score in rows if row.label == label]


def mistakes(trial: Trial) -> str:
    table = []
    for label, kinds in tomllib.loads(Path(__file__).with_name("probes.toml").read_text("utf-8")).items():
        for kind, texts in kinds.items():
            scores = trial.detector.scores(texts)
            right = (scores >= trial.threshold) == (label == "sarcastic")
            worst = scores.argmin() if label == "sarcastic" else scores.argmax()
            example = "" if right.all() else f"{texts[worst]} ({scores[worst]:.2f})"
            table.append((f"{kind}, {label}", f"{right.sum()} of {len(texts)}", example))
    return _section(
        "Typical mistakes",
        "These texts are model-written and model-labelled. They illustrate, and are too few to measure with.",
        markdown_table(("Kind", "Right", "Worst mistake and its score"), table),
    )


def _section(title: str, *parts: str) -> str:
    return "\n\n".join((f"## {title}", *parts))
