"""A whole training run: stages, export, folder."""

from dataclasses import dataclass
from pathlib import Path

from deadpan.corpora.examples import UNLABELLED, Dataset
from deadpan.detector import Detector, seen
from deadpan.detector.manifest import Manifest
from deadpan.detector.tokens import Tokeniser
from deadpan.support.errors import InputError
from deadpan.support.messages import say
from deadpan.text.scripts import common_scripts
from deadpan.training.export.finish import export
from deadpan.training.export.folder import check_destination, write_folder
from deadpan.training.hardware import choose_hardware
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.recipe import Recipe
from deadpan.training.stage import Stage
from deadpan.training.transfer import transfer


@dataclass(frozen=True)
class Run:
    plan: Recipe
    encoder: str | Path | None
    folder: Path
    seed: int
    overwrite: bool

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        check_destination(self.folder, overwrite=self.overwrite)

    def carry_out(self, datasets: list[Dataset], teacher: Detector | None = None) -> Detector:
        """The last dataset is the target, and the one that a teacher scores."""
        plan, (*tasks, target) = self.plan, datasets
        pretrained = load_pretrained(self.encoder or plan.encoder)
        normalisation = pretrained.normalisation(even_style=plan.even_style) if plan.normalise else []
        max_tokens = min(plan.max_tokens, pretrained.max_tokens)
        tokeniser = Tokeniser(pretrained.tokenizer_json, normalisation, max_tokens)
        stages = [Stage.prepare(task, plan.settings(task.name, is_target=False), tokeniser) for task in tasks]
        stages.append(Stage.prepare(target, plan.settings(target.name, is_target=True), tokeniser, teacher))
        trained = transfer(pretrained, stages, plan, choose_hardware(plan.bfloat16), self.seed)

        rows = stages[-1].dataset.splits["train"]
        manifest = Manifest(
            labels=list(target.labels),
            normalisation=normalisation,
            max_tokens=max_tokens,
            uses_context=stages[-1].dataset.has_contexts,
            scripts=common_scripts(row.text for row in rows),
            encoder=pretrained.name,
            pooling=plan.pooling,
            recipe=plan.name,
            seed=self.seed,
            stages=trained.records,
            teacher=teacher.manifest.encoder if teacher else "",
        )
        rule = teacher.manifest if teacher else plan.threshold
        manifest, graph = export(trained.model, manifest, pretrained.tokenizer_json, stages[-1], rule)
        labelled = (row.text for row in rows if row.label != UNLABELLED)
        digest = seen.digest(labelled, teacher.seen if teacher else b"")
        detector = Detector(manifest, pretrained.tokenizer_json, graph, seen=digest)

        check_destination(self.folder, overwrite=self.overwrite)  # again, as hours may have passed
        write_folder(self.folder, detector, trained, pretrained)
        trained.last_checkpoints.discard()  # the folder now holds those weights
        say(f"Saved the model in {self.folder}")
        return detector
