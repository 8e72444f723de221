"""Notes on puns and idioms, which quote the source's own words."""

from pydantic import BaseModel

from explicitate import prompts
from explicitate.agents.explicitator.asking import phrase_schema
from explicitate.core.offer import Offer
from explicitate.core.result import Edit, Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType, Placement
from explicitate.knowledge.entity import name_key
from explicitate.languages import language
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema, parsed
from explicitate.pipeline.spot import Spotted

_LONGEST_PASSAGE = 600
_MAX_TOKENS = 96
_SURE = 0.8
_PHRASE = phrase_schema(5)
_SCHEMA = {
    "anyOf": [
        object_schema(idiom={"const": True}, source=_PHRASE, rendered=_PHRASE, literal=_PHRASE),
        object_schema(idiom={"const": False}),
    ]
}


class _Finding(BaseModel):
    source: str
    rendered: str
    literal: str


def annotate(batch: list[Spotted], model: LanguageModel, settings: Settings) -> list[Spotted]:
    if EditType.WORDPLAY not in settings.types:
        return batch
    offers = {}
    asked = [spotted for spotted in batch if _can_take_note(spotted.segment)]
    replies = model.generate([_request(spotted.segment) for spotted in asked])
    for spotted, reply in zip(asked, replies, strict=True):
        is_sure = reply.probabilities("idiom", ["true", "false"]).get("true", 0) >= _SURE
        if is_sure and (finding := parsed(_Finding, reply)) and (edit := _note(spotted, finding)):
            topic = f"{EditType.WORDPLAY} {name_key(finding.source)}"
            offers[spotted] = [Offer(Span(edit.start, edit.end), [edit], topic=topic)]
    return [spotted.with_offers(offers.get(spotted, [])) for spotted in batch]


def _can_take_note(segment: Segment) -> bool:
    has_wording = language(segment.audience.language).grammar.original_note is not None
    is_short = 0 < len(segment.source) <= _LONGEST_PASSAGE >= len(segment.translation)
    return has_wording and is_short and Placement.FOOTNOTE in segment.placements


def _request(segment: Segment) -> Request:
    question = prompts.ask(
        "wordplay",
        source=" ".join(segment.source.split()),
        translation=" ".join(segment.translation.split()),
        language=segment.audience.locale.language_name,
    )
    return Request((*prompts.few_shot("wordplay"), question), _MAX_TOKENS, _SCHEMA, alternatives=5)


def _note(spotted: Spotted, finding: _Finding) -> Edit | None:
    """Only if both quotations are exact, and the image was lost on the way."""
    segment, text = spotted.segment, spotted.segment.translation
    start = text.find(finding.rendered)
    end = start + len(finding.rendered)
    is_whole = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
    is_lost = name_key(finding.literal) not in name_key(text) and finding.source not in text
    if start < 0 or not is_whole or text.startswith("[", end) or not is_lost:
        return None
    if finding.source not in segment.source or finding.literal == finding.source:
        return None
    wording = language(segment.audience.language).grammar.original_note or ""
    note = wording.format(words=finding.source, literal=finding.literal)
    return Edit(
        start=start,
        end=end,
        text=finding.rendered,
        before="",
        note=note,
        gloss=note,
        type=EditType.WORDPLAY,
        placement=Placement.FOOTNOTE,
        reason="The source has a pun or an idiom that the translation does not show.",
        evidence=[Evidence(source="document", text=segment.source)],
    )
