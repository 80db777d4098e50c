"""Recipes: every choice of a training run, as data."""

import math
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from deadpan.support.errors import InputError, quoted
from deadpan.support.settings import read_toml
from deadpan.training.network.architectures import Pooling

ThresholdRule = Literal["argmax", "half", "macro-f1"]
BUILT_IN_RECIPES = {path.stem: path for path in Path(__file__).with_name("recipes").glob("*.toml")}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How one stage trains. docs/training.md explains each field."""

    optimiser: Literal["adagrad", "adam", "adamw"]
    learning_rate: float  # 0 chooses it from the encoder's width
    batch_size: int
    epochs: int
    patience: int
    clip_norm: float
    schedule: Literal["constant", "linear"] = "constant"
    weight_decay: float = 0.0
    min_steps: int = 0
    balance_classes: bool = False
    freeze_embeddings: bool = False
    frozen_share: float = 0.0
    dropout: bool = True
    context_dropout: float = 0.3
    teacher_weight: float = 0.7
    whole_texts: bool = False
    variations: int = 0
    train_rows: int = 0
    validation_rows: int = 0


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    encoder: str
    pooling: Pooling
    normalise: bool
    max_tokens: int
    threshold: ThresholdRule
    even_style: bool = False
    adapter_rank: int = 0
    bfloat16: bool = True
    shippable: bool = False
    via: list[str] = field(default_factory=list)
    stage: dict[str, Any]
    intermediate: dict[str, Any] = field(default_factory=dict)
    corpus: dict[str, dict[str, Any]] = field(default_factory=dict)

    def settings(self, corpus: str, *, is_target: bool) -> Settings:
        """[stage], overridden by [intermediate] where that applies, and then by [corpus.NAME]."""
        own = self.corpus.get(corpus.removesuffix(" (sample)").partition("@")[0], {})
        return Settings(**self.stage | ({} if is_target else self.intermediate) | own)


def load_recipe(name: str | Path, *, extending: str = "default") -> Recipe:
    """A built-in recipe, or a TOML file of changes to the one that its `extends` names."""
    if name in BUILT_IN_RECIPES:
        return Recipe(name=str(name), **read_toml(BUILT_IN_RECIPES[str(name)]))
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"No recipe is named {name}; use {quoted(sorted(BUILT_IN_RECIPES))} or a TOML file.")

    changes = read_toml(path)
    parent = changes.pop("extends", extending)
    if str(parent) not in BUILT_IN_RECIPES:
        raise InputError(f"In {path}, `extends` must be one of {quoted(sorted(BUILT_IN_RECIPES))}.")
    _check(changes, Recipe, path)
    for table in (
        changes.get("stage", {}),
        changes.get("intermediate", {}),
        *changes.get("corpus", {}).values(),
    ):
        _check(table, Settings, path)
    base = load_recipe(parent)
    tables: dict[str, Any] = {
        key: _merged(getattr(base, key), changes.get(key, {})) for key in ("stage", "intermediate", "corpus")
    }
    return replace(replace(base, name=path.stem), **changes | tables)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: base.get(key, {}) | value if isinstance(value, dict) else value for key, value in changes.items()
    }


_RANGES = {
    **dict.fromkeys(("batch_size", "epochs", "patience"), (1, math.inf)),
    **dict.fromkeys(("learning_rate", "frozen_share", "context_dropout", "teacher_weight"), (0, 1)),
    "clip_norm": (0.001, math.inf),
    "max_tokens": (8, math.inf),
}


def _check(table: object, kind: type[Recipe | Settings], path: Path) -> None:
    """A misspelt key or a value of the wrong type would otherwise surface after minutes of training."""
    if not isinstance(table, dict):
        raise InputError(f"In {path}, settings for one corpus go under a heading such as [corpus.emonet].")
    types: dict[str, Any] = {entry.name: entry.type for entry in fields(kind)}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"In {path}, {key!r} is unknown here; the keys are {quoted(types, most=20)}.")
        expected = get_origin(types[key]) or types[key]
        if expected is Literal:
            valid, wanted = value in get_args(types[key]), f"one of {quoted(get_args(types[key]))}"
        elif expected in (int, float):
            least, most = _RANGES.get(key, (0, math.inf))
            valid = type(value) in (int, expected) and least <= value <= most
            wanted = f"a {'whole ' if expected is int else ''}number "
            wanted += f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        else:
            valid, wanted = isinstance(value, expected), f"a {expected.__name__}"
        if not valid:
            raise InputError(f"In {path}, {key} is {value!r} but must be {wanted}.")
