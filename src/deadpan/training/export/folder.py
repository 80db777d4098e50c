"""Writing a model folder."""

import shutil
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import save_file

from deadpan.detector import Detector
from deadpan.detector.manifest import (
    ADAPTER_FILE,
    CARD_FILE,
    GRAPH_FILE,
    HEAD_FILE,
    MANIFEST_FILE,
    SEEN_FILE,
    TOKENIZER_FILE,
)
from deadpan.support.atomic import atomically, check_writable
from deadpan.support.errors import DeadpanError, InputError
from deadpan.training.export.card import write_card
from deadpan.training.network.pretrained import Pretrained
from deadpan.training.transfer import Trained

_FILES_OF_A_MODEL = {
    *(MANIFEST_FILE, GRAPH_FILE, TOKENIZER_FILE, CARD_FILE, HEAD_FILE, ADAPTER_FILE, SEEN_FILE),
    *("config.json", "model.safetensors", "tokenizer_config.json", ".DS_Store"),
}


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse whatever would lose the user's files or fail after the training is done."""
    check_writable(folder)
    if folder.resolve() == Path.cwd():
        raise InputError("A model needs a folder of its own, not the current one; name one with -o.")
    if names := {path.name for path in folder.glob("*")}:
        if MANIFEST_FILE not in names or not names <= _FILES_OF_A_MODEL:
            raise InputError(f"{folder} holds files that are not a model's; choose another folder with -o.")
        if not overwrite:
            raise InputError(f"{folder} already holds a model; choose another folder, or pass --overwrite.")


def write_folder(folder: Path, detector: Detector, trained: Trained, pretrained: Pretrained) -> None:
    with atomically(folder) as new:
        try:
            trained.model.encoder.save_pretrained(new)
            save_file(trained.model.head.state_dict(), new / HEAD_FILE)
            if trained.adapter:
                save_file(trained.adapter, new / ADAPTER_FILE)
        except SafetensorError as error:
            raise DeadpanError(
                f"Can't write {folder} ({error}); mend that and run the same command."
            ) from error
        pretrained.tokenizer.save_pretrained(new)
        (new / TOKENIZER_FILE).write_text(detector.tokenizer_json, "utf-8")
        (new / GRAPH_FILE).write_bytes(detector.graph)
        (new / SEEN_FILE).write_bytes(detector.seen)
        (new / MANIFEST_FILE).write_text(detector.manifest.to_json(), "utf-8")
        (new / CARD_FILE).write_text(write_card(folder.resolve().name, detector.manifest), "utf-8")
        for weights in new.glob("*.safetensors"):  # safetensors makes them readable by their owner alone
            shutil.copymode(new / MANIFEST_FILE, weights)
