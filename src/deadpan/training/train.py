"""The two ways to make a model: from labels, and from another model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from deadpan.corpora.audit import main_findings
from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.labelled import FileOptions
from deadpan.detector import Detector, load
from deadpan.detector.loading import read_seen
from deadpan.support.errors import InputError
from deadpan.support.messages import say
from deadpan.training.choice import NO_TRANSFER, tasks_to_hand
from deadpan.training.data import for_a_student, for_training, kept_apart, with_unseen_validation
from deadpan.training.network.pretrained import Pretrained, load_pretrained
from deadpan.training.network.trained import find_trained, load_trained
from deadpan.training.recipe import load_recipe
from deadpan.training.route import Route
from deadpan.training.run import Run
from deadpan.training.tasks import Names, intermediate_stages, listed, tasks_beside

USUAL_START = "accurate"


def train(
    data: str | Path,
    *,
    out: str | Path,
    via: Names | None = None,
    joint: Names = (),
    encoder: str | Path | None = None,
    from_model: str | Path | None = None,
    recipe: str | Path | None = None,
    seed: int = 0,
    overwrite: bool = False,
    **file_options: str | None,
) -> Detector:
    """Fine-tune a model on each task of `via`, then on the sarcasm in `data`, and save it in `out`.

    `data` and each task name a corpus or a labelled file; "a+b" trains two at once, and "auto" chooses.
    `joint` names tasks, or further label columns of `data`, to train beside the sarcasm labels. The start
    is `from_model`, a bare `encoder` or the recipe's; or `accurate`, if these and `via` are all left out.
    `file_options` are the fields of `FileOptions`, such as `text_column` and `context_column`.
    After an interruption, the same call goes on from where it stopped.
    """
    _check_one_start(encoder, from_model)
    run = Run(load_recipe(recipe or "default"), Path(out).expanduser(), seed, overwrite)
    options, names = FileOptions(**file_options), listed(run.plan.via if via is None else via)
    is_auto = names == ["auto"]
    is_usual = not (encoder or from_model or recipe) and (via is None or is_auto)
    model = find_trained(from_model or USUAL_START) if from_model or is_usual else None

    dataset = load_dataset(data, options)
    for finding in main_findings(dataset):
        say(finding)
    target = for_training(dataset)
    if model and (unseen := with_unseen_validation(target, read_seen(model))):
        target = unseen
    elif model:
        if from_model:
            raise _nothing_to_validate_on(from_model, dataset.name)
        cause = f"{USUAL_START} was trained on nearly all of {dataset.name}"
        say(f"{cause}, so this run starts from the bare encoder")
        model = None

    bare = partial(load_pretrained, encoder or run.plan.encoder)
    start: Callable[[], Pretrained] = partial(load_trained, model) if model else bare
    last = [target, *tasks_beside(listed(joint), data, options)]
    apart = partial(kept_apart, shippable=run.plan.shippable)
    if not is_auto:
        return run.follow(Route(start, apart([*intermediate_stages(names, options), last])))

    base = start if from_model else bare
    routes = {NO_TRANSFER: Route(base, apart([last]))}
    routes |= {USUAL_START: Route(start, apart([last]))} if model and not from_model else {}
    routes |= {task.name: Route(base, apart([[task], last])) for task in tasks_to_hand()}
    if len(routes) == 1:
        raise InputError("--via auto has no task to choose from; run `deadpan data fetch emonet` first.")
    return run.follow_the_best(routes)


def distill(
    teacher: Detector | str | Path,
    data: str | Path,
    *,
    out: str | Path,
    encoder: str | Path | None = None,
    from_model: str | Path | None = None,
    recipe: str | Path = "student",
    seed: int = 0,
    ignore_labels: bool = False,
    overwrite: bool = False,
    **file_options: str | None,
) -> Detector:
    """Train a small encoder to give the teacher's scores on the texts in `data`, and save it in `out`.

    Labels are used where `data` has them. `from_model` is an earlier student to teach further.
    The other arguments are those of `train`.
    """
    _check_one_start(encoder, from_model)
    run = Run(load_recipe(recipe, extending="student"), Path(out).expanduser(), seed, overwrite)
    options = FileOptions(**file_options)
    model = teacher if isinstance(teacher, Detector) else load(teacher)
    target = for_a_student(load_dataset(data, options, labels="ignored" if ignore_labels else "optional"))
    start: Callable[[], Pretrained] = partial(load_pretrained, encoder or run.plan.encoder)
    if from_model:
        earlier = find_trained(from_model)
        if not (unseen := with_unseen_validation(target, read_seen(earlier))):
            raise _nothing_to_validate_on(from_model, target.name)
        start, target = partial(load_trained, earlier), unseen
    stages = kept_apart([*intermediate_stages(run.plan.via, options), [target]], shippable=run.plan.shippable)
    return run.follow(Route(start, stages), model)


def _check_one_start(encoder: str | Path | None, from_model: str | Path | None) -> None:
    if encoder and from_model:
        raise InputError("A run has one start; give either --encoder or --from.")


def _nothing_to_validate_on(start: str | Path, data: str) -> InputError:
    return InputError(
        f"{start} was trained on nearly all of {data}, which leaves nothing to validate on; add new rows, "
        "or drop --from."
    )
