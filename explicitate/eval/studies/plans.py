"""The studies on WikiExpl and PETra, from a plan to tables."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from explicitate.classifier import recipes
from explicitate.core.errors import InputError
from explicitate.core.pair import Detection
from explicitate.core.taxonomy import EditType
from explicitate.detection.kinds import NOTE_TYPES
from explicitate.eval import conversions, coverage, curves, decision, mining, petra, wikiexpl
from explicitate.eval.choices import Contestant, PetraTask, WikiExplTask, sample
from explicitate.eval.provenance import digest, file_digest, knowledge_snapshot, prompts_digest
from explicitate.eval.studies import generation, pipeline, scores
from explicitate.eval.studies.bench import RECIPES, Bench
from explicitate.eval.studies.study import FORMAT_VERSION, Study, Table
from explicitate.eval.wikiexpl import FOLDS, Example
from explicitate.systems import System, build_system

log = logging.getLogger(__name__)

ALWAYS_YES = "always-yes"
_ABOUT_NAMES = frozenset(EditType) - NOTE_TYPES
_SYNTHETIC = (
    "PETra has only positives. Each negative is a row that only adds, with its spans cut out, so "
    "these figures are not comparable with the paper's."
)

Task = TypeVar("Task", WikiExplTask, PetraTask)
Verdicts = dict[str, dict[str, Detection]]


class Plan(BaseModel, Generic[Task]):
    systems: list[Contestant]
    tasks: list[Task]
    data: Path | None = None
    limit: int | None = None
    seed: int = 0
    against: Contestant | None = None

    @property
    def reference(self) -> str:
        """The system that the others' F1 is compared with."""
        if self.against and self.against not in self.systems:
            raise InputError(f"--against {self.against} needs --system {self.against}")
        replicas = (system for system in RECIPES if system in self.systems)
        return self.against or next(replicas, ALWAYS_YES)


def study_wikiexpl(plan: Plan[WikiExplTask], bench: Bench) -> Study:
    reference, corpus = plan.reference, wikiexpl.read(plan.data, bench.settings.home)
    asked = sample(corpus, lambda example: example.id, plan.limit, plan.seed)
    tables: list[Table] = []
    verdicts: Verdicts = {}
    if WikiExplTask.MINING in plan.tasks:
        tables.append(_mining(asked, bench))
    if WikiExplTask.DETECTION in plan.tasks:
        verdicts = _verdicts(plan.systems, corpus, asked, _ABOUT_NAMES, bench)
        note = (
            f"Systems that learn are scored on the one of {FOLDS} folds that they have not seen. "
            "The labels are about names, so notes on terms and measures do not count."
        )
        tables += [
            scores.detection("Detection", asked, verdicts, reference, note),
            scores.detection_by("Language", lambda example: example.language, asked, verdicts),
            scores.detection_by("Fold", lambda example: str(example.fold), asked, verdicts),
        ]
    if WikiExplTask.LANGUAGES in plan.tasks:
        tables += _left_out(plan.systems, corpus, asked, bench)
    if WikiExplTask.DECISION in plan.tasks:
        tables += _decision(plan.systems, asked, bench)
    if WikiExplTask.CURVES in plan.tasks:
        classifier = recipes.untrained(recipes.Recipe.FAST, bench.settings)
        tables += pipeline.curves(list(curves.learning_curves(corpus, classifier)))
    files = wikiexpl.locate(plan.data, bench.settings.home).values()
    return _study("WikiExpl", files, plan, bench, tables, verdicts)


