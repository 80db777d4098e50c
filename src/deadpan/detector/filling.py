"""Filling a hollow model, whose folder holds an adapter and a graph without the encoder's matrices."""

import hashlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from deadpan.detector.manifest import ADAPTER_FILE, Hollow
from deadpan.detector.weights import merged, quantise_layer, quantise_table
from deadpan.support.atomic import atomically
from deadpan.support.errors import DeadpanError
from deadpan.support.hub import prepare_hub_client
from deadpan.support.machine import cache_folder
from deadpan.support.messages import say

ENCODER_FILE = "model.safetensors"
Matrices = dict[str, NDArray[np.int8]]


def missing_matrices(folder: Path, hollow: Hollow) -> Matrices:
    """Made on first use, and read from the cache after that."""
    key = hashlib.sha256(repr(hollow).encode() + (folder / ADAPTER_FILE).read_bytes()).hexdigest()
    cached = cache_folder() / "models" / f"{key[:32]}.safetensors"
    if matrices := _read(cached):
        return matrices
    say(f"Preparing this model from {hollow.encoder}, which is downloaded and kept. This happens once.")
    matrices = _fill(fetch_encoder(hollow), folder / ADAPTER_FILE, hollow)
    try:
        with atomically(cached) as partial:
            partial.write_bytes(save(matrices))
    except OSError as error:
        say(f"Can't keep it in {cached.parent} ({error.strerror}); set DEADPAN_CACHE to a writable folder.")
    return matrices


def fetch_encoder(hollow: Hollow) -> Path:
    """The encoder's weights in the hub client's cache, checked to be those that the adapter was made for."""
    from huggingface_hub import hf_hub_download

    prepare_hub_client()
    try:
        path = Path(hf_hub_download(hollow.encoder, ENCODER_FILE, revision=hollow.revision))
    except Exception as error:  # the client's errors and its HTTP library's share no narrower base
        raise DeadpanError(
            f"This model needs {hollow.encoder} from the Hugging Face hub, which could not be fetched "
            f"({type(error).__name__}); run it once online, or use the model `fast`."
        ) from error
    if sha256_of(path) != hollow.sha256:
        raise DeadpanError(
            f"{path.resolve()} is not the published {hollow.encoder}; delete it and try again."
        )
    return path


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(cached: Path) -> Matrices:
    try:
        return load_file(cached)
    except OSError, SafetensorError:  # one that was cut short is made again
        return {}


def _fill(encoder_file: Path, adapter_file: Path, hollow: Hollow) -> Matrices:
    adapter = load_file(adapter_file)
    with safe_open(encoder_file, "numpy") as encoder:
        matrices = {
            hollow.table: quantise_table(encoder.get_tensor(f"{hollow.prefix}{hollow.table}.weight"))[0]
        }
        for layer in hollow.layers:
            weight = encoder.get_tensor(f"{hollow.prefix}{layer}.weight")
            if f"{layer}.up" in adapter:
                weight = merged(weight, adapter[f"{layer}.up"], adapter[f"{layer}.down"])
            matrices[layer] = quantise_layer(weight, adapter.get(f"{layer}.smoothing"))[0]
    return matrices
