"""An evaluation on XQB, from the questions to a run that can be saved and scored."""

from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, Field

from explicitate.agents.evaluator.guesser import Guesser
from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.eval import aliases
from explicitate.eval.choices import Rules, SetLanguage, Split, Task
from explicitate.eval.guessing import play
from explicitate.eval.prefixes import even_positions
from explicitate.eval.provenance import MeteredModel, digest, file_digest, knowledge_snapshot
from explicitate.eval.questions import Question, locate, read_questions, select
from explicitate.eval.run import FORMAT_VERSION, Item, Run, Signature, Trial
from explicitate.eval.trials import Trials
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.cache import CachedModel
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.spot import find_names

POSITIONS = 8


class Experiment(BaseModel):
    lang: SetLanguage = SetLanguage.ES
    systems: list[str] = Field(default=["agent"], min_length=1)
    task: Task = Task.ENGLISH
    data: Path | None = None
    split: Split = Split.ALL
    limit: int | None = Field(default=None, ge=1)
    seed: int = 0
    rules: Rules = Rules.STRICT
    positions: int | None = Field(default=None, ge=1)
    """If not given, the rules decide."""

    @property
    def language(self) -> str:
        return "en" if self.task is Task.ENGLISH else self.lang.value


def evaluate(
    experiment: Experiment,
    settings: Settings,
    system_model: LanguageModel,
    guesser_model: LanguageModel,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Run the systems under `settings`, then the guesser. The two models may be one."""
    lang, language = experiment.lang.value, experiment.language
    path = locate(lang, experiment.data, settings.home)
    whole_set = read_questions(path)
    questions = select(whole_set, experiment.split, experiment.limit, experiment.seed)
    segments = {q.xqb_id: _segment(q, experiment) for q in questions}
    with closing(KnowledgeBase(settings)) as knowledge:
        maker = Trials(segments, settings, MeteredModel(system_model), knowledge)
        texts = {question.xqb_id: question.text(language) for question in whole_set}
        baseline, trials = maker.unedited(), maker.of(experiment.systems, texts, experiment.seed)
        answers = aliases.resolve({q.target_page for q in whole_set}, lang, language, knowledge)
        snapshot = knowledge_snapshot(settings, knowledge)
    count = experiment.positions or (POSITIONS if experiment.rules is Rules.STRICT else None)
    asked = [question.text(language) for question in questions]
    ends = [even_positions(text, count) for text in asked] if count else _name_ends(asked, settings)
    items = [
        Item(id=question.xqb_id, text=text, answer=answers[question.target_page], positions=own)
        for question, text, own in zip(questions, asked, ends, strict=True)
    ]
    for trial in trials:
        _mark_leaks(trial, items)
    # Guesses are kept whatever the cache setting, because they are what a run resumes from.
    borrowed = MeteredModel(guesser_model)
    with closing(CachedModel(borrowed, settings.home / "guesses.sqlite")) as kept:
        metered = MeteredModel(kept)
        guesser = Guesser(metered, language)
        with metered.measuring() as cost:
            play(items, [baseline, *trials], guesser, on_progress)
    signature = Signature(
        version=version("explicitate"),
        lang=lang,
        task=language,
        data=file_digest(path),
        split=experiment.split,
        limit=experiment.limit,
        seed=experiment.seed,
        guesser=guesser_model.name,
        prompt=digest(guesser.prompt("").encode()),
        positions=count,
        rules=experiment.rules,
        knowledge=snapshot,
    )
    return Run(
        format=FORMAT_VERSION,
        signature=signature,
        items=items,
        baseline=baseline,
        trials=trials,
        guessing=cost,
    )


def _segment(question: Question, experiment: Experiment) -> Segment:
    origin = Locale(experiment.lang.value)
    if experiment.task is Task.SOURCE:
        return Segment(question.source, Audience(origin), source_locale=origin)
    return Segment(question.reference, Audience(Locale("en", "US")), question.source, origin)


def _name_ends(texts: list[str], settings: Settings) -> list[list[int]]:
    found = zip(texts, find_names(texts, shared_encoder(settings.device)), strict=True)
    return [sorted({*(n.span.end for n in names), len(text.rstrip())}) for text, names in found]


def _mark_leaks(trial: Trial, items: list[Item]) -> None:
    for item, reading in zip(items, trial.readings, strict=True):
        for change in reading.changes:
            was_there = item.answer.occurs_in(change.removed(item.text))
            change.leaks = item.answer.occurs_in(change.wording) and not was_there
