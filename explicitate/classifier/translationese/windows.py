"""A question and its passage as tokens, in overlapping windows that fit the encoder."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from explicitate.classifier.translationese.squad import Question
from explicitate.core.segment import Span


class Window(NamedTuple):
    question: Question
    asked: list[int]
    """The question's tokens, with the special tokens around them."""
    passage: list[int]
    """With the closing special token."""
    offsets: list[tuple[int, int]]

    @property
    def ids(self) -> list[int]:
        return self.asked + self.passage

    @property
    def target(self) -> tuple[int, int]:
        """The answer's first and last token. A window without all of it points at its start."""
        span = self.question.span
        if not span or span.start < self.offsets[0][0] or span.end > self.offsets[-1][1]:
            return 0, 0
        offsets = enumerate(self.offsets, len(self.asked))
        inside = [n for n, token in offsets if span.overlaps(Span(*token))] or [0]
        return inside[0], inside[-1]

    def text(self, first: int, last: int) -> str:
        """The passage's own characters, between two of its tokens."""
        return self.question.passage[self.offsets[first][0] : self.offsets[last][1]].strip()


class Windows:
    def __init__(self, tokenizer: Any, size: int) -> None:
        self._tokenizer, self._size = tokenizer, size
        self._longest_question = size // 4

    def __call__(self, question: Question) -> Iterator[Window]:
        asked = self.asked(question.text)
        passage = self._tokens(question.passage)
        ids, offsets = passage["input_ids"], passage["offset_mapping"]
        # Room for the longest question, so that a round trip can take this one's place.
        room = self._size - self._longest_question - 4
        overlap = room // 3
        for start in range(0, len(ids) and max(len(ids) - overlap, 1), room - overlap):
            part = slice(start, start + room)
            yield Window(question, asked, [*ids[part], self._tokenizer.sep_token_id], offsets[part])

    def asked(self, text: str) -> list[int]:
        first, separator = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        ids = self._tokens(text)["input_ids"][: self._longest_question]
        return [first, *ids, separator, separator]

    def _tokens(self, text: str) -> Any:
        options = {"add_special_tokens": False, "return_offsets_mapping": True, "verbose": False}
        return self._tokenizer(text, **options)
