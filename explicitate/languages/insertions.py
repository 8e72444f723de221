"""Edits on words that are not names, punctuated for a quotation, brackets or a subtitle."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explicitate.core.result import Edit, Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import EditType, Placement, Style
from explicitate.languages.enclosures import is_in_brackets, is_in_quotation

IDEOGRAPHIC = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


class Why(NamedTuple):
    type: EditType
    reason: str
    evidence: Evidence


def replacement(span: Span, text: str, why: Why) -> Edit:
    return Edit(
        start=span.start,
        end=span.end,
        text=text,
        style=Style.REPLACE,
        gloss=text,
        type=why.type,
        reason=why.reason,
        evidence=[why.evidence],
    )


def bracketed(words: str, is_square: bool) -> str:
    """Chinese and Japanese have brackets of their own, and no space before them."""
    if IDEOGRAPHIC.search(words):
        return f"［{words}］" if is_square else f"（{words}）"
    return f" [{words}]" if is_square else f" ({words})"


class Inserter:
    """Its methods yield an edit, or nothing where the segment allows none."""

    def __init__(self, segment: Segment, commas: str | None, *, is_editorial: bool = False) -> None:
        """`commas` words an aside where parentheses are not allowed: ", or {}".

        With `is_editorial`, every parenthesis is in square brackets.
        """
        self._text, self._placements, self._commas = segment.translation, segment.placements, commas
        self._is_editorial = is_editorial

    def is_in_quotation(self, span: Span) -> bool:
        return is_in_quotation(self._text, span)

    def parenthesis(self, span: Span, words: str, why: Why, lead: str = "") -> Iterator[Edit]:
        # Words added to a quotation must show as added.
        is_square = (
            self._is_editorial
            or self.is_in_quotation(span)
            or is_in_brackets(self._text, span)
            or self._text.startswith(" (", span.end)
        )
        after = lead + bracketed(words, is_square)
        return self._edit(span, "", after, words, Placement.PARENTHESIS, why)

    def aside(self, span: Span, words: str, why: Why, lead: str = "") -> Iterator[Edit]:
        """In a parenthesis if possible, or else between commas. `lead` goes before either."""
        if Placement.PARENTHESIS in self._placements:
            yield from self.parenthesis(span, words, why, lead)
        elif self._commas and not self.is_in_quotation(span):
            goes_on = self._text[span.end : span.end + 3].strip()[:1].isalnum()
            after = lead + self._commas.format(words) + ("," if goes_on else "")
            yield from self._edit(span, "", after, words, Placement.APPOSITIVE, why)

    def inline(self, span: Span, before: str, after: str, why: Why) -> Iterator[Edit]:
        if not self.is_in_quotation(span):
            placement = Placement.PREMODIFIER if before else Placement.HEAD_NOUN
            yield from self._edit(span, before, after, (before + after).strip(), placement, why)

    def _edit(
        self, span: Span, before: str, after: str, gloss: str, placement: Placement, why: Why
    ) -> Iterator[Edit]:
        if placement in self._placements:
            yield Edit(
                start=span.start,
                end=span.end,
                text=before + span.of(self._text) + after,
                before=before,
                after=after,
                gloss=gloss,
                type=why.type,
                placement=placement,
                reason=why.reason,
                evidence=[why.evidence],
            )
