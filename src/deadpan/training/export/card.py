"""A model's card, generated from its manifest."""

import re
from collections.abc import Iterable, Sequence

from deadpan.corpora.catalogue import CATALOGUE
from deadpan.detector.manifest import Manifest


def write_card(name: str, manifest: Manifest) -> str:
    validation = manifest.metrics["validation"]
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
    context = (
        "It reads a parent message if given one" if manifest.uses_context else "It reads no parent message"
    )
    sections = [
        f"# {_literal(name)}",
        f"A sarcasm detector for deadpan: {_literal(manifest.encoder)}, fine-tuned with the recipe "
        f"{_literal(manifest.recipe)} and seed {manifest.seed}, and stored as {manifest.precision}. "
        f"{context}.",
        "## Stages",
        markdown_table(("Data", "Classes", "Rows", "Epochs", "Best validation macro-F1"), stages),
        "## Validation",
        f"On {validation['rows']:,} texts: macro-F1 {100 * validation['macro_f1']:.1f} "
        f"({100 * manifest.metrics['float32_macro_f1']:.1f} in float32), precision "
        f"{100 * validation['precision']:.1f}, recall {100 * validation['recall']:.1f} and ROC AUC "
        f"{validation['roc_auc']:.3f}. These texts also chose the epoch and the calibration, so expect a "
        "little less on new ones.",
        "## Limits",
        f"- Scores are calibrated for texts of which {manifest.base_rate:.0%} are "
        f"sarcastic, and a text is flagged from {manifest.threshold:.2f}. Where sarcasm is rarer, more "
        "flags are wrong.\n"
        f"- It reads {manifest.max_tokens} tokens at a time; a longer text gets the mean of its windows.\n"
        f"- It scores texts in these scripts only: {', '.join(manifest.scripts).title()}.\n"
        "- It knows nothing of the author, or of events outside the text.",
    ]
    corpora = dict.fromkeys(corpus for stage in manifest.stages for corpus in stage["corpora"])
    if corpora:
        sources = {corpus: CATALOGUE[corpus].source for corpus in corpora}
        credit = [(corpus, s.citation, s.labelled_by, s.licence) for corpus, s in sources.items()]
        sections += [
            "## Data",
            markdown_table(("Corpus", "Citation", "Source labelled by", "Licence"), credit),
        ]
    return "\n\n".join(sections) + "\n"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _literal(name: str) -> str:
    """A user's file name as text that Markdown won't interpret."""
    return f"`{re.sub(r'[`|]', '_', ' '.join(name.split()))}`"
