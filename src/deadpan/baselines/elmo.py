"""ELMo (Peters et al. 2018), from its published options and HDF5 weights.

Every text starts from a blank state, so that its vectors don't depend on the texts read before it.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import h5py
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from deadpan.support.errors import InputError

# The ids that follow those of the 256 bytes.
_TEXT_START, _TEXT_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)


class Elmo:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._device = device
        options_file, weights_file = (_only_file(folder, pattern) for pattern in ("*.json", "*.hdf5"))
        self._weights: dict[str, Tensor] = {}
        try:
            options = json.loads(options_file.read_bytes())
            self._characters, self._lstm = options["char_cnn"], options["lstm"]
            self.layers: int = 1 + self._lstm["n_layers"]
            self.width: int = 2 * self._lstm["projection_dim"]
            with h5py.File(weights_file) as file:
                file.visititems(self._keep)
            self.read([["Check"]])
        except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise InputError(
                f"{folder} does not hold an ELMo model ({error!r:.80}); download its two files again."
            ) from error

    def read(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each text, (words, layers, width), with its start and end marks as two more words."""
        spellings = [
            [(_TEXT_START,), *(tuple(word.encode()) for word in text), (_TEXT_END,)] for text in texts
        ]
        distinct = {word: place for place, word in enumerate({w: None for text in spellings for w in text})}
        vectors = self._read_characters(list(distinct))
        words = [vectors[[distinct[word] for word in text]] for text in spellings]
        forwards = self._run_layers(words, direction=0)
        backwards = self._run_layers([text.flip(0) for text in words], direction=1)
        return [torch.cat([a, b.flip(0)], -1) for a, b in zip(forwards, backwards, strict=True)]

    def _keep(self, name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset):
            self._weights[name] = torch.from_numpy(item[()]).float().to(self._device)

    def _read_characters(self, words: Sequence[Sequence[int]]) -> Tensor:
        weights, room = self._weights, self._characters["max_characters_per_token"]
        framed = [[_WORD_START, *word[: room - 2], _WORD_END] for word in words]
        ids = torch.tensor([word + [_PADDING] * (room - len(word)) for word in framed], device=self._device)
        characters = weights["char_embed"][ids].mT
        peaks = [
            functional.conv1d(
                characters, weights[f"CNN/W_cnn_{i}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{i}"]
            ).amax(-1)
            for i in range(len(self._characters["filters"]))
        ]
        x = {"relu": torch.relu, "tanh": torch.tanh}[self._characters["activation"]](torch.cat(peaks, -1))
        for i in range(self._characters["n_highway"]):
            gate = self._affine(x, f"CNN_high_{i}", "carry").sigmoid()
            x = gate * self._affine(x, f"CNN_high_{i}", "transform").relu() + (1 - gate) * x
        return self._affine(x, "CNN_proj", "proj")

    def _affine(self, x: Tensor, group: str, name: str) -> Tensor:
        return x @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _run_layers(self, texts: list[Tensor], direction: int) -> list[Tensor]:
        layers = [pad_sequence(texts)]  # padding comes after a text, so it can't reach it
        for index in range(self.layers - 1):
            outputs = self._run_lstm(layers[-1], f"RNN_{direction}/RNN/MultiRNNCell/Cell{index}/LSTMCell")
            layers.append(outputs + layers[-1] if index and self._lstm["use_skip_connections"] else outputs)
        stacked = torch.stack(layers, 2)
        return [stacked[: len(text), place] for place, text in enumerate(texts)]

    def _run_lstm(self, inputs: Tensor, name: str) -> Tensor:
        """torch's own LSTM can project its output, but can't clip."""
        from_input, from_output = self._weights[f"{name}/W_0"].chunk(2)
        projection = self._weights[f"{name}/W_P_0"]
        cell_clip, output_clip = self._lstm["cell_clip"], self._lstm["proj_clip"]
        cell, outputs = inputs.new_zeros(()), [torch.zeros_like(inputs[0])]
        for gates in inputs @ from_input + self._weights[f"{name}/B"]:
            admit, news, keep, show = (gates + outputs[-1] @ from_output).chunk(4, -1)
            cell = ((keep + 1).sigmoid() * cell + admit.sigmoid() * news.tanh()).clamp(-cell_clip, cell_clip)
            outputs.append(((show.sigmoid() * cell.tanh()) @ projection).clamp(-output_clip, output_clip))
        return torch.stack(outputs[1:])


def _only_file(folder: Path, pattern: str) -> Path:
    """Of several, the one named like the published files."""
    files = sorted(folder.glob(pattern))
    named = [path for path in files if path.stem.endswith(("options", "weights"))]
    if len(named or files) != 1:
        raise InputError(
            f"{folder} must hold one ELMo model: a file like options.json and one like weights.hdf5."
        )
    return (named or files)[0]
