"""Loading a teacher. With a GPU, its float32 weights score the texts in place of its graph."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from deadpan.detector import Detector, load
from deadpan.detector.loading import find_model
from deadpan.detector.manifest import HEAD_FILE
from deadpan.detector.tokens import Tokens
from deadpan.training.hardware import Hardware, choose_hardware
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.trained import load_trained


def load_teacher(model: str | Path) -> Detector:
    teacher, hardware = load(model), choose_hardware()
    if hardware.device == "cuda" and ((folder := find_model(model)) / HEAD_FILE).is_file():
        teacher.runtime = TorchReader(folder, hardware)
    return teacher


class TorchReader:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        trained = load_trained(folder)
        assert trained.training
        self._model = Classifier(trained.encoder, trained.training.manifest.pooling, 2)  # type: ignore[arg-type]
        self._model.head.load_state_dict(trained.training.head)
        self._model.requires_grad_(False).eval().to(hardware.device)
        self._hardware = hardware

    def logits(self, inputs: Sequence[Tokens]) -> NDArray[np.float64]:
        with self._hardware.autocast():
            rows = [self._model(batch).diff()[:, 0] for batch in self._model.readings(inputs)]
        return torch.cat(rows).cpu().double().numpy() if rows else np.empty(0)
