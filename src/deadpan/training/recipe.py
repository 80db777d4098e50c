"""Recipes: every choice of a training run, as data."""

import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from deadpan.support.errors import InputError
from deadpan.support.settings import check_table, merged, read_changes, read_toml
from deadpan.training.network.architectures import Pooling

ThresholdRule = Literal["argmax", "half", "macro-f1"]
_RANGES = {
    **dict.fromkeys(("batch_size", "epochs", "patience"), (1, math.inf)),
    **dict.fromkeys(("learning_rate", "frozen_share", "context_dropout", "teacher_weight"), (0, 1)),
    "lengthened_share": (0, 1),
    "neurons_kept": (0.05, 1),
    "clip_norm": (0.001, math.inf),
    "max_tokens": (8, math.inf),
}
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
    max_tokens: int  # the recipe's, unless the stage asks for fewer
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
    lengthened_share: float = 0.0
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
    neurons_kept: float = 1.0
    bfloat16: bool = True
    shippable: bool = False
    via: list[str] = field(default_factory=list)
    stage: dict[str, Any]
    intermediate: dict[str, Any] = field(default_factory=dict)
    corpus: dict[str, dict[str, Any]] = field(default_factory=dict)

    def settings(self, corpus: str, *, is_target: bool) -> Settings:
        """[stage], overridden by [intermediate] where that applies, and then by [corpus.NAME]."""
        fields = self.stage | ({} if is_target else self.intermediate) | self.corpus.get(_heading(corpus), {})
        fields["max_tokens"] = min(fields.get("max_tokens", math.inf), self.max_tokens)
        return Settings(**fields)

    def with_rate_times(self, factor: float, corpus: str) -> Recipe:
        if factor == 1:
            return self
        rate = {"learning_rate": factor * self.settings(corpus, is_target=True).learning_rate}
        return replace(self, corpus=merged(self.corpus, {_heading(corpus): rate}))


def _heading(corpus: str) -> str:
    return corpus.removesuffix(" (sample)").partition("@")[0]


def load_recipe(name: str | Path, *, extending: str = "default") -> Recipe:
    """A built-in recipe, or a TOML file of changes to the one that its `extends` names."""
    if name in BUILT_IN_RECIPES:
        return Recipe(name=str(name), **read_toml(BUILT_IN_RECIPES[str(name)]))
    path, parent, changes = read_changes(name, "recipe", BUILT_IN_RECIPES, extending)
    return replace(changed(load_recipe(parent), changes, path), name=changes.get("name", path.stem))


def changed(base: Recipe, changes: dict[str, Any], path: Path) -> Recipe:
    """`path` is the file that the changes come from, for messages."""
    check_table(changes, Recipe, path, _RANGES)
    for table in (
        changes.get("stage", {}),
        changes.get("intermediate", {}),
        *changes.get("corpus", {}).values(),
    ):
        if not isinstance(table, dict):
            raise InputError(
                f"In {path}, settings for one corpus go under a heading such as [corpus.emonet]."
            )
        check_table(table, Settings, path, _RANGES)
    return Recipe(**merged(asdict(base), changes))
