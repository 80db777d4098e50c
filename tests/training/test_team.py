import socket
import subprocess
import sys

import pytest
from safetensors.numpy import load_file

import deadpan


def test_two_processes_train_the_same_model_as_one(tiny, labelled_rows, write_csv, tmp_path):
    # 161 rows to train on, so the last batch has nothing for one of the processes.
    data, recipe = write_csv(tmp_path / "labels.csv", labelled_rows(201)), tmp_path / "exact.toml"
    exact = tiny["recipe"].read_text().replace("[stage]", "bfloat16 = false\n[stage]\ndropout = false")
    recipe.write_text(exact.replace("epochs = 4", "epochs = 2"))
    alone = deadpan.train(data, out=tmp_path / "one", encoder=tiny["encoder"], recipe=recipe)
    assert alone.manifest.stages[0]["train_rows"] == 161

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    train = [
        "deadpan",
        "train",
        data,
        "-o",
        tmp_path / "two",
        "--encoder",
        tiny["encoder"],
        "--recipe",
        recipe,
    ]
    done = subprocess.run([sys.executable, "-m", *launch, "-m", *train], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Saved the model") == done.stderr.count("2 processes") == 1

    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    for name in one:
        if "key.bias" not in name:  # its true gradient is zero, so Adam follows the rounding noise
            assert two[name] == pytest.approx(one[name], abs=1e-4), name
    [own], [shared] = (model.manifest.stages for model in (alone, deadpan.load(tmp_path / "two")))
    assert shared["epochs"][-1] == pytest.approx(own["epochs"][-1], abs=1e-4)
