"""Translating a source that came without a translation."""

from collections.abc import Sequence

from explicitate import prompts
from explicitate.core.segment import Segment
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.rewriting import rewrite


def translate(segments: Sequence[Segment], model: LanguageModel) -> list[str | None]:
    """Each source in its audience's language, or `None` where the model gave no whole reply."""
    jobs = []
    for segment in segments:
        origin = segment.source_locale
        instruction = prompts.render(
            "translate",
            "system",
            source=origin and origin.language_name,
            language=segment.audience.locale.language_name,
        )
        jobs.append((instruction, segment.source, origin.language if origin else "xx"))
    return rewrite(jobs, model)
