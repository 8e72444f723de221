"""Saying what "she", "the vehicle" or "last year" is, in the document's own words."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS
from explicitate.agents.explicitator.references import Reference, find_references, find_years
from explicitate.core.offer import Offer
from explicitate.core.result import Evidence
from explicitate.core.segment import Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType, SkipReason
from explicitate.languages import language
from explicitate.languages.insertions import Inserter, Why, replacement
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema, parsed
from explicitate.pipeline.spot import Spotted

_LETTERS = "ABCDEFGHIJKLMNOP"
_NONE = "none"
_SURE = 0.9
_REACH = 160


class _Answer(BaseModel):
    means: str


def resolve(batch: list[Spotted], model: LanguageModel, settings: Settings) -> list[Spotted]:
    offers: dict[Spotted, list[Offer]] = defaultdict(list)
    asked: list[tuple[Spotted, Reference]] = []
    for spotted in batch:
        text, lang = spotted.segment.translation, language(spotted.segment.audience.language)
        context = spotted.segment.context or settings.context or ""
        if EditType.DEIXIS in settings.types:
            for span, year in find_years(text, lang, context):
                reference = Reference(EditType.DEIXIS, span, context, [])
                offers[spotted] += _offer(spotted, reference, str(year), settings)
        references = find_references(text, lang, spotted.earlier, context, settings.types)
        asked += [(spotted, reference) for reference in references if reference.candidates]
    replies = model.generate([_request(*item) for item in asked])
    for (spotted, reference), reply in zip(asked, replies, strict=True):
        options = dict(zip(_LETTERS, reference.candidates, strict=False))
        answer, odds = parsed(_Answer, reply), reply.probabilities("means", [*options, _NONE])
        if answer is None:
            offers[spotted].append(Offer(reference.span, skip=SkipReason.MODEL_FAILED))
        elif answer.means in options and not odds:
            offers[spotted].append(Offer(reference.span, skip=SkipReason.UNSURE))
        elif answer.means in options and odds.get(answer.means, 0) >= _SURE:
            offers[spotted] += _offer(spotted, reference, options[answer.means], settings)
    return [spotted.with_offers(offers[spotted]) for spotted in batch]


def _offer(
    spotted: Spotted, reference: Reference, words: str, settings: Settings
) -> Iterator[Offer]:
    span, kind = reference.span, reference.type
    # Square brackets are how editors mark what they put in a speaker's mouth.
    inserter = Inserter(spotted.segment, ", {}", is_editorial=True)
    # A quotation was spoken at another time and place.
    if words in _around(spotted, span) or (
        kind is EditType.DEIXIS and inserter.is_in_quotation(span)
    ):
        return
    source = "context" if kind is EditType.DEIXIS else "document"
    reason = f'The readers may not know what "{span.of(spotted.segment.translation)}" stands for.'
    why = Why(kind, reason, Evidence(source=source, text=reference.passage))
    edits = list(inserter.aside(span, words, why))
    # Only a subject pronoun can give way to a name with nothing else changing.
    if settings.replace and kind is EditType.REFERENT:
        edits.insert(0, replacement(span, words, why))
    yield Offer(span, edits, topic=f"{kind} {words}")


def _around(spotted: Spotted, span: Span) -> str:
    text = spotted.segment.translation
    before = text[max(span.start - _REACH, 0) : span.start]
    after = text[span.end : span.end + _REACH]
    return " ".join(f"{before}*{span.of(text)}*{after}".split())


def _request(spotted: Spotted, reference: Reference) -> Request:
    question = prompts.ask(
        "resolve",
        passage=" ".join(reference.passage.split()),
        text=_around(spotted, reference.span),
        words=reference.span.of(spotted.segment.translation),
        candidates=reference.candidates,
    )
    schema = object_schema(means={"enum": [*_LETTERS[: len(reference.candidates)], _NONE]})
    return Request((*prompts.few_shot("resolve"), question), MAX_TOKENS, schema, alternatives=5)
