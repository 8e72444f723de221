"""The systems by name. Each takes segments, and yields a result for each, in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span, batches
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.languages.identification import is_plainly_not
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

        system = partial(_in_readers_language, Rules(knowledge, settings))
        return partial(_translating_first, system, None, settings.batch_size)
    else:
        from explicitate.agents.explicitator.graph import ExplicitatorAgent

        system = ExplicitatorAgent(model, knowledge, aligner, settings)
    system = partial(_in_readers_language, system)
    return partial(_translating_first, system, model, settings.batch_size)


def _in_readers_language(system: System, segments: Iterable[Segment]) -> Iterator[Result]:
    """Any other passage is left alone, as its glosses would be in the wrong language."""
    refusals: deque[Result | None] = deque()

    def checked() -> Iterator[Segment]:
        for segment in segments:
            refusals.append(refusal := _refusal(segment))
            yield replace(segment, translation="", source="") if refusal else segment

    for result in system(checked()):
        yield refusals.popleft() or result


def _refusal(segment: Segment) -> Result | None:
    text, readers, origin = segment.translation, segment.audience.locale, segment.source_locale
    spans = sorted([Span(0, 0), *segment.protected, Span(len(text), len(text))])
    editable = " ".join(text[a.end : b.start] for a, b in pairwise(spans))
    if not is_plainly_not(editable, readers.language, origin.language if origin else None):
        return None
    return Result.failed(
        text,
        f"the passage is not in {readers.language_name}, the readers' language: "
        "name its language with --audience, or give it as the source to have it translated",
    )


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
