"""A route: where a run starts, and the stages by which it reaches its target."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from deadpan.corpora.examples import Dataset
from deadpan.detector import Detector
from deadpan.detector.tokens import Tokeniser
from deadpan.text.normalise import LEVELLING
from deadpan.training.hardware import Hardware
from deadpan.training.network.pretrained import Pretrained
from deadpan.training.recipe import Recipe
from deadpan.training.stage import Stage
from deadpan.training.transfer import Trained, transfer


@dataclass(frozen=True)
class Prepared:
    start: Pretrained
    plan: Recipe  # as it applies to this start
    normalisation: list[str]
    stages: list[Stage]
    tokeniser: Tokeniser  # the last stage's

    @property
    def target(self) -> Stage:
        return self.stages[-1]

    def train(self, hardware: Hardware, seed: int) -> Trained:
        return transfer(self.start, self.stages, self.plan, hardware, seed)


@dataclass(frozen=True)
class Route:
    load_start: Callable[[], Pretrained]  # anew each time, as training changes it
    # The datasets of each stage, which share its steps. The first of the last stage's is the target.
    stages: list[list[Dataset]]

    def prepare(self, plan: Recipe, teacher: Detector | None = None) -> Prepared:
        start = self.load_start()
        plan = replace(plan, max_tokens=min(plan.max_tokens, start.max_tokens))
        normalisation = start.normalisation(even_style=plan.even_style) if plan.normalise else []
        if start.training:  # it goes on reading as it learnt to, which was before any levelling
            normalisation = [step for step in start.training.manifest.normalisation if step != LEVELLING]
            plan = replace(plan, pooling=start.training.manifest.pooling)  # type: ignore[arg-type]

        stages = []
        for place, (first, *others) in enumerate(self.stages, 1):
            is_target = place == len(self.stages)
            settings = plan.settings(first.name, is_target=is_target)
            tokeniser = Tokeniser(start.tokenizer_json, normalisation, settings.max_tokens)
            stage = Stage.prepare(first, settings, tokeniser, teacher if is_target else None)
            beside = [Stage.prepare(d, plan.settings(d.name, is_target=False), tokeniser) for d in others]
            stages.append(replace(stage, beside=beside))
        return Prepared(start, plan, normalisation, stages, tokeniser)
