import json
import signal
import subprocess
import sys

import pytest

import deadpan
from deadpan.support.machine import cache_folder
from deadpan.training import checkpoints
from deadpan.training.learner import Learner


def same_model(a, b):
    names = ("model.safetensors", "head.safetensors", "model.onnx", "deadpan.json")
    return all((a / name).read_bytes() == (b / name).read_bytes() for name in names)


@pytest.fixture
def steps_taken(monkeypatch):
    """Checkpoint after every step, list the steps, and raise Ctrl-C at those in `.interrupt`."""

    class Steps(list):
        interrupt = ()

    steps, learn = Steps(), Learner.learn

    def watched(self, batch, step):
        steps.append(step)
        if len(steps) in steps.interrupt:
            raise KeyboardInterrupt
        return learn(self, batch, step)

    monkeypatch.setattr(Learner, "learn", watched)
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(checkpoints, "MOST_TIME_SAVING", float("inf"))
    return steps


def test_a_killed_process_resumes_mid_epoch_to_the_same_weights(
    tiny, tiny_model, labels_csv, tmp_path, steps_taken
):
    program = """
import json, os, signal, sys
import deadpan
from deadpan.training import checkpoints, learner
checkpoints.SECONDS_BETWEEN_SAVES, checkpoints.MOST_TIME_SAVING = 0, float("inf")
learn = learner.Learner.learn
def learn_or_die(self, batch, step):
    return os.kill(os.getpid(), signal.SIGKILL) if step == 23 else learn(self, batch, step)
learner.Learner.learn = learn_or_die
deadpan.train(**json.loads(sys.argv[1]))
"""
    arguments = {"data": labels_csv, "out": tmp_path / "model", **tiny}
    killed = subprocess.run([sys.executable, "-c", program, json.dumps(arguments, default=str)])
    assert killed.returncode == -signal.SIGKILL and not (tmp_path / "model").exists()

    deadpan.train(**arguments)
    assert steps_taken == list(range(23, 40))
    assert same_model(tmp_path / "model", tiny_model)
    assert not list(cache_folder().rglob("*.pt"))


@pytest.mark.parametrize("optimiser", ["adagrad", "adamw"])
def test_patience_and_the_best_weights_survive_interruptions(
    tiny, labels_csv, labelled_rows, write_csv, tmp_path, steps_taken, monkeypatch, optimiser
):
    recipe = tmp_path / "patient.toml"
    settings = f'optimiser = "{optimiser}"\nlearning_rate = 5e-3\npatience = 2'
    recipe.write_text(f'extends = "paper"\n[stage]\n{settings}\n[intermediate]\nepochs = 1')
    task = write_csv(tmp_path / "task.csv", [(f"{text} too", label) for text, label in labelled_rows(100, 3)])
    arguments = {"data": labels_csv, "via": [task], "encoder": tiny["encoder"], "recipe": recipe}
    deadpan.train(**arguments, out=tmp_path / "unbroken")
    steps = len(steps_taken)
    assert steps < 5 + 30 * 10  # so patience ended it

    monkeypatch.setenv("DEADPAN_CACHE", str(tmp_path / "empty-cache"))
    steps_taken.clear()
    steps_taken.interrupt = (
        3,
        17,
        steps - 12,
        steps - 1,
    )  # in the task, at an epoch's start, and past the best
    for _ in steps_taken.interrupt:
        with pytest.raises(KeyboardInterrupt):
            deadpan.train(**arguments, out=tmp_path / "broken")
    deadpan.train(**arguments, out=tmp_path / "broken")
    assert len(steps_taken) == steps + 4
    assert same_model(tmp_path / "broken", tmp_path / "unbroken")


def test_a_damaged_checkpoint_only_costs_time(tiny, tiny_model, labels_csv, tmp_path, steps_taken):
    steps_taken.interrupt = (5,)
    with pytest.raises(KeyboardInterrupt):
        deadpan.train(labels_csv, out=tmp_path / "model", **tiny)
    [saved] = cache_folder().rglob("*.pt")
    saved.write_bytes(saved.read_bytes()[:1000])
    deadpan.train(labels_csv, out=tmp_path / "model", **tiny)
    assert same_model(tmp_path / "model", tiny_model)


def test_a_failed_write_is_one_sentence_and_leaves_no_model(tiny, labels_csv, tmp_path, capsys):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))  # writes then fail as on a full disk
    try:
        with pytest.raises(deadpan.DeadpanError, match="make room"):
            deadpan.train(labels_csv, out=tmp_path / "model", **tiny)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / "model").exists()
