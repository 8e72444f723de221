"""Cutting a text into sentences and words, which keep their offsets."""

import re
from typing import NamedTuple

from explicitate.core.segment import Span
from explicitate.languages import language
from explicitate.llm.encoder import UNSPACED

_ELISION = re.compile(r"(?:d|l|al|el|dell)?['’-](?=\w)")
_UNIT = re.compile(rf"(?:(?!{UNSPACED.pattern})[\w\u0300-\u036f])+|\S")
_UNBROKEN = re.compile(r"(?<!\S)\S{500,}")
# A shorter line ends where its writer ended it; a longer one may just have been wrapped.
_WRAPPED_LINE = 48


class Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_capitalised(self) -> bool:
        elision = _ELISION.match(self.text)
        return self.text[elision.end() if elision else 0 :][:1].isupper()

    @property
    def is_punctuation(self) -> bool:
        return not any(character.isalnum() for character in self.text)


def split_sentences(text: str, language_code: str) -> list[list[Word]]:
    """Each sentence's words and punctuation. Web and mail addresses are one word."""
    sentences: list[list[Word]] = []
    # spaCy peels punctuation off one mark at a time, which is quadratic in an unbroken stretch.
    tame = _UNBROKEN.sub(lambda stretch: "x" * len(stretch[0]), text)
    for token in language(language_code).tokens(tame):
        if token.is_sent_start or (token.is_space and _ends_line(text, token.idx, token.text)):
            # spaCy leaves a sentence's opening quotation mark with the sentence before.
            last = sentences[-1][-1] if sentences and sentences[-1] else None
            is_opening = (
                last and last.text in '"“«' and last.end == token.idx and not token.is_space
            )
            sentences.append([sentences[-1].pop()] if is_opening else [])
        if not token.is_space:
            end = token.idx + len(token.text)
            sentences[-1].append(Word(text[token.idx : end], token.idx, end))
    return [sentence for sentence in sentences if sentence]


def split_words(text: str, language_code: str) -> list[Word]:
    return [word for sentence in split_sentences(text, language_code) for word in sentence]


def split_units(text: str, span: Span | None = None) -> list[Word]:
    """Runs of letters, marks and, in unspaced scripts, single characters. No language is needed."""
    found = _UNIT.finditer(text, *(span or (0, len(text))))
    return [Word(unit[0], *unit.span()) for unit in found]


def _ends_line(text: str, position: int, space: str) -> bool:
    line = text[max(position - _WRAPPED_LINE, 0) : position]
    is_short = "\n" in line or len(line) < _WRAPPED_LINE
    return "\t" in space or space.count("\n") > 1 or ("\n" in space and is_short)
