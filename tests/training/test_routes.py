"""Starting from a trained model, training tasks at once, and choosing among them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

import deadpan
from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.labelled import FileOptions
from deadpan.detector.manifest import MANIFEST_FILE, Manifest
from deadpan.support.machine import cache_folder
from deadpan.text.normalise import LEVELLING
from deadpan.training import train as training
from deadpan.training.choice import finalists
from deadpan.training.data import for_training
from deadpan.training.learner import Learner
from deadpan.training.route import Route
from deadpan.training.transferability import log_me

TOPICS = ["train", "rains", "phone", "printer", "meeting"]


def topic_of(text):
    return next(topic for topic in TOPICS if topic in text)


@pytest.fixture
def fresh_csv(labelled_rows, write_csv, tmp_path):
    """Texts that the tiny model has not seen, with a second label."""
    rows = [(f"{text} now now", label, topic_of(text)) for text, label in labelled_rows(100, seed=5)]
    return write_csv(tmp_path / "fresh.csv", rows, ("text", "label", "subject"))


@pytest.fixture
def task_csv(labelled_rows, write_csv, tmp_path):
    def write(name, label_of, count=150):
        rows = [
            (f"{text} as usual as usual", label_of(text, label)) for text, label in labelled_rows(count, 7)
        ]
        return write_csv(tmp_path / name, rows)

    return write


@pytest.fixture
def steps(monkeypatch):
    taken, learn = [], Learner.learn

    def watched(self, batch, step):
        taken.append((batch, learn(self, batch, step), self))
        return taken[-1][1]

    monkeypatch.setattr(Learner, "learn", watched)
    return taken


def test_a_trained_start_brings_its_head_stages_and_seen_texts(tiny, tiny_model, fresh_csv, tmp_path, steps):
    start = deadpan.load(tiny_model)
    model = deadpan.train(fresh_csv, from_model=tiny_model, recipe=tiny["recipe"], out=tmp_path / "next")
    assert steps[0][1] < 0.3  # a fresh head would start near log 2
    assert [stage["data"] for stage in model.manifest.stages] == ["labels.csv", "fresh.csv"]
    assert (model.manifest.started_from, model.manifest.encoder) == ("model", start.manifest.encoder)
    assert len(model.seen) == len(start.seen) + 4 * 80


def test_a_users_labels_may_depend_on_who_is_named(tiny, tiny_model, fresh_csv, tmp_path):
    start = shutil.copytree(tiny_model, tmp_path / "start")
    manifest = Manifest.read(start)
    levelled = replace(manifest, normalisation=[*manifest.normalisation, LEVELLING])
    (start / MANIFEST_FILE).write_text(levelled.to_json())
    model = deadpan.train(fresh_csv, from_model=start, recipe=tiny["recipe"], out=tmp_path / "next")
    assert model.manifest.normalisation == manifest.normalisation


def test_validation_leaves_out_what_the_start_was_trained_on(
    tiny, tiny_model, labelled_rows, write_csv, tmp_path, capsys
):
    start, rows = deadpan.load(tiny_model), labelled_rows(200)
    seen = [row for row, is_seen in zip(rows, start.has_seen(t for t, _ in rows), strict=True) if is_seen]
    options = {"from_model": tiny_model, "recipe": tiny["recipe"], "out": tmp_path / "next"}
    with pytest.raises(deadpan.InputError, match="nothing to validate on"):
        deadpan.train(write_csv(tmp_path / "old.csv", seen), **options)

    new = [(f"{text} now now", label) for text, label in rows]
    parts = {"train": new[::2], "validation": new[1::2] + seen[:7]}
    divided = [(*row, part) for part in parts for row in parts[part]]
    mixed = write_csv(tmp_path / "mixed.csv", divided, ("text", "label", "split"))
    assert deadpan.train(mixed, **options).manifest.stages[-1]["validation_rows"] == 100
    assert "left out 7 validation rows" in capsys.readouterr().err


def test_the_usual_start_gives_way_to_anything_that_is_named(
    tiny, tiny_model, fresh_csv, tmp_path, monkeypatch
):
    monkeypatch.setattr(training, "USUAL_START", str(tiny_model))
    plan = training.load_recipe(tiny["recipe"])
    monkeypatch.setattr(training, "load_recipe", lambda _: plan)
    monkeypatch.setattr(
        training, "load_pretrained", lambda _, real=training.load_pretrained: real(tiny["encoder"])
    )
    named = [{}, {"via": "none"}, {"encoder": "any"}, {"recipe": "any"}]
    models = [deadpan.train(fresh_csv, out=tmp_path / str(i), **options) for i, options in enumerate(named)]
    assert [model.manifest.started_from for model in models] == ["model", "", "", ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"from_model": "fast"}, "no float32 weights"),
        ({"from_model": "fast", "encoder": "any"}, "one start"),
        ({"via": "auto,emonet"}, "name no other"),
        ({"via": "none", "joint": "mood"}, "no 'mood' column"),
    ],
)
def test_impossible_routes_are_refused(fresh_csv, tmp_path, options, message):
    with pytest.raises(deadpan.InputError, match=message):
        deadpan.train(fresh_csv, out=tmp_path / "model", **options)


def test_a_second_column_is_learnt_beside_sarcasm_from_training_rows_only(tiny, fresh_csv, tmp_path, steps):
    recipe = tmp_path / "longer.toml"
    recipe.write_text(tiny["recipe"].read_text().replace("epochs = 4", "epochs = 12\npatience = 12"))
    model = deadpan.train(
        fresh_csv, joint="subject", out=tmp_path / "m", encoder=tiny["encoder"], recipe=recipe
    )
    assert model.manifest.stages[0]["data"] == "fresh.csv + fresh.csv: subject"
    own = {tuple(tokens.ids) for batch, *_ in steps for tokens in batch.inputs}
    assert {tuple(tokens.ids) for batch, *_ in steps for tokens in batch.beside[0].inputs} == own
    (topics,), learner = steps[-1][0].beside, steps[-1][2]
    assert (learner.model(topics.inputs, 1).argmax(1).numpy() == topics.targets).mean() > 0.8


def test_tasks_joined_by_a_plus_share_one_stage(tiny, fresh_csv, task_csv, tmp_path, steps):
    small, large = task_csv("a.csv", lambda text, _: topic_of(text), 60), task_csv("b.csv", lambda _, y: y)
    model = deadpan.train(fresh_csv, via=f"{small}+{large}", out=tmp_path / "model", **tiny)
    assert [stage["data"] for stage in model.manifest.stages] == ["b.csv + a.csv", "fresh.csv"]
    assert [len(batch.beside) for batch, *_ in steps[:9]] == [1] * 8 + [0]


def test_auto_ranks_tries_and_keeps_the_best(tiny, fresh_csv, task_csv, tmp_path, monkeypatch, capsys):
    files = [
        task_csv("topic.csv", lambda text, _: topic_of(text), 300),
        task_csv("length.csv", lambda text, _: len(text) % 2, 300),
        task_csv("tone.csv", lambda _, label: label, 300),
    ]
    tasks = [for_training(load_dataset(file, FileOptions(), sarcasm=False)) for file in files]
    monkeypatch.setattr(training, "tasks_to_hand", lambda: tasks)
    recipe = tmp_path / "short.toml"
    recipe.write_text(
        tiny["recipe"].read_text().replace("epochs = 1", "epochs = 3").replace("= 4\n", "= 1\n")
    )
    manifest = deadpan.train(
        fresh_csv, via="auto", out=tmp_path / "model", encoder=tiny["encoder"], recipe=recipe
    ).manifest

    assert max(manifest.candidates, key=lambda name: manifest.candidates[name]["log_me"]) == "tone.csv"
    tried = [name for name, record in manifest.candidates.items() if "validation_macro_f1" in record]
    assert len(tried) == 3 and "none" in tried
    assert manifest.stages[0]["data"] == "tone.csv"
    messages = capsys.readouterr().err
    assert messages.index(" min for 3 runs") < messages.index("training on")
    assert len(list(cache_folder().rglob("*.pt"))) == len(tasks)  # the tasks stay, and the trials go


def test_auto_tries_the_usual_start_however_it_ranks():
    stages = {"none": 1, "accurate": 1, "imdb": 2, "emonet": 2}
    routes = {name: Route(None, [[]] * count) for name, count in stages.items()}
    assert finalists(routes, ["emonet", "imdb", "none", "accurate"]) == ["none", "accurate", "emonet"]


@pytest.mark.parametrize(("rows", "width"), [(40, 5), (30, 60)])
def test_log_me_is_the_greatest_evidence(rows, width):
    chance = np.random.default_rng(0)
    features = chance.normal(size=(rows, width)) * np.linspace(3, 0, width) ** 4
    labels = features[:, 0] / features[:, 0].std() + chance.normal(size=rows) > 0
    basis = np.linalg.svd(np.eye(rows) - 1 / rows)[0][:, :-1]  # of everything but the mean
    x, y = basis.T @ features, basis.T @ labels

    def surprise(logs):
        covariance = np.exp(logs[0]) * x @ x.T + np.exp(logs[1]) * np.eye(rows - 1)
        return -multivariate_normal.logpdf(y, cov=covariance) / (rows - 1)

    assert log_me(features, labels) == pytest.approx(-minimize(surprise, [-10, -2]).fun, abs=1e-3)
