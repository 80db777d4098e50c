"""Starting from a trained model, so that sarcasm is itself the intermediate task."""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file

from deadpan.detector.filling import fetch_encoder
from deadpan.detector.loading import find_model, read_seen
from deadpan.detector.manifest import ADAPTER_FILE, HEAD_FILE, Manifest
from deadpan.support.errors import InputError
from deadpan.training.network.adapter import merge
from deadpan.training.network.pretrained import Pretrained, Training, load_pretrained


def find_trained(model: str | Path) -> Path:
    folder = find_model(model)
    if not (folder / HEAD_FILE).is_file():
        raise InputError(
            f"{model} holds no float32 weights to train on; start from accurate, or from the whole folder "
            "that `deadpan train` wrote."
        )
    return folder


def load_trained(folder: Path) -> Pretrained:
    manifest = Manifest.read(folder)
    if manifest.hollow:
        fetch_encoder(manifest.hollow)  # which checks the file that transformers then finds in the cache
        pretrained = load_pretrained(manifest.hollow.encoder, manifest.hollow.revision)
        merge(load_file(folder / ADAPTER_FILE), pretrained.encoder)
    else:
        pretrained = load_pretrained(folder)
    training = Training(folder.resolve().name, manifest, load_file(folder / HEAD_FILE), read_seen(folder))
    return replace(pretrained, name=manifest.encoder, training=training)
