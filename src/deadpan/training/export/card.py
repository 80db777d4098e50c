"""A model's card, generated from its manifest."""

import re
from collections.abc import Iterable, Sequence

from deadpan.corpora.catalogue import CATALOGUE
from deadpan.detector.manifest import Manifest


def write_card(name: str, manifest: Manifest, *findings: str) -> str:
    """`findings` are sections on fuller trials, which take the place of the validation figures."""
    figures = findings or [_validation(manifest)]
    sections = [_making(name, manifest), *figures, _limits(manifest), _data(manifest)]
    return "\n\n".join(filter(None, sections)) + "\n"


def _making(name: str, manifest: Manifest) -> str:
    how = f"distilled from a model of {_literal(manifest.teacher)}" if manifest.teacher else "fine-tuned"
    how += f", starting from the model {_literal(manifest.started_from)}," if manifest.started_from else ""
    pruned = f", with {manifest.neurons_kept:.0%} of its neurons" if manifest.neurons_kept < 1 else ""
    context = "a parent message if given one" if manifest.uses_context else "no parent message"
    stages = [
        (
            _literal(stage["data"]),
            len(stage["labels"]),
            f"{stage['train_rows']:,}",
            len(stage["epochs"]),
            f"{100 * max(epoch['validation_macro_f1'] for epoch in stage['epochs']):.1f}",
        )
        for stage in manifest.stages
    ]
    return (
        f"# {_literal(name)}\n\nA sarcasm detector for deadpan: {_literal(manifest.encoder)}, {how} with the "
        f"recipe {_literal(manifest.recipe)} and seed {manifest.seed}, and stored as {manifest.precision}"
        f"{pruned}. It reads {context}.\n\n## Stages\n\n"
    ) + markdown_table(("Data", "Classes", "Rows", "Epochs", "Best validation macro-F1"), stages)


def _validation(manifest: Manifest) -> str:
    figures = manifest.metrics["validation"]
    if manifest.metrics["against"] == "teacher":
        found = (
            f"it agrees with its teacher on {figures['accuracy']:.1%}; without labels, that is all we know"
        )
    else:
        found = (
            f"macro-F1 {100 * figures['macro_f1']:.1f} ({100 * manifest.metrics['float32_macro_f1']:.1f} in "
            f"float32), precision {100 * figures['precision']:.1f}, recall {100 * figures['recall']:.1f}"
        )
        found += f" and ROC AUC {figures['roc_auc']:.3f}" if figures["roc_auc"] else ""
    return (
        f"## Validation\n\nOn {figures['rows']:,} texts: {found}. These texts also chose the epoch and the "
        "calibration, so expect a little less on new ones."
    )


def _limits(manifest: Manifest) -> str:
    return (
        f"## Limits\n\n- Scores are calibrated for texts of which {manifest.base_rate:.0%} are sarcastic, "
        f"and a text is flagged from {manifest.threshold:.2f}. Where sarcasm is rarer, more flags are wrong; "
        "`--base-rate` corrects for that.\n"
        f"- It reads {manifest.max_tokens} tokens at a time; a longer text gets the mean of its windows.\n"
        f"- It scores texts in these scripts only: {', '.join(manifest.scripts).title()}.\n"
        "- It knows nothing of the author, or of events outside the text."
    )


def _data(manifest: Manifest) -> str:
    sources = {name: CATALOGUE[name].source for stage in manifest.stages for name in stage["corpora"]}
    credit = [(name, s.citation, s.labelled_by, s.licence) for name, s in sources.items()]
    table = markdown_table(("Corpus", "Citation", "Source labelled by", "Licence"), credit)
    return f"## Data\n\n{table}" if credit else ""


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _literal(name: str) -> str:
    """A user's file name as text that Markdown won't interpret."""
    return f"`{re.sub(r'[`|]', '_', ' '.join(name.split()))}`"
