"""Having the model write a text anew, in pieces that fit any model's window."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pydantic import RootModel

from explicitate.core.result import Edit, apply_edits
from explicitate.core.segment import Span
from explicitate.languages.words import split_sentences
from explicitate.llm.protocol import LanguageModel, Message, Reply, Request
from explicitate.llm.tool_calls import object_schema, parsed
from explicitate.llm.usability import requiring

_PIECE_CHARACTERS = 1000
_Fields = RootModel[dict[str, str]]


class Rewriting(NamedTuple):
    instruction: str
    text: str
    language: str
    cue: str = ""
    """Goes before each piece of the text."""
    accepts: Callable[[str, str], bool] = lambda old, new: True
    """Whether a piece's new text will do."""
    field: str | None = None
    """The JSON field in which to ask for the new text, if not as the whole reply."""


class _Piece(NamedTuple):
    job: Rewriting
    span: Span

    @property
    def request(self) -> Request:
        job, text = self.job, self.span.of(self.job.text)
        return Request(
            (Message("system", job.instruction), Message("user", job.cue + text)),
            max_tokens=len(text.encode()) + 64,
            schema=object_schema(**{job.field: {"type": "string"}}) if job.field else None,
        )

    def read(self, reply: Reply) -> str:
        """The new text, or nothing if it will not do."""
        if self.job.field:
            fields = parsed(_Fields, reply)
            text = fields.root.get(self.job.field, "").strip() if fields else ""
        else:
            # A model that thinks aloud regardless does so before its answer.
            text = reply.text.rpartition("</think>")[2].strip()
        is_whole = reply.finish == "stop" and text
        return text if is_whole and self.job.accepts(self.span.of(self.job.text), text) else ""


def rewrite(jobs: Sequence[Rewriting], model: LanguageModel) -> list[str | None]:
    """Each job's new text, or `None` where a reply was cut off, empty or refused."""
    pieces = [[_Piece(job, span) for span in _pieces(job.text, job.language)] for job in jobs]
    requests = [piece.request for own in pieces for piece in own]
    askers = {piece.request.prompt: piece for own in pieces for piece in own}
    with requiring(lambda request, reply: bool(askers[request.prompt].read(reply))):
        replies = iter(model.generate(requests))
    texts: list[str | None] = []
    for job, own in zip(jobs, pieces, strict=True):
        edits = [Edit(start=p.span.start, end=p.span.end, text=p.read(next(replies))) for p in own]
        texts.append(apply_edits(job.text, edits) if all(edit.text for edit in edits) else None)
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
