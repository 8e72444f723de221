"""Translating a source that came without a translation."""

from collections.abc import Sequence

from explicitate import prompts
from explicitate.core.segment import Segment
from explicitate.languages import GRAMMARS
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.rewrite import Rewriting, rewrite


def translate(segments: Sequence[Segment], model: LanguageModel) -> list[str | None]:
    """Each source in its audience's language, or `None` where the model gave no translation."""
    texts = rewrite([_job(segment) for segment in segments], model)
    return [
        None if text is None or _is_answer(segment, text) else text
        for segment, text in zip(segments, texts, strict=True)
    ]


def _job(segment: Segment) -> Rewriting:
    origin, language = segment.source_locale, segment.audience.locale.language_name
    source = origin and origin.language_name
    return Rewriting(
        prompts.render("translate", "system", source=source, language=language),
        segment.source,
        origin.language if origin else "xx",
        # Given a bare question, a chat model answers it, whatever its instructions.
        cue=prompts.render("translate", "cue", language=language) + "\n",
    )


def _is_answer(segment: Segment, text: str) -> bool:
    """Whether a question came back as a statement, in a language known to mark questions."""
    is_question = segment.source.rstrip().endswith("?")
    return is_question and segment.audience.language in GRAMMARS and "?" not in text
