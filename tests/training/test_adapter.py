"""Training an adapter, shipping it without its encoder, and filling that in again."""

import pickle
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file

import deadpan
from deadpan.detector import filling
from deadpan.support.machine import cache_folder
from deadpan.training.export import finish, hollow

RECIPE = """
adapter_rank = 4
max_tokens = 32
[stage]
learning_rate = 2e-2
epochs = 6
min_steps = 0
frozen_share = 0.5
"""
TEXTS = ["oh great the train is late", "sadly my phone died today"]


@pytest.fixture(scope="module", params=["int8", "int8-smoothed"])
def trained(request, encoders, labels_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    (folder / "recipe.toml").write_text(RECIPE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEADPAN_CACHE", str(folder / "cache"))
        patch.setattr(finish, "_MOST_PLAIN_NOISE", float(request.param == "int8"))
        options = {"encoder": encoders["roberta"], "recipe": folder / "recipe.toml", "via": [labels_csv]}
        assert deadpan.train(labels_csv, out=folder / "model", **options).manifest.precision == request.param
    return folder / "model"


@pytest.fixture
def hub_file(encoders, tmp_path, monkeypatch):
    path = shutil.copy(encoders["roberta"] / filling.ENCODER_FILE, tmp_path / "downloaded")
    for module in (huggingface_hub, hollow):
        monkeypatch.setattr(module, "hf_hub_download", lambda *_, **__: path)
    return path


@pytest.fixture
def shipped(trained, hub_file, tmp_path):
    hollow.write_hollow(trained, tmp_path / "shipped")
    return tmp_path / "shipped"


def test_an_adapter_learns_and_changes_only_the_upper_linear_layers(trained, encoders):
    assert deadpan.load(trained).manifest.metrics["validation"]["macro_f1"] > 0.9
    before, after = (load_file(folder / "model.safetensors") for folder in (encoders["roberta"], trained))
    changed = [name for name in before if not np.array_equal(before[name], after[name])]
    assert len(changed) == 6
    assert all(name.startswith("encoder.layer.1.") for name in changed)


def test_a_filled_model_scores_exactly_as_the_trained_one(trained, shipped):
    assert (shipped / "model.onnx").stat().st_size < (trained / "model.onnx").stat().st_size
    filled = deadpan.load(shipped)
    for detector in (filled, pickle.loads(pickle.dumps(filled))):
        assert detector.scores(TEXTS).tolist() == deadpan.load(trained).scores(TEXTS).tolist()


def test_the_encoder_is_needed_once_unless_the_cache_is_damaged(shipped, hub_file, capsys):
    scores = deadpan.load(shipped).scores(TEXTS).tolist()
    assert "once" in capsys.readouterr().err
    [cached] = (cache_folder() / "models").iterdir()
    cached.write_bytes(cached.read_bytes()[:999])
    assert deadpan.load(shipped).scores(TEXTS).tolist() == scores
    hub_file.unlink()
    assert deadpan.load(shipped).scores(TEXTS).tolist() == scores


def test_other_weights_are_refused(shipped, hub_file):
    hub_file.write_bytes(hub_file.read_bytes()[:-4] + b"\1\2\3\4")
    with pytest.raises(deadpan.DeadpanError, match="is not the published"):
        deadpan.load(shipped)


def test_without_a_network_or_torch_the_message_says_what_to_do(shipped):
    program = (
        "import sys; sys.modules.update(torch=None, onnx=None); from deadpan.cli import main; "
        f"main(['predict', 'hello', '--model', {str(shipped)!r}])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 1
    assert "run it once online" in done.stderr
    assert "Traceback" not in done.stderr