def study_petra(plan: Plan[PetraTask], bench: Bench) -> Study:
    reference = plan.reference
    corpus = [row for row in petra.read(plan.data, bench.settings.home) if row.marks]
    if not corpus:
        raise InputError(f"no row of PETra in {plan.data} has its spans in brackets")
    rows = sample(corpus, lambda row: row.id, plan.limit, plan.seed)
    tables: list[Table] = []
    verdicts: Verdicts = {}
    if PetraTask.MINING in plan.tasks:
        tables.append(_mining(rows, bench))
    if PetraTask.DETECTION in plan.tasks:
        verdicts = _verdicts(
            plan.systems, petra.examples(corpus), petra.examples(rows), frozenset(EditType), bench
        )
        marking = {str(s): verdicts[s] for s in plan.systems if s not in RECIPES}
        if marking:
            tables += [scores.spans(rows, marking), scores.spans_by_type(rows, marking)]
        if twins := petra.examples([row for row in rows if row.only_adds]):
            tables += [
                scores.detection("Detection", twins, verdicts, reference, _SYNTHETIC),
                scores.detection_by("Language", lambda example: example.language, twins, verdicts),
            ]
    if PetraTask.CONVERSIONS in plan.tasks:
        tables.append(generation.conversions(conversions.check(rows, _system("rules", bench))))
    if PetraTask.COVERAGE in plan.tasks:
        names = [*(["agent"] if Contestant.AGENT in plan.systems else []), "rules"]
        found = {n: coverage.cover(rows, _system(n, bench), seed=plan.seed) for n in names}
        tables.append(generation.coverage(found))
    files = petra.locate(plan.data, bench.settings.home).values()
    return _study("PETra", files, plan, bench, tables, verdicts)


def _mining(items: Sequence[Example] | Sequence[petra.Row], bench: Bench) -> Table:
    device = bench.settings.device
    return pipeline.mining(mining.sift(items, bench.aligner, bench.knowledge, device=device))


def _verdicts(
    systems: Sequence[Contestant],
    corpus: Sequence[Example],
    asked: Sequence[Example],
    types: frozenset[EditType],
    bench: Bench,
) -> Verdicts:
    found: Verdicts = {system: bench.verdicts(system, corpus, asked, types) for system in systems}
    yes = Detection(explicitation=True, score=1)
    return found | {ALWAYS_YES: {example.id: yes for example in asked}}


def _left_out(
    systems: Sequence[Contestant], corpus: Sequence[Example], asked: Sequence[Example], bench: Bench
) -> Iterator[Table]:
    def language(example: Example) -> str:
        return example.language

    quick = [s for s in systems if s in {Contestant.CLASSIFIER, Contestant.MBERT_FAST}]
    if verdicts := {
        str(s): bench.verdicts(s, corpus, asked, _ABOUT_NAMES, language) for s in quick
    }:
        table = scores.detection_by("Language", language, asked, verdicts)
        yield table.model_copy(update={"title": "Detection in a language left out of training"})


def _decision(
    systems: Sequence[Contestant], asked: Sequence[Example], bench: Bench
) -> Iterator[Table]:
    names = decision.candidates(asked, bench.settings, bench.knowledge, bench.aligner)
    # The rules are fitted on any two folds, which need names of both kinds.
    if len({(name.example.fold, name.explained) for name in names}) == 2 * FOLDS:
        needs = {"agent": decision.agent_needs(names)} if Contestant.AGENT in systems else {}
        yield pipeline.decision(names, needs | {"rules": decision.rules_needs(names)})
    else:
        log.warning("Left out the decision: this sample has too few names.")


def _system(name: str, bench: Bench) -> System:
    settings = bench.settings.model_copy(update={"system": name, "replace": False})
    return build_system(settings, bench.model, bench.knowledge, bench.aligner)


def _study(
    corpus: str,
    files: Iterable[Path],
    plan: Plan[Task],
    bench: Bench,
    tables: list[Table],
    verdicts: Verdicts,
) -> Study:
    asks = bool(bench.model.asked)
    fields = {
        "version": version("explicitate"),
        "data": digest("".join(map(file_digest, files)).encode()),
        "limit": plan.limit,
        "seed": plan.seed,
        "model": bench.model.name if asks else None,
        "prompts": prompts_digest() if asks else None,
        "encoder": bench.settings.aligner,
        "knowledge": "+".join(knowledge_snapshot(bench.settings, bench.knowledge)) or "none",
    }
    return Study(
        format=FORMAT_VERSION,
        corpus=corpus,
        signature="|".join(
            f"{name}:{value}" for name, value in fields.items() if value is not None
        ),
        tables=tables,
        verdicts=verdicts,
        complete=not bench.knowledge.failed
        and not any(found.error for own in verdicts.values() for found in own.values()),
    )
