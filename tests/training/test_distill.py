import re
from itertools import compress

import numpy as np
import pytest

import deadpan
from deadpan.training import teaching


@pytest.fixture
def distil(tiny, tiny_model, encoders, tmp_path):
    def run(data, teacher=tiny_model, name="student", **options):
        chosen = {"encoder": encoders["roberta"], "recipe": tiny["recipe"]}
        return deadpan.distill(teacher, data, out=tmp_path / name, **chosen, **options)

    return run


@pytest.fixture
def texts_file(labelled_rows, tmp_path):
    path = tmp_path / "texts.txt"
    path.write_text("\n".join(text for text, _ in labelled_rows(300, seed=1)))
    return path


def test_a_student_copies_its_teacher_from_unlabelled_texts(distil, tiny_model, texts_file, labelled_rows):
    teacher = deadpan.load(tiny_model, threshold=0.6, base_rate=0.3)
    student = distil(texts_file, teacher)
    unseen = [text for text, _ in labelled_rows(100, seed=2)]
    assert np.abs(student.scores(unseen) - teacher.scores(unseen)).mean() < 0.05
    assert (student.manifest.threshold, student.manifest.base_rate) == (0.6, 0.3)
    assert student.manifest.metrics["against"] == "teacher"
    assert student.manifest.error_rates is None
    assert student.seen == teacher.seen


def test_labels_judge_a_student_when_every_row_has_one(distil, labels_csv):
    manifest = distil(labels_csv).manifest
    assert manifest.metrics["against"] == "labels"
    assert manifest.metrics["validation"]["macro_f1"] > 0.95


def test_rows_without_a_label_are_kept(distil, labelled_rows, write_csv, tmp_path):
    rows = [(text, label if i % 5 == 0 else "") for i, (text, label) in enumerate(labelled_rows(200))]
    [stage] = distil(write_csv(tmp_path / "some.csv", rows)).manifest.stages
    assert stage["train_rows"] + stage["validation_rows"] == 200


def test_other_labels_can_be_ignored(distil, labelled_rows, write_csv, tmp_path):
    rows = [(text, ["billing", "travel", "other"][i % 3]) for i, (text, _) in enumerate(labelled_rows(200))]
    topics = write_csv(tmp_path / "topics.csv", rows)
    with pytest.raises(deadpan.InputError, match="billing"):
        distil(topics)
    assert distil(topics, ignore_labels=True).manifest.metrics["validation"]["accuracy"] > 0.95


def test_too_few_texts_are_refused(distil, tmp_path):
    (tmp_path / "few.txt").write_text("oh great it rains again\n" * 500)
    with pytest.raises(deadpan.InputError, match="has 1 different"):
        distil(tmp_path / "few.txt")


def test_the_teacher_is_asked_once(distil, tiny_model, texts_file, monkeypatch):
    monkeypatch.setattr(teaching, "_TEXTS_PER_FILE", 64)
    teacher = deadpan.load(tiny_model)
    first = distil(texts_file, teacher)
    monkeypatch.setattr(teacher, "scores", None)
    assert distil(texts_file, teacher, name="again").fingerprint == first.fingerprint


def test_a_student_goes_on_from_an_earlier_one(distil, deadpan_cli, tiny, tiny_model, texts_file, tmp_path):
    first, still = distil(texts_file), tmp_path / "still.toml"
    still.write_text(re.sub(r"learning_rate = .*", "learning_rate = 1e-9", tiny["recipe"].read_text()))
    options = ["--from", tmp_path / "student", "--recipe", still, "-o", tmp_path / "next"]
    assert deadpan_cli("distill", tiny_model, texts_file, *options)[0] == 0

    # It learns nothing at that rate, so what it knows came from the first, head and all.
    second, texts = deadpan.load(tmp_path / "next"), texts_file.read_text().splitlines()
    assert second.scores(texts) == pytest.approx(first.scores(texts), abs=0.01)
    assert (second.manifest.started_from, len(second.manifest.stages)) == ("student", 2)


def test_a_student_is_not_validated_on_what_its_start_learnt(tiny, tiny_model, labelled_rows, tmp_path):
    texts = [text for text, _ in labelled_rows(200)]
    seen = list(compress(texts, deadpan.load(tiny_model).has_seen(texts)))
    options = {"from_model": tiny_model, "recipe": tiny["recipe"], "out": tmp_path / "next"}
    (tmp_path / "old.txt").write_text("\n".join(seen))
    with pytest.raises(deadpan.InputError, match="nothing to validate on"):
        deadpan.distill(tiny_model, tmp_path / "old.txt", **options)

    (tmp_path / "more.txt").write_text("\n".join(seen + [f"{text} now now" for text in texts]))
    stage = deadpan.distill(tiny_model, tmp_path / "more.txt", **options).manifest.stages[-1]
    assert (stage["train_rows"], stage["validation_rows"]) == (288, 72 - 13)  # 13 of the fifth were seen


def test_a_student_has_one_start(tiny, tiny_model, texts_file, tmp_path):
    with pytest.raises(deadpan.InputError, match="either --encoder or --from"):
        deadpan.distill(tiny_model, texts_file, out=tmp_path / "next", from_model=tiny_model, **tiny)


def test_the_command(deadpan_cli, tiny, tiny_model, texts_file, tmp_path):
    options = ["--encoder", tiny["encoder"], "--recipe", tiny["recipe"], "-o", tmp_path / "student"]
    assert deadpan_cli("distill", tiny_model, texts_file, *options)[:2] == (0, "")
    assert "agree" in (tmp_path / "student" / "README.md").read_text()
    assert deadpan.load(tmp_path / "student").predict(["oh great my phone died"])[0].sarcastic
