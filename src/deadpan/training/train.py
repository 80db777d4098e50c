"""The two ways to make a model: from labels, and from another model."""

from collections.abc import Sequence
from pathlib import Path

from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import Dataset
from deadpan.corpora.labelled import FileOptions
from deadpan.detector import Detector, load
from deadpan.training.data import for_a_student, for_training, kept_apart
from deadpan.training.recipe import load_recipe
from deadpan.training.run import Run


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
    run = Run(load_recipe(recipe), encoder, Path(out).expanduser(), seed, overwrite)
    options = FileOptions(**file_options)
    target = for_training(load_dataset(data, options))
    tasks = _tasks(run.plan.via if via is None else via, options)
    return run.carry_out(kept_apart(tasks, target, shippable=run.plan.shippable))


def distill(
    teacher: Detector | str | Path,
    data: str | Path,
    *,
    out: str | Path,
    encoder: str | Path | None = None,
    recipe: str | Path = "student",
    seed: int = 0,
    ignore_labels: bool = False,
    overwrite: bool = False,
    **file_options: str | None,
) -> Detector:
    """Train a small encoder to give the teacher's scores on the texts in `data`, and save it in `out`.

    Labels are used where `data` has them. The other arguments are those of `train`.
    """
    run = Run(load_recipe(recipe, extending="student"), encoder, Path(out).expanduser(), seed, overwrite)
    options = FileOptions(**file_options)
    model = teacher if isinstance(teacher, Detector) else load(teacher)
    target = for_a_student(load_dataset(data, options, labels="ignored" if ignore_labels else "optional"))
    tasks = _tasks(run.plan.via, options)
    return run.carry_out(kept_apart(tasks, target, shippable=run.plan.shippable), model)


def _tasks(via: str | Path | Sequence[str | Path], options: FileOptions) -> list[Dataset]:
    """A list as it is; or one path; or names separated by commas, as on the command line."""
    if isinstance(via, str | Path):
        via = [via] if Path(via).is_file() else [name.strip() for name in str(via).split(",")]
    return [
        for_training(load_dataset(task, options, sarcasm=False)) for task in via if task not in ("none", "")
    ]
