"""Translating a source that came without a translation."""

from collections.abc import Sequence

from explicitate import prompts
from explicitate.core.segment import Segment
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.rewrite import Rewriting, rewrite
from explicitate.tools.vetting import has_extras, is_plausible

_FIELD = "translation"


def translate(segments: Sequence[Segment], model: LanguageModel) -> list[str | None]:
    """Each source in its audience's language, or `None` where the model gave no translation.

    A reply that may hold more than the translation is asked for again as JSON, which leaves no
    place for a preamble or a note. So a false alarm costs only a request.
    """
    texts = rewrite([_job(segment, field=None) for segment in segments], model)
    again = [_job(s, _FIELD) for s, text in zip(segments, texts, strict=True) if text is None]
    second = iter(rewrite(again, model) if again else [])
    return [next(second) if text is None else text for text in texts]


def _job(segment: Segment, field: str | None) -> Rewriting:
    origin, target = segment.source_locale, segment.audience.locale
    source, language = origin and origin.language_name, target.language_name
    code = origin.language if origin else "xx"

    def accepts(piece: str, text: str) -> bool:
        if field is None and has_extras(piece, text):
            return False
        return is_plausible(piece, text, code, target.language)

    instruction = prompts.render("translate", "system", source=source, language=language)
    if field:
        instruction += " " + prompts.render("translate", "as_json", field=field)
    # Given a bare question, a chat model answers it, whatever its instructions.
    cue = prompts.render("translate", "cue", language=language) + "\n"
    return Rewriting(instruction, segment.source, code, cue, accepts, field)
