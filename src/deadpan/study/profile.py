"""Profiles: how much of the paper's protocol to run, as data."""

from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from deadpan.baselines.vectors import RANDOM
from deadpan.corpora.examples import SPLITS
from deadpan.corpora.sources import data_folder
from deadpan.study.grid import GRID, MODELS, Cell, papers_splits
from deadpan.support.errors import InputError, quoted
from deadpan.support.settings import check_table, merged, read_changes
from deadpan.training.recipe import Recipe, changed, load_recipe

BUILT_IN_PROFILES = {path.stem: path for path in Path(__file__).with_name("profiles").glob("*.toml")}
_RECIPES = {"bert": "paper", "networks": "paper", "default": "default"}


@dataclass(frozen=True, kw_only=True)
class Profile:
    """profiles/paper.toml explains the fields."""

    name: str
    rate_factors: list[float]
    splits: dict[str, int]
    most_rows: dict[str, int]
    embeddings: dict[str, str]
    bert: dict[str, Any]
    networks: dict[str, Any]
    default: dict[str, Any]

    def cells(self) -> list[Cell]:
        return [
            Cell(corpus, model, split)
            for corpus, models in GRID.items()
            for model in models
            for split in range(min(papers_splits(corpus), self._splits_of(f"{corpus}/{model}")))
        ]

    def recipe(self, method: str) -> Recipe:
        return changed(load_recipe(_RECIPES[method]), getattr(self, method), Path(self.name))

    def rates_for(self, method: str) -> list[float]:
        return [1] if method == "default" else self.rate_factors  # a default is judged as users get it

    def source_of(self, embeddings: str) -> str:
        name = self.embeddings[embeddings]
        return name if embeddings == "encoder" or Path(name) == RANDOM else str(data_folder() / name)

    def settings(self, cell: Cell) -> dict[str, Any]:
        """Everything of this profile that bears on the cell."""
        model = MODELS[cell.model]
        settings: dict[str, Any] = {f"{part} rows": self.most_rows.get(part, 0) for part in SPLITS}
        if model.embeddings:
            settings["embeddings"] = Path(self.embeddings[model.embeddings]).name
        if model.method in _RECIPES:
            plan = self.recipe(model.method)
            if model.method != "networks":
                settings["encoder"] = model.start or Path(plan.encoder).name
            settings["rate_factors"] = self.rates_for(model.method)
            for corpus in cell.corpora:
                stage = asdict(plan.settings(corpus, is_target=corpus == cell.corpus))
                settings |= {f"{corpus} {key}": value for key, value in stage.items()}
        return settings

    def reductions(self, cell: Cell) -> dict[str, Any]:
        """The cell's settings that are not those of the `paper` profile."""
        full = load_profile("paper").settings(cell)
        return {key: value for key, value in self.settings(cell).items() if value != full[key]}

    def _splits_of(self, row: str) -> int:
        return [count for pattern, count in self.splits.items() if fnmatchcase(row, pattern)][-1]


def load_profile(name: str | Path) -> Profile:
    """A built-in profile, or a TOML file of changes to the one that its `extends` names."""
    path, parent, fields = read_changes(name, "profile", BUILT_IN_PROFILES, "paper")
    check_table(fields, Profile, path)
    if name != "paper":
        fields = merged(asdict(load_profile(parent)), fields)
    fields["name"] = path.stem
    profile = Profile(**fields)
    _check(profile, path)
    return profile


def _check(profile: Profile, path: Path) -> None:
    counts, factors = [*profile.splits.values(), *profile.most_rows.values()], profile.rate_factors
    if not all(type(count) is int and count >= 0 for count in counts):
        raise InputError(f"In {path}, [splits] and [most_rows] take whole numbers.")
    if not factors or not all(type(factor) in (int, float) and factor > 0 for factor in factors):
        raise InputError(f"In {path}, rate_factors must list numbers above 0, such as [1].")
    if not set(profile.most_rows) <= set(SPLITS):
        raise InputError(f"In {path}, the keys of [most_rows] are {quoted(SPLITS)}.")
    if len(profile.embeddings) > 3 or not all(isinstance(name, str) for name in profile.embeddings.values()):
        raise InputError(f"In {path}, [embeddings] takes a name for each of elmo, vectors and encoder.")
    for method, recipe in _RECIPES.items():
        changed(load_recipe(recipe), getattr(profile, method), path)
