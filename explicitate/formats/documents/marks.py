"""Figures that stand in a sentence without being part of it, or of the number beside them."""

import re
from collections.abc import Iterator

from explicitate.core.segment import Span
from explicitate.formats.documents.passage import Passage, Piece, Role
from explicitate.formats.documents.scripts import shifted

_RAISED = "[⁰¹²³⁴-⁹]"
_MARK = re.compile(
    rf"""
    [\[(]{_RAISED}++(?:[,⁻]\ ?{_RAISED}++)*+[\])]
    | (?<=[^\W\d_]{{3}}|..[.,;:!?”’»"])(?<!{_RAISED}){_RAISED}++(?:[,⁻]{_RAISED}++)*+
    """,
    re.VERBOSE,
)
# "5 miles²" and "5 Meter³" may be measures, where "to Castres²" cannot be.
_MAY_BE_POWER = re.compile(r"(?:\d\s*[^\W\d_]+\.?|\b[a-z]\w*)[²³]\Z")
_LABEL = re.compile(rf"(?:\d|{_RAISED}){{1,3}}|[a-z]|[*†‡§]+|(?P<bracketed>\[[^\[\]]{{1,20}}\])")
_SEPARATOR = re.compile("[,;⁻–-] ?")
_ENDS_WORD = re.compile(r"[\w.,;:!?”’»\")\]]")


def without_marks(passage: Passage) -> Passage:
    """The sentence as it is read aloud: with no marks of notes, and no gap where one stood."""
    passage = _hidden(passage, _listed(passage.text, _linked_marks(passage)))
    passage = passage.reread(_set_apart(passage))
    passage = _hidden(passage, raised_marks(passage.text))
    return _hidden(passage, passage.doubled_spaces())


def raised_marks(text: str) -> Iterator[Span]:
    """The raised figures that are no powers."""
    for mark in _MARK.finditer(text):
        if not _MAY_BE_POWER.search(text, max(mark.start() - 40, 0), mark.end()):
            yield Span(*mark.span())


def parts_figures(text: str, gap: Span) -> bool:
    """Then a line break is protected, for "room 12" and "200 m" are not 12,200 m."""
    return text[gap.start - 1 : gap.start].isdecimal() and text[gap.end : gap.end + 1].isdecimal()


def _linked_marks(passage: Passage) -> Iterator[Span]:
    """Links that are only a label, and are raised, in brackets or joined to a word."""
    text = passage.text
    for span in passage.tagged(Role.LINK):
        if not (label := _LABEL.fullmatch(text, *span)):
            continue
        before, after = text[span.start - 1 : span.start], text[span.end : span.end + 1]
        if before + after == "[]":
            yield Span(span.start - 1, span.end + 1)
        elif re.match(_RAISED, label[0]):
            if not before.isdecimal():  # Or it may be a power of ten.
                yield span
        elif label["bracketed"] or (_ENDS_WORD.match(before) and not after.isalnum()):
            yield span


def _listed(text: str, marks: Iterator[Span]) -> Iterator[Span]:
    """The marks, and the commas and dashes between them."""
    end = None
    for mark in marks:
        yield Span(end, mark.end) if end and _SEPARATOR.fullmatch(text, end, mark.start) else mark
        end = mark.end


def _set_apart(passage: Passage) -> Iterator[Piece]:
    """A tag of unknown meaning around figures that end a word may well raise them."""
    text, end = passage.text, 0
    for span in passage.tagged(Role.OPEN):
        before = text[span.start - 1 : span.start]
        ends_word = before.isdecimal() or before.lower() != before.upper()
        if ends_word and span.start >= end and span.of(text).isdecimal():
            yield Piece(*span, shifted(span.of(text), "sup"), Role.CODE)
            end = span.end


def _hidden(passage: Passage, spans: Iterator[Span]) -> Passage:
    apart: list[Piece] = []
    for span in spans:
        if not apart or span.start >= apart[-1].end:
            apart.append(Piece(*span, role=Role.MARKUP))
    return passage.reread(apart)
