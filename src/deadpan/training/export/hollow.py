"""Copying an adapter's model without its encoder's matrices, for `detector/filling.py` to restore."""

import shutil
from dataclasses import replace
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download
from onnx import numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file, save

from deadpan.detector.filling import ENCODER_FILE, sha256_of
from deadpan.detector.manifest import (
    ADAPTER_FILE,
    GRAPH_FILE,
    HEAD_FILE,
    MANIFEST_FILE,
    SEEN_FILE,
    TOKENIZER_FILE,
    Hollow,
    Manifest,
)
from deadpan.support.errors import InputError
from deadpan.support.hub import prepare_hub_client


def write_hollow(trained: Path, folder: Path) -> None:
    manifest = Manifest.read(trained)
    if manifest.precision == "float32" or manifest.started_from or not (trained / ADAPTER_FILE).exists():
        raise InputError(f"{trained} can't be made hollow, which takes an adapter on a hub encoder, in int8.")
    if manifest.neurons_kept < 1:
        raise InputError(f"{trained} can't be made hollow, as its graph is pruned.")
    adapter, graph = load_file(trained / ADAPTER_FILE), onnx.load(trained / GRAPH_FILE)
    gathers = (node.input for node in graph.graph.node if node.op_type == "Gather")
    positions = [table for table, indices in gathers if indices.startswith("Unsqueeze")]
    missing = []
    for constant in graph.graph.initializer:
        if constant.name.endswith(".smoothing"):
            adapter[constant.name] = numpy_helper.to_array(constant)
        elif constant.name in positions:  # no input reaches the later ones
            used = numpy_helper.to_array(constant)[: manifest.max_tokens]
            constant.CopyFrom(numpy_helper.from_array(used, constant.name))
        elif constant.data_type == onnx.TensorProto.INT8:
            missing.append(constant.name)
            onnx.external_data_helper.set_external_data(constant, "filled-on-first-use")
            constant.ClearField("raw_data")

    table, *layers = missing
    prepare_hub_client()
    encoder_file = Path(hf_hub_download(manifest.encoder, ENCODER_FILE))
    with safe_open(encoder_file, "numpy") as encoder:
        [table_name] = [name for name in encoder.keys() if name.endswith(f"{table}.weight")]  # noqa: SIM118
    hollow = Hollow(
        encoder=manifest.encoder,
        revision=encoder_file.parent.name,  # the hub's client names the folder after the commit
        sha256=sha256_of(encoder_file),
        prefix=table_name.removesuffix(f"{table}.weight"),
        table=table,
        layers=layers,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST_FILE).write_text(replace(manifest, hollow=hollow).to_json(), "utf-8")
    (folder / GRAPH_FILE).write_bytes(graph.SerializeToString())
    (folder / ADAPTER_FILE).write_bytes(save(adapter))
    for name in (TOKENIZER_FILE, SEEN_FILE, HEAD_FILE):
        shutil.copyfile(trained / name, folder / name)
