"""A whole training run: stages, export, folder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deadpan.corpora.examples import UNLABELLED
from deadpan.detector import Detector, seen
from deadpan.detector.manifest import Manifest
from deadpan.support.errors import InputError
from deadpan.support.messages import say
from deadpan.text.scripts import common_scripts
from deadpan.training import team
from deadpan.training.choice import choose
from deadpan.training.export.finish import export
from deadpan.training.export.folder import check_destination, write_folder
from deadpan.training.hardware import choose_hardware
from deadpan.training.recipe import Recipe
from deadpan.training.route import Prepared, Route
from deadpan.training.transfer import Trained


@dataclass(frozen=True)
class Run:
    plan: Recipe
    folder: Path
    seed: int
    overwrite: bool

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        check_destination(self.folder, overwrite=self.overwrite)
        team.join()

    def follow_the_best(self, routes: dict[str, Route]) -> Detector:
        choice = choose(routes, self.plan, choose_hardware(self.plan.bfloat16), self.seed)
        detector = self.follow(choice.route, candidates=choice.record)
        for checkpoints in choice.checkpoints:
            checkpoints.discard()
        return detector

    def follow(
        self, route: Route, teacher: Detector | None = None, candidates: dict[str, Any] | None = None
    ) -> Detector:
        prepared = route.prepare(self.plan, teacher)
        trained = prepared.train(choose_hardware(self.plan.bfloat16), self.seed)
        manifest = replace(_describe(prepared, trained, teacher), seed=self.seed, candidates=candidates or {})
        return team.from_the_leader(lambda: self._save(prepared, trained, manifest, teacher))

    def _save(
        self, prepared: Prepared, trained: Trained, manifest: Manifest, teacher: Detector | None
    ) -> Detector:
        start, target = prepared.start, prepared.target
        rule = teacher.manifest if teacher else self.plan.threshold
        manifest, graph = export(
            trained.model, manifest, start.tokenizer_json, target, rule, self.plan.neurons_kept
        )
        labelled = (row.text for row in target.dataset.splits["train"] if row.label != UNLABELLED)
        digest = seen.digest(labelled, *(earlier.seen for earlier in (teacher, start.training) if earlier))
        detector = Detector(manifest, start.tokenizer_json, graph, seen=digest)

        check_destination(self.folder, overwrite=self.overwrite)  # again, as hours may have passed
        write_folder(self.folder, detector, trained, start)
        trained.last_checkpoints.discard()  # the folder now holds those weights
        say(f"Saved the model in {self.folder}")
        return detector


def _describe(prepared: Prepared, trained: Trained, teacher: Detector | None) -> Manifest:
    start, plan, target = prepared.start, prepared.plan, prepared.target.dataset
    earlier = start.training.manifest if start.training else None
    return Manifest(
        labels=list(target.labels),
        normalisation=prepared.normalisation,
        max_tokens=plan.max_tokens,
        uses_context=target.has_contexts,
        scripts=common_scripts(row.text for row in target.splits["train"]),
        encoder=start.name,
        started_from=start.training.name if start.training else "",
        teacher=teacher.manifest.encoder if teacher else "",
        pooling=plan.pooling,
        recipe=plan.name,
        stages=(earlier.stages if earlier else []) + trained.records,
    )
