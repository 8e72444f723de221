"""The systems by name. Each takes segments, and yields a result for each, in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from explicitate.core.result import Result
from explicitate.core.segment import Segment, batches
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.align import Aligner
from explicitate.tools.translate import translate

System = Callable[[Iterable[Segment]], Iterator[Result]]


def build_system(
    settings: Settings, model: LanguageModel, knowledge: KnowledgeBase, aligner: Aligner
) -> System:
    system: System
    if settings.system == "plain":
        from explicitate.agents.plain import PlainRewriter

        system = PlainRewriter(model, settings.batch_size)
    elif settings.system == "rules":
        from explicitate.classifier.rules import Rules

        return partial(_translating_first, Rules(knowledge, settings), None, settings.batch_size)
    else:
        from explicitate.agents.explicitator.graph import ExplicitatorAgent

        system = ExplicitatorAgent(model, knowledge, aligner, settings)
    return partial(_translating_first, system, model, settings.batch_size)


def _translating_first(
    system: System, model: LanguageModel | None, batch_size: int, segments: Iterable[Segment]
) -> Iterator[Result]:
    failures: deque[bool] = deque()

    def translated() -> Iterator[Segment]:
        for batch in batches(segments, batch_size):
            untranslated = [segment for segment in batch if segment.needs_translation]
            texts = iter(translate(untranslated, model) if model else [None] * len(untranslated))
            for segment in batch:
                text = next(texts) if segment.needs_translation else segment.translation
                failures.append(text is None)
                yield replace(segment, translation=text or "")

    error = "the model gave no translation" if model else "the rules system does not translate"
    for result in system(translated()):
        yield result.model_copy(update={"error": error}) if failures.popleft() else result
