import json
import subprocess
import sys

import pytest


def test_train_then_evaluate_then_predict(deadpan_cli, tiny, labelled_rows, write_csv, tmp_path):
    header, names = ("said", "verdict"), ("fine", "snark")
    train, test = (
        write_csv(
            tmp_path / f"{seed}.csv", [(t, names[label]) for t, label in labelled_rows(200, seed)], header
        )
        for seed in (1, 2)
    )
    columns = ("--text-column", "said", "--label-column", "verdict", "--sarcastic-label", "snark")
    model = tmp_path / "model"
    status, output, messages = deadpan_cli(
        "train",
        train,
        "-o",
        model,
        "--via",
        "none",
        "--encoder",
        tiny["encoder"],
        "--recipe",
        tiny["recipe"],
        *columns,
    )
    assert (status, output) == (0, "")
    assert all(word in messages for word in ("loss", "tokens/s", "left"))

    report = json.loads(deadpan_cli("evaluate", test, "--model", model, "--json", *columns)[1])
    assert report["rows"] + report["seen_left_out"] == 200
    assert all(
        0.9 < report[k] <= 1
        for k in ("accuracy", "macro_f1", "sarcastic_f1", "precision", "recall", "roc_auc")
    )
    assert "macro-F1" in deadpan_cli("evaluate", test, "--model", model, *columns)[1]

    lines = deadpan_cli(
        "predict", "oh great it rains again", "sadly it rains again", "--model", model, "--json"
    )[1]
    assert [json.loads(line)["sarcasm_predicted"] for line in lines.splitlines()] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evaluate", "no-such-corpus"], "deadpan data list"),
        (["evaluate", "missing.csv"], "missing.csv"),
        (["evaluate", "sarc"], "deadpan data fetch sarc"),
        (["evaluate", "sarc", "--model", "bert-base-uncased"], "no trained head"),
        (["train", "sarc", "-o", "model", "--recipe", "papr"], "'paper'"),
        (["train", "sarc", "-o", "model", "--seed", "-1"], "seed"),
        (["data", "fetch", "nothing"], "deadpan data list"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(deadpan_cli, monkeypatch, tmp_path, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEADPAN_DATA", raising=False)
    status, output, messages = deadpan_cli(*arguments)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert cause in messages


def run_without(modules, *arguments):
    """Run the command line in a process where importing these modules fails."""
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({modules})); from deadpan.cli import main; main()"
    )
    return subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True
    )


def test_help_loads_nothing_heavy():
    assert "predict" in run_without(["torch", "numpy", "onnxruntime", "tokenizers"], "--help").stdout


def test_the_base_install_evaluates_and_says_how_to_train(labels_csv, tmp_path):
    train_extra = ["torch", "transformers", "sklearn", "onnx", "safetensors"]
    assert "200 rows" in run_without(train_extra, "evaluate", labels_csv).stdout
    refused = run_without(train_extra, "train", labels_csv, "-o", tmp_path / "model")
    assert refused.returncode == 2 and 'pip install ".[train]"' in refused.stderr
