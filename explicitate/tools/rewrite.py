"""Having the model write a text anew, in pieces that fit any model's window."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicitate.core.result import Edit, apply_edits
from explicitate.core.segment import Span
from explicitate.languages.words import split_sentences
from explicitate.llm.protocol import LanguageModel, Message, Request

_PIECE_CHARACTERS = 1000


class Rewriting(NamedTuple):
    instruction: str
    text: str
    language: str
    cue: str = ""
    """Goes before each piece of the text."""


def rewrite(jobs: Sequence[Rewriting], model: LanguageModel) -> list[str | None]:
    """Each job's new text, or `None` where a reply was cut off or empty."""
    pieces = [list(_pieces(job.text, job.language)) for job in jobs]
    requests = [
        Request(
            (Message("system", instruction), Message("user", cue + span.of(text))),
            max_tokens=len(span.of(text).encode()) + 64,
        )
        for (instruction, text, _, cue), spans in zip(jobs, pieces, strict=True)
        for span in spans
    ]
    replies = iter(model.generate(requests))
    texts: list[str | None] = []
    for job, spans in zip(jobs, pieces, strict=True):
        own = [(span, next(replies)) for span in spans]
        # A model that thinks aloud regardless does so before its answer.
        edits = [
            Edit(start=span.start, end=span.end, text=reply.text.rpartition("</think>")[2].strip())
            for span, reply in own
            if reply.finish == "stop"
        ]
        is_whole = len(edits) == len(spans) and all(edit.text for edit in edits)
        texts.append(apply_edits(job.text, edits) if is_whole else None)
    return texts


def _pieces(text: str, code: str) -> Iterator[Span]:
    """Whole sentences, as many as fit; a sentence that is too long alone is cut between words."""
    piece: Span | None = None
    for sentence in split_sentences(text, code):
        whole = Span(sentence[0].start, sentence[-1].end)
        fits = whole.end - whole.start <= _PIECE_CHARACTERS
        for unit in [whole] if fits else [Span(word.start, word.end) for word in sentence]:
            if piece and unit.end - piece.start > _PIECE_CHARACTERS:
                yield piece
                piece = None
            piece = Span(piece.start if piece else unit.start, unit.end)
    if piece:
        yield piece
