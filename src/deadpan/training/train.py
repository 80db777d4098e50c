"""A whole training run: data, stages, export, folder."""

from collections.abc import Sequence
from pathlib import Path

from deadpan.corpora.labelled import FileOptions
from deadpan.detector import Detector
from deadpan.detector.manifest import Manifest
from deadpan.detector.tokens import Tokeniser
from deadpan.support.errors import InputError
from deadpan.support.messages import say
from deadpan.text.scripts import common_scripts
from deadpan.training.data import load_datasets
from deadpan.training.export.finish import export
from deadpan.training.export.folder import check_destination, write_folder
from deadpan.training.hardware import choose_hardware
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.recipe import load_recipe
from deadpan.training.stage import Stage
from deadpan.training.transfer import transfer


def train(
    data: str | Path,
    *,
    out: str | Path,
    via: str | Path | Sequence[str | Path] | None = None,
    encoder: str | Path | None = None,
    recipe: str | Path = "default",
    seed: int = 0,
    overwrite: bool = False,
    **file_options: str | None,
) -> Detector:
    """Fine-tune an encoder on each task of `via`, then on the sarcasm in `data`, and save it in `out`.

    `data` and each task name a corpus or a labelled file. `via` and `encoder` default to the recipe's.
    `file_options` are the fields of `FileOptions`, such as `text_column` and `context_column`.
    After an interruption, the same call goes on from where it stopped.
    """
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
    plan, folder = load_recipe(recipe), Path(out).expanduser()
    check_destination(folder, overwrite=overwrite)
    options = FileOptions(**file_options)
    tasks = _tasks(plan.via if via is None else via)
    datasets = load_datasets(tasks, data, options, shippable=plan.shippable)

    pretrained = load_pretrained(encoder or plan.encoder)
    normalisation = pretrained.normalisation(even_style=plan.even_style) if plan.normalise else []
    max_tokens = min(plan.max_tokens, pretrained.max_tokens)
    tokeniser = Tokeniser(pretrained.tokenizer_json, normalisation, max_tokens)
    stages = [
        Stage.prepare(dataset, plan.settings(str(name), is_target=dataset is datasets[-1]), tokeniser)
        for name, dataset in zip([*tasks, data], datasets, strict=True)
    ]
    trained = transfer(pretrained, stages, plan, choose_hardware(plan.bfloat16), seed)

    target = stages[-1].dataset
    manifest = Manifest(
        labels=list(target.labels),
        normalisation=normalisation,
        max_tokens=max_tokens,
        uses_context=target.has_contexts,
        scripts=common_scripts(row.text for row in target.splits["train"]),
        encoder=pretrained.name,
        pooling=plan.pooling,
        recipe=plan.name,
        seed=seed,
        stages=trained.records,
    )
    detector = export(trained.model, manifest, pretrained.tokenizer_json, stages[-1], plan.threshold)
    check_destination(folder, overwrite=overwrite)  # again, as hours may have passed
    write_folder(folder, detector, trained, pretrained)
    trained.last_checkpoints.discard()  # the folder now holds those weights
    say(f"Saved the model in {folder}")
    return detector


def _tasks(via: str | Path | Sequence[str | Path]) -> list[str | Path]:
    """A list as it is; or one path; or names separated by commas, as on the command line."""
    if isinstance(via, str | Path):
        via = [via] if Path(via).is_file() else [name.strip() for name in str(via).split(",")]
    return [task for task in via if task not in ("none", "")]
