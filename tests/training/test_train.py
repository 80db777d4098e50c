import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

import deadpan
from deadpan.training import loop, transfer
from deadpan.training.learner import Learner


@pytest.fixture
def train(tiny, tmp_path):
    """`deadpan.train` into a new folder, with a line put before the tiny recipe."""

    def train(data, top="", **options):
        recipe = tmp_path / "recipe.toml"
        recipe.write_text(top + tiny["recipe"].read_text())
        out = tmp_path / f"model-{len(list(tmp_path.iterdir()))}"
        return deadpan.train(data, **tiny | {"recipe": recipe, "out": out} | options)

    return train


@pytest.fixture
def topics_csv(labelled_rows, write_csv, tmp_path):
    rows = [(f"{text} too", len(text) % 8) for text, _ in labelled_rows(160, seed=5)]
    return write_csv(tmp_path / "topics.csv", rows)


@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_each_encoder_learns_and_exports(train, encoders, labels_csv, labelled_rows, kind):
    detector = train(labels_csv, encoder=encoders[kind])
    texts, labels = zip(*labelled_rows(100, seed=9), strict=True)
    assert np.mean([p.sarcastic for p in detector.predict(texts)] == np.array(labels)) > 0.9
    assert detector.manifest.precision == "int8"


def test_the_papers_recipe_reads_text_as_it_is(tiny, labels_csv, tmp_path):
    (tmp_path / "quick.toml").write_text('extends = "paper"\n[stage]\nlearning_rate = 1e-2\nepochs = 4')
    detector = deadpan.train(
        labels_csv, out=tmp_path / "m", encoder=tiny["encoder"], recipe=tmp_path / "quick.toml"
    )
    assert detector.manifest.normalisation == []
    texts = [f"{opening} it rains" for opening in ("oh great", "sadly", "today", "at work", "the")]
    assert [p.sarcastic for p in detector.predict(texts)] == list(detector.logits(texts)[0] >= 0)


def test_the_saved_weights_give_the_same_answer_in_transformers(tiny_model):
    detector = deadpan.load(tiny_model)
    encoder, report = transformers.AutoModel.from_pretrained(tiny_model, output_loading_info=True)
    assert not report["missing_keys"]
    inputs = transformers.AutoTokenizer.from_pretrained(tiny_model)("oh great it rains", return_tensors="pt")
    states, head = encoder(**inputs).last_hidden_state[0], load_file(tiny_model / "head.safetensors")
    pooled = states[0] if detector.manifest.pooling == "cls" else states.mean(0)
    logit = (head["weight"] @ pooled + head["bias"]).diff().item()
    assert detector.logits(["oh great it rains"])[0][0] == pytest.approx(logit, abs=0.1)


def test_each_stage_gets_the_trained_encoder_and_a_fresh_head(
    train, labels_csv, topics_csv, labelled_rows, write_csv, tmp_path, monkeypatch
):
    seen = []

    def watched(learner, *arguments):
        model = learner.model
        before = model.head.weight.clone(), model.encoder.embeddings.LayerNorm.weight.clone()
        epochs = loop.run_stage(learner, *arguments)
        seen.append((before, (model.head.weight.clone(), model.encoder.embeddings.LayerNorm.weight.clone())))
        return epochs

    monkeypatch.setattr(transfer, "run_stage", watched)
    moods = write_csv(
        tmp_path / "moods.csv", [(f"{text} too", label) for text, label in labelled_rows(60, seed=3)]
    )
    detector = train(labels_csv, via=f"{topics_csv}, {moods}")
    assert [len(stage["labels"]) for stage in detector.manifest.stages] == [8, 2, 2]
    (_, (trained_head, trained_encoder)), ((next_head, next_encoder), _) = seen[1:]
    assert torch.equal(next_encoder, trained_encoder) and not torch.equal(next_encoder, seen[0][0][1])
    assert torch.cosine_similarity(next_head.flatten(), trained_head.flatten(), dim=0) < 0.5


def test_a_finished_stage_is_reused_only_for_the_same_inputs(train, labels_csv, topics_csv, capsys):
    def run(**options):
        graph = train(labels_csv, via=[topics_csv], **options).graph
        return graph, "topics.csv: reusing" in capsys.readouterr().err

    first, reused = run()
    assert not reused
    assert run() == (first, True)
    other, reused = run(seed=1)
    assert other != first and not reused
    topics_csv.write_text(topics_csv.read_text() + "one more row,1\n")
    assert not run()[1]


def test_an_intermediate_task_never_shows_the_validation_texts(
    train, labels_csv, labelled_rows, write_csv, tmp_path
):
    shouted = write_csv(
        tmp_path / "same.csv", [(text.upper(), label) for text, label in labelled_rows(200)] * 2
    )
    task, target = train(labels_csv, via=[shouted]).manifest.stages
    assert task["train_rows"] == 2 * target["train_rows"]


