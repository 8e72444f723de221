"""Subtitles: sentences that run across cues, each cue with its own budget."""

import re
from abc import abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import ClassVar

from explicitate.core.errors import InputError
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Budget, Segment, Span
from explicitate.core.taxonomy import Placement
from explicitate.formats.base import Unreadable
from explicitate.formats.documents.captions import BLINK, Caption, captions, spare_characters
from explicitate.formats.documents.cues import (
    DIRECTION_MARK,
    Cue,
    has_turns,
    line_breaks,
    read_speech,
)
from explicitate.formats.documents.marks import parts_figures
from explicitate.formats.documents.original import Original, prose
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice, scan, spliced
from explicitate.formats.documents.wording import is_writable

TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[,.]\d{1,3})?"

_SENTENCE_END = re.compile(r"(?:(?<!\.)\.|[!?。！？؟।♪])[\s\"'”’»)\]]*\Z")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St|[A-Z])\.\Z")
_LONGEST_PAUSE = 3.0
_MOST_CUES = 12


class Subtitles(Original):
    syntax: ClassVar[re.Pattern[str]]
    """Whatever in a cue is not plain text."""

    @abstractmethod
    def cues(self) -> Iterator[Cue | Unreadable]: ...

    @abstractmethod
    def piece(self, match: re.Match[str]) -> Piece:
        """What a match of `syntax` reads as."""

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @property
    def line_break(self) -> str:
        return self.newline

    def cue(self, times: Iterable[str], span: Span, voice: str = "", is_sign: bool = False) -> Cue:
        passage = self._passage(self.raw, span)
        # Right-to-left lines carry their own direction marks, so words cannot move between them.
        is_fixed = has_turns(passage.text) or bool(re.search(DIRECTION_MARK, span.of(self.raw)))
        speech = read_speech(passage, is_dialogue=not (is_sign or "♪" in passage.text))
        start, end = map(_seconds, times)
        return Cue(start, end, span, speech, is_fixed, voice, is_sign)

    def read(self) -> Iterator[Segment | Unreadable]:
        found = list(self.cues())
        if not found and not self.may_be_empty():
            raise InputError("it has no cues")
        cues = [cue for cue in found if isinstance(cue, Cue) and cue.passage.has_words]
        shown = captions(cues)
        spare = spare_characters(shown, self.defaults.settings.characters_per_second)
        self._sentences = _sentences(shown)
        yield from (self._segment(sentence, spare) for sentence in self._sentences)
        yield from (fault for fault in found if isinstance(fault, Unreadable))

    def may_be_empty(self) -> bool:
        return not self.raw.strip()

    def _segment(self, sentence: list[Caption], spare: dict[Caption, int]) -> Segment:
        settings = self.defaults.settings
        budgets, offset = [], 0
        for caption in sentence:
            for (start, end), characters in caption.cue.budgets(spare[caption], settings):
                budgets.append(Budget(Span(offset + start, offset + end), characters))
            offset += len(caption.cue.words) + 1
        # Viewers take a parenthesis for a sound, so it must be asked for.
        barred = {Placement.FOOTNOTE, *{Placement.PARENTHESIS} - {settings.placement}}
        placements = frozenset(Placement) - barred
        segment = prose(_joined([caption.cue for caption in sentence]), self.path, self.defaults)
        return replace(segment, placements=placements, part_budgets=tuple(budgets))

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        for sentence, result in zip(self._sentences, list(results), strict=False):
            # Copies have the same text, so the edits fit the sentence whichever it is made of.
            count = max(len(caption.copies) for caption in sentence) if result.edits else 0
            copies = [[c.copies[n % len(c.copies)] for c in sentence] for n in range(count)]
            passages = list(map(_joined, copies))
            protected = {span for passage in passages for span in passage.protected}
            edits = [edit for edit in result.edits if is_writable(edit, protected)]
            yield from {
                s for c, p in zip(copies, passages, strict=True) for s in self._edited(c, p, edits)
            }

    def _edited(self, cues: list[Cue], passage: Passage, edits: list[Edit]) -> Iterator[Splice]:
        cues = sorted(cues, key=lambda cue: cue.span)
        by_cue = defaultdict(list)
        for start, end, text in (splice for edit in edits for splice in passage.splices(edit)):
            index = bisect_right(cues, start, key=lambda cue: cue.span.start) - 1
            base = cues[index].span.start
            by_cue[index].append(Splice(start - base, end - base, self.escape(text)))
        for index, splices in by_cue.items():
            cue = cues[index]
            raw = spliced(cue.span.of(self.raw), splices)
            yield Splice(*cue.span, raw if cue.has_fixed_lines else self._wrapped(raw))

    def _wrapped(self, raw: str) -> str:
        """Move a cue's line breaks, if a line has grown too long."""
        passage = self._passage(raw, Span(0, len(raw)))
        width = self.defaults.settings.line_length
        if all(len(line) <= width for line in passage.text.split("\n")):
            return raw
        breaks = line_breaks(passage.text, width)
        gaps = {*breaks, *(match.start() for match in re.finditer("\n", passage.text))}
        return spliced(
            raw,
            (Splice(*passage.locate(at), self.line_break if at in breaks else " ") for at in gaps),
        )

    def _passage(self, raw: str, span: Span) -> Passage:
        return Passage(scan(raw, span, self.syntax, self.piece))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**power for power, part in enumerate(parts))


def _sentences(shown: list[Caption]) -> list[list[Caption]]:
    sentences: list[list[Caption]] = []
    for caption in shown:
        if sentences and len(sentences[-1]) < _MOST_CUES and _runs_on(sentences[-1][-1], caption):
            sentences[-1].append(caption)
        else:
            sentences.append([caption])
    return sentences


def _runs_on(caption: Caption, following: Caption) -> bool:
    first, second = caption.copies[0], following.copies[0]
    ending = first.passage.text[-20:]
    return (
        first.voice == second.voice
        and (second.is_later_line or second.start >= first.end - BLINK)
        and following.start - caption.end <= _LONGEST_PAUSE
        and (not _SENTENCE_END.search(ending) or bool(_TITLE.search(ending)))
    )


def _joined(cues: list[Cue]) -> Passage:
    """One line of text, but for a change of speaker, whose dash reads as a space."""
    pieces: list[Piece] = []
    for cue in cues:
        if pieces:
            pieces.append(Piece(cue.span.start, cue.span.start, " ", Role.BREAK))
        pieces += cue.passage.pieces
    passage = Passage(pieces)
    wraps = re.finditer("\n(?! )", passage.text)
    passage = passage.reread(Piece(*wrap.span(), " ", Role.BREAK) for wrap in wraps)
    ends = accumulate(len(piece.text) for piece in passage.pieces)
    return Passage(
        piece._replace(role=Role.CODE)
        if (piece.role, piece.text) == (Role.BREAK, " ")
        and parts_figures(passage.text, Span(end - 1, end))
        else piece
        for piece, end in zip(passage.pieces, ends, strict=True)
    )
