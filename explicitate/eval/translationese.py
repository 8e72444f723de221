"""How well the translationese detector and the readers do, by language."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from explicitate.classifier.translationese.corpus import Sentence
from explicitate.classifier.translationese.squad import Question, exact_match, f1
from explicitate.eval.bootstrap import Array
from explicitate.eval.studies.statistics import auc, estimate, ratio, resample
from explicitate.eval.studies.study import Cell, Table

_FEWEST_GROUPS = 5


def accuracy(sentences: Sequence[Sentence], probabilities: Sequence[float]) -> Table | None:
    """For the languages that have both classes. Blocks of lines are resampled."""
    groups = defaultdict(list)
    for sentence, probability in zip(sentences, probabilities, strict=True):
        groups[sentence.language].append((sentence.block, sentence.is_translated, probability))
    rows: list[dict[str, Cell]] = []
    for language, group in sorted(groups.items()):
        blocks, labels, scores = zip(*group, strict=True)
        if len(set(labels)) < 2:
            continue
        weights, translated = resample(blocks), np.array(labels)
        is_right = (np.array(scores) > 0.5) == translated
        recalls = [ratio(weights, is_right & side, side) for side in (translated, ~translated)]
        rows.append(
            {
                "Language": language,
                "Originals": labels.count(False),
                "Translations": labels.count(True),
                "Balanced accuracy": _cell(np.mean(recalls, axis=0), blocks),
                "AUC": _cell(auc(weights, labels, scores), blocks),
            }
        )
    return Table(title="Held-out lines", rows=rows) if rows else None


def reading(questions: Sequence[Question], guesses: Sequence[str]) -> Table:
    """Articles are resampled."""
    groups = defaultdict(list)
    for question, guess in zip(questions, guesses, strict=True):
        scores = exact_match(guess, question.answers), f1(guess, question.answers)
        groups[question.language, question.is_translated].append((question.article, *scores))
    rows: list[dict[str, Cell]] = []
    for (language, is_translated), group in groups.items():
        articles, matches, overlaps = zip(*group, strict=True)
        weights, ones = resample(articles), np.ones(len(group))
        rows.append(
            {
                "Language": language,
                "Text": "translated" if is_translated else "original",
                "Questions": len(group),
                "EM": _cell(ratio(weights, matches, ones), articles),
                "F1": _cell(ratio(weights, overlaps, ones), articles),
            }
        )
    return Table(title="Test questions", rows=rows)


def _cell(values: Array, groups: Sequence[Hashable]) -> Cell:
    """Resamples of a few groups hardly differ, and their interval would claim certainty."""
    is_enough = len(set(groups)) >= _FEWEST_GROUPS
    return estimate(values) if is_enough else f"{values[0]:.3f} [too little data]"
