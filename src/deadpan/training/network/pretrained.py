"""Loading a pretrained encoder from the hub or a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers

from deadpan.detector.manifest import Manifest
from deadpan.support.errors import InputError
from deadpan.support.hub import prepare_hub_client
from deadpan.training.network.architectures import ARCHITECTURES, first_position, is_supported


@dataclass(frozen=True)
class Training:
    """What an encoder brings along when it comes from a trained model."""

    name: str
    manifest: Manifest
    head: dict[str, torch.Tensor]
    seen: bytes


@dataclass(frozen=True)
class Pretrained:
    name: str
    encoder: Any
    tokenizer: Any
    training: Training | None = None

    @cached_property
    def tokenizer_json(self) -> str:
        return str(self.tokenizer.backend_tokenizer.to_str())

    @property
    def max_tokens(self) -> int:
        config = self.encoder.config
        return int(config.max_position_embeddings - first_position(config))

    def normalisation(self, *, even_style: bool = False) -> list[str]:
        """Tidy the text, and spell out whatever this vocabulary can't tell apart."""

        def confuses(a: str, b: str) -> bool:
            return bool(self.tokenizer(a).input_ids == self.tokenizer(b).input_ids)

        needed = {
            "tidy": True,
            "even-style": even_style,
            "mark-capitals": confuses("so", "SO"),
            "name-emoji": confuses("🙄", "😊"),
        }
        return [step for step, is_needed in needed.items() if is_needed]

    def digest(self) -> str:
        """Of the contents, since a name or folder may hold other weights tomorrow."""
        digest = hashlib.sha256((self.encoder.config.to_json_string() + self.tokenizer_json).encode())
        for weight in (self.encoder.state_dict() | (self.training.head if self.training else {})).values():
            digest.update(weight.contiguous().numpy())
        return digest.hexdigest()


def load_config(name: str | Path, revision: str = "main") -> Any:
    with _loading(name, revision) as which:
        config = transformers.AutoConfig.from_pretrained(**which)
    if not is_supported(config):
        kinds = ", ".join(ARCHITECTURES)
        raise InputError(f"{name} is a kind of {config.model_type} that deadpan can't train; use {kinds}.")
    return config


def load_pretrained(name: str | Path, revision: str = "main") -> Pretrained:
    load_config(name, revision)  # which refuses an encoder before its weights are downloaded
    torch.manual_seed(0)  # a checkpoint without a pooler gets a random one, which the digest covers
    with _loading(name, revision) as which:
        encoder, report = transformers.AutoModel.from_pretrained(
            dtype=torch.float32, output_loading_info=True, **which
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(**which)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"{name} lacks weights such as {missing[0]}; give a whole pretrained encoder.")
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name} has no tokenizer.json; save its tokenizer into the same folder.")
    location = Path(name).expanduser()
    return Pretrained(location.resolve().name if location.is_dir() else str(name), encoder, tokenizer)


@contextmanager
def _loading(name: str | Path, revision: str) -> Iterator[dict[str, Any]]:
    """Yields the arguments of `from_pretrained`."""
    prepare_hub_client()
    # Otherwise it reports every weight of the pretraining head, which we mean to drop.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    location = Path(name).expanduser()
    source = str(location if location.is_dir() else name)
    try:
        yield {"pretrained_model_name_or_path": source, "revision": revision, "trust_remote_code": False}
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"Can't load the encoder {name} ({cause}); give a hub name or a folder.") from error
