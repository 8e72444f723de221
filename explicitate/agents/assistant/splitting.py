"""Telling the passage in a message from what is said about it.

The model only labels the message's parts, and code cuts the passage out. So a passage is never
retyped, and the step that chooses tools never sees it.
"""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from pydantic import BaseModel

from explicitate import prompts
from explicitate.agents.assistant.pasting import LABEL
from explicitate.agents.explicitator.asking import MAX_TOKENS
from explicitate.agents.reviser.changes import MAX_WORDING
from explicitate.core.errors import ModelError
from explicitate.core.segment import Span
from explicitate.languages.words import split_sentences
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema, parsed

_QUOTATION = re.compile(r'"[^"]{20,}"|“[^“”]{20,}”|«[^«»]{20,}»')
_HANDING_OVER = re.compile(
    r":\s*$|\b(?:check|look|review|passage|paragraph|sentence|text|translation|hi|hello)\b", re.I
)
# No passage follows the colon of "Readers: Kenyans".
_CUT = re.compile(r":\s(?!\s*(?:[\w'’.-]{1,20}(?:\s+|\Z)){0,3}\Z)|\n")
_PRESENTING = re.compile(r"here(?:['’]s| is| are| comes)\b[^:]{0,80}:\s*", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had) [a-z]|(?<!be)(?<!is) [a-z]{2,}[a-df-z]ed\b")
_SHOP_TALK = re.compile(
    r"^(?:it|th(?:at|is|ey|ose)|no|sorry|actually)\b|\b(?:i|you|your|my|our|not|please|too|wrong|"
    r"should|needs?|one|name|text|passage|source|original|version|audience|better|instead|always|"
    r"(?:gloss|expla|(?:foot)?note|read|translat|word|descri|short|long|conver|remov|add)\w*)\b|n['’]t",
    re.IGNORECASE,
)
_OPENING_PARTS = 4
_SHOWN_WORDS = 24
_SHORTEST_PASSAGE = 4
_LONGEST_REQUEST = 60
_SPACELESS = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


class Split(NamedTuple):
    before: str = ""
    passage: str = ""
    after: str = ""

    @property
    def request(self) -> str:
        return " ".join(f"{self.before} {self.after}".split())

    @property
    def is_handed_over(self) -> bool:
        """Whether the request speaks of the passage, and so is surely no part of it."""
        return bool(_HANDING_OVER.search(self.request))


class _Labels(BaseModel):
    parts: list[Literal["request", "text"]]


def split(message: str, model: LanguageModel) -> Split:
    if _QUOTATION.fullmatch(message):
        return Split(passage=message[1:-1].strip())
    if LABEL.match(message):
        opening = 0  # Only its last line can be a request.
    elif _is_short(message) and (_is_too_short(message) or _is_jotted(message)):
        return Split(message)
    else:
        opening = _OPENING_PARTS
    parts = _parts(message)
    shown = list(dict.fromkeys([*parts[: opening or 1], parts[-1]]))
    asked = {part for part in shown if _may_ask(part.of(message))}
    if asked:
        labels = _label([part.of(message) for part in shown], model)
        asked &= {part for part, label in zip(shown, labels, strict=True) if label == "request"}
    asked |= {part for part in parts[:-1] if _PRESENTING.fullmatch(part.of(message))}
    first = next((p for at, p in enumerate(parts) if at >= opening or p not in asked), None)
    if first is None:
        return Split(message) if _is_short(message) else Split(passage=message)
    start, end = first.start, len(message)
    # Words that run on from a passage are part of it, whatever they say.
    if parts[-1] in asked and first < parts[-1]:
        body = message[start : parts[-1].start]
        if "\n" in body[len(body.rstrip()) :] or _QUOTATION.fullmatch(body.strip()):
            end = parts[-1].start
    passage = message[start:end].strip()
    if _QUOTATION.fullmatch(passage):
        passage = passage[1:-1].strip()
    found = Split(message[:start], passage, message[end:])
    if found.request and _is_too_short(passage) and _is_short(message):
        return Split(message)
    return found if _is_short(found.request) else Split(passage=message)


def _is_jotted(message: str) -> bool:
    """Shop talk with neither a capital nor a stop, as no passage is written."""
    is_one_part = not re.search(r"[.:!?\n\"“«]", message)
    return is_one_part and message[0].islower() and bool(_SHOP_TALK.search(message))


def _may_ask(part: str) -> bool:
    """Not if it tells of the past, and of nothing in this conversation, whatever the model says."""
    is_sentence = part[:1].isupper() and part.rstrip().endswith(".") and not _is_too_short(part)
    return _is_short(part) and not (
        is_sentence and _PAST.search(part) and not _SHOP_TALK.search(part)
    )


def _is_too_short(passage: str) -> bool:
    return len(passage.split()) < _SHORTEST_PASSAGE and not _SPACELESS.search(passage)


def _is_short(text: str) -> bool:
    return len(text.split()) <= _LONGEST_REQUEST and len(text) <= MAX_WORDING


def _parts(message: str) -> list[Span]:
    """Sentences and lines, cut after colons too. A quotation or a label stays with its words."""
    cuts = {sentence[0].start for sentence in split_sentences(message, "en")}
    cuts |= {cut.end() for cut in _CUT.finditer(message)}
    for label in LABEL.finditer(message):
        cuts -= set(range(label.start() + 1, label.end() + 1))
    quotation = _QUOTATION.search(message)
    if quotation and not _is_too_short(quotation[0]):
        cuts = cuts - set(range(*quotation.span())) | set(quotation.span())
    # Stray punctuation stays with the part before it.
    spans = [Span(*pair) for pair in pairwise(sorted({0, *cuts, len(message)}))]
    starts = [span.start for span in spans if any(map(str.isalnum, span.of(message)))]
    return [Span(*pair) for pair in pairwise([0, *starts[1:], len(message)])]


def _label(parts: list[str], model: LanguageModel) -> list[str]:
    size = {"minItems": len(parts), "maxItems": len(parts)}
    schema = object_schema(parts={"type": "array", "items": {"enum": ["request", "text"]}, **size})
    shown = [" ".join(part.split()[:_SHOWN_WORDS])[: 10 * _SHOWN_WORDS] for part in parts]
    chat = (*prompts.few_shot("split"), prompts.ask("split", parts=shown))
    (reply,) = model.generate([Request(chat, MAX_TOKENS, schema)])
    labels = parsed(_Labels, reply)
    if labels is None or len(labels.parts) != len(parts):
        raise ModelError("The model gave no usable reply. Please say that another way.")
    return list(labels.parts)