def test_patience_stops_the_run_and_the_best_epoch_is_kept(train, labels_csv, monkeypatch, tmp_path):
    scripted, heads = iter([0.5, 0.9, 0.8, 0.7, 1.0]), []

    def validate(learner, _):
        heads.append(learner.model.head.weight.clone())
        return {"validation_loss": 1.0, "validation_macro_f1": next(scripted)}

    monkeypatch.setattr(loop, "_validate", validate)
    train(labels_csv, top=f"corpus.'{labels_csv}' = {{epochs = 9, patience = 2}}", out=tmp_path / "best")
    assert len(heads) == 4
    assert torch.equal(load_file(tmp_path / "best/head.safetensors")["weight"], heads[1])


def test_a_context_is_used_and_is_optional(train, labelled_rows, write_csv, tmp_path):
    # Half of the replies give no clue, and their parents do.
    rows = [
        (text, "today", label) if i % 2 else (text.split(" ", 2)[2] + f" {i}", text, label)
        for i, (text, label) in enumerate(labelled_rows(500))
    ]
    path = write_csv(tmp_path / "replies.csv", rows, ("text", "parent", "label"))
    detector = train(path, context_column="parent")
    with_parents = detector.predict(["my phone died"] * 2, ["oh great my phone died", "sadly my phone died"])
    alone = detector.predict(["oh great my phone died", "sadly my phone died"])
    assert [p.sarcastic for p in with_parents + alone] == [True, False, True, False]


def test_rare_sarcasm_is_still_found(train, labelled_rows, write_csv, tmp_path):
    detector = train(write_csv(tmp_path / "rare.csv", labelled_rows(300, sarcastic_share=0.1)))
    report = deadpan.evaluate(detector, write_csv(tmp_path / "new.csv", labelled_rows(200, 4, 0.1)))
    assert report.sarcastic_f1 > 0.8


@pytest.mark.parametrize(("count", "share", "cause"), [(100, 0, "0 'sarcastic'"), (12, 0.5, "6 'sarcastic'")])
def test_too_little_data_is_refused_before_the_encoder_loads(
    train, labelled_rows, write_csv, tmp_path, count, share, cause
):
    with pytest.raises(deadpan.InputError, match=cause):
        train(write_csv(tmp_path / "few.csv", labelled_rows(count, 0, share)), encoder="not/loaded")


def test_a_collapsed_run_writes_no_model(train, write_csv, tmp_path):
    unreadable = write_csv(tmp_path / "codes.csv", [(f"code{i}", i % 2) for i in range(60)])
    with pytest.raises(deadpan.DeadpanError, match="collapsed"):
        train(unreadable, out=tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_diverged_run_is_reported(train, labels_csv, monkeypatch):
    monkeypatch.setattr(Learner, "_learning_rate", lambda *_: 1e30)
    with pytest.raises(deadpan.DeadpanError, match="diverged"):
        train(labels_csv)


def test_a_shippable_model_trains_on_catalogued_data_only(train, labels_csv):
    with pytest.raises(deadpan.InputError, match=r"may not train on labels\.csv"):
        train(labels_csv, top="shippable = true")


def test_only_a_model_is_ever_replaced_and_only_on_request(train, labels_csv, tmp_path):
    out = tmp_path / "kept"
    first = train(labels_csv, out=out)
    with pytest.raises(deadpan.InputError, match="--overwrite"):
        train(labels_csv, out=out)
    train(labels_csv, out=out, seed=1, overwrite=True)
    assert deadpan.load(out).fingerprint != first.fingerprint

    (out / "notes.txt").write_text("mine")
    for taken in (out, out / "notes.txt", out / "notes.txt/below"):
        with pytest.raises(deadpan.InputError, match="choose another"):
            train(labels_csv, out=taken, overwrite=True)
    assert (out / "notes.txt").read_text() == "mine"


def test_the_folder_holds_no_text_and_no_path_of_the_user(tiny_model, labels_csv, labelled_rows):
    written = b"".join(path.read_bytes() for path in tiny_model.iterdir())
    assert str(labels_csv.parent.parent).encode() not in written
    assert not any(text.encode() in written for text, _ in labelled_rows(200))


def test_rows_marked_for_testing_are_not_trained_on(train, labelled_rows, write_csv, tmp_path):
    rows = [(*row, "train" if i % 3 else "test") for i, row in enumerate(labelled_rows(300))]
    path = write_csv(tmp_path / "divided.csv", rows, ("text", "label", "split"))
    detector = train(path)
    [stage] = detector.manifest.stages
    assert (stage["train_rows"], stage["validation_rows"]) == (160, 40)
    assert deadpan.evaluate(detector, path).rows == 100
