"""How long cells will take: the arithmetic of their encoders, at this machine's speed."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from deadpan.study.grid import MODELS, TASKS, Cell
from deadpan.study.profile import Profile
from deadpan.study.running import Data
from deadpan.training.hardware import choose_hardware
from deadpan.training.network.linear import operations_a_second
from deadpan.training.network.pretrained import load_config

_CHARACTERS_PER_TOKEN = 4.2
_SHARE_OF_THE_PEAK = 0.75  # that a whole step reaches, by benchmarks/speed.py
_WEIGHTS_OF_ACCURATE = 85e6
_SPARED_SHARE = 0.07  # of a base encoder's work, as its last layer runs for the first token only


def estimate_hours(cells: Sequence[Cell], profile: Profile, data: Data) -> tuple[float, float]:
    """If every stage stops as early as it may, and if none does. The small baselines are left out."""
    stages: dict[object, tuple[float, float]] = {}
    for cell in cells:
        model = MODELS[cell.model]
        if model.method not in ("bert", "default"):
            continue
        plan = profile.recipe(model.method)
        weights = _WEIGHTS_OF_ACCURATE if model.start else _weights(plan.encoder)
        for dataset in data.of(cell):
            settings = plan.settings(dataset.name, is_target=True)
            rows = dataset.splits["train"]
            lengths = (len(row.text) / _CHARACTERS_PER_TOKEN + 2 for row in rows[:2000])
            tokens = fmean(min(length, settings.max_tokens) for length in lengths)
            tokens *= min(len(rows), settings.train_rows or len(rows))
            # Two operations a weight going forwards, and four more going back through a trained one.
            forwards = 2 * tokens * weights * len(profile.rates_for(model.method))
            frozen = forwards * settings.frozen_share  # once: later epochs reuse what those layers made
            epoch = 3 * forwards * max(0, 1 - settings.frozen_share - _SPARED_SHARE)
            least = min(settings.epochs, settings.patience + 1)
            stage = dataset.name if dataset.name in TASKS else cell
            stages[stage] = frozen + epoch * least, frozen + epoch * settings.epochs
    an_hour = 3600 * _SHARE_OF_THE_PEAK * operations_a_second(choose_hardware())
    return sum(a for a, _ in stages.values()) / an_hour, sum(b for _, b in stages.values()) / an_hour


@cache
def _weights(encoder: str) -> float:
    config = load_config(encoder)
    layer = config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
    return float(config.num_hidden_layers * layer)
