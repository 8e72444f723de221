"""`train`, from a file of rows to a folder with the model and the labels."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from explicitate import formats
from explicitate.classifier import recipes, simulation
from explicitate.classifier.active import Learner, Oracle, examples, plan
from explicitate.classifier.base import check_classes
from explicitate.classifier.choices import LABEL_COLUMN, Schedule
from explicitate.classifier.labels import ANY_LANGUAGE, LABELS_FILE, Journal, Label, text_pair
from explicitate.classifier.simulation import Labels
from explicitate.cli import labelling
from explicitate.cli.bitext import Bitext
from explicitate.cli.display import count, notice
from explicitate.core.errors import InputError
from explicitate.core.files import make_folder
from explicitate.core.pair import Pair
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.table import column_key
from explicitate.formats.base import Defaults


class Pool(NamedTuple):
    labels: Labels
    unlabelled: list[Pair]
    has_bad_rows: bool


def read_pool(path: Path, defaults: Defaults, column: str, size: int = 0) -> Pool:
    """Every label, and a sample of the other pairs that is the same on every run."""
    bitext = Bitext(
        formats.open_rows(path, defaults.layout, defaults.settings.encoding_hint),
        defaults,
        partial(_labelled, column),
    )
    labels = {pair: label for pair, label in filter(None, bitext) if label}
    if not labels and column != LABEL_COLUMN:
        raise InputError(f"{path} has no labels in a column named {column}")
    others = (pair for pair, _ in filter(None, bitext) if pair not in labels)
    sample: list[Pair] = []
    while size and (more := list(islice(others, size))):
        sample = sorted({*sample, *more}, key=_shuffled)[:size]
    return Pool(labels, sample, bool(bitext.bad))


def _labelled(column: str, row: Segment, fields: Mapping[str, Any]) -> tuple[Pair, Label | None]:
    value = fields.get(column_key(column), "")
    label = Label.parse(value) if str(value).strip() else None
    pair = Pair.of(replace(row, source_locale=ANY_LANGUAGE))
    return text_pair(pair.source, pair.translation), label


def _shuffled(pair: Pair) -> bytes:
    return hashlib.sha256(f"{pair.source}\n{pair.translation}".encode()).digest()


@dataclass(frozen=True, slots=True)
class Training:
    folder: Path
    recipe: recipes.Recipe
    settings: Settings
    schedule: Schedule
    seed: int
    test: Labels | None

    def interact(self, given: Labels, unlabelled: Sequence[Pair]) -> None:
        path = self.folder / LABELS_FILE
        journal = Journal(path)
        # A test pair that was labelled here earlier must not be learnt from either.
        tested = dict.fromkeys(journal.answers.keys() & (self.test or {}), Label.DISCARD)
        given = dict(self._without_test(given)) | tested
        pool = [pair for pair in unlabelled if pair not in (self.test or {})]
        if not pool:
            check_classes(examples(journal.labels() | dict(given))[1])
        learner = self._learn(pool, given, journal, labelling.ask)
        if journal.answers:
            labels = count(len(journal.answers), "label")
            notice(f"{path}: {labels}. If you stopped early, the same command resumes.")
        else:
            check_classes(examples(given)[1])
        if len(set(examples(learner.labels())[1])) < 2:
            notice("There is no model yet: it takes a TRUE and a FALSE.", "yellow")

    def simulate(self, labels: Labels) -> None:
        labels = self._without_test(labels)
        check_classes(examples(labels)[1])
        if self.test is None:
            test = simulation.draw_test(labels, self.seed)
            if len(set(test.values())) < 2:
                raise InputError("too few labels to hold some out: give more, or --test")
            notice(f"Held out {count(len(test), 'pair')} to test on.")
            return replace(self, test=test).simulate(labels)
        seed = simulation.draw_seed(labels, self.schedule.seed_size, self.seed)
        self._learn(list(labels), seed, Journal(), simulation.answering(labels))
        return None

    def _learn(self, pool: list[Pair], given: Labels, journal: Journal, oracle: Oracle) -> Learner:
        if self.test is not None and len(set(examples(self.test)[1])) < 2:
            raise InputError("the test rows need a TRUE and a FALSE among their labels")
        make_folder(self.folder)
        classifier = recipes.untrained(self.recipe, self.settings)
        learner = Learner(classifier, pool, given, journal, self.seed)
        rounds = []
        for number in learner.run(self.schedule.seed_size, plan(self.schedule), oracle):
            recipes.save(classifier, self.recipe, self.settings, self.folder)
            self._report(number, learner)
            rounds.append(number)
        if rounds:
            notice(f"{self.folder / recipes.MODEL_FILE}: the {self.recipe} classifier.")
        return learner

    def _report(self, number: int, learner: Learner) -> None:
        counts = Counter(learner.labels().values())
        line = f"Round {number}: " + ", ".join(f"{counts[label]:,} {label}" for label in Label)
        if self.test:
            accuracy, f1, auc = simulation.evaluate(learner.classifier, self.test)
            line += f"; accuracy {accuracy:.3f}, F1 {f1:.3f}, AUC {auc:.3f}"
        print(line, flush=True)

    def _without_test(self, labels: Labels) -> Labels:
        return {pair: label for pair, label in labels.items() if pair not in (self.test or {})}
