"""Subtitles: sentences that run across cues, each cue with its own budget."""

import re
from abc import abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

from explicitate.core.errors import InputError
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Budget, Segment, Span
from explicitate.core.taxonomy import Placement
from explicitate.formats.base import Unreadable
from explicitate.formats.documents.cues import (
    DIRECTION_MARK,
    Cue,
    has_turns,
    line_breaks,
    read_speech,
)
from explicitate.formats.documents.original import Original, prose
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice, scan, spliced

TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[,.]\d{1,3})?"

_SENTENCE_END = re.compile(r"(?:(?<!\.)\.|[!?。！？؟।♪])[\s\"'”’»)\]]*\Z")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St|[A-Z])\.\Z")
_LONGEST_PAUSE = 3.0
_LONGEST_OVERLAP = 0.25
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
        return Cue(start, end, span, speech, is_fixed, voice)

    def read(self) -> Iterator[Segment | Unreadable]:
        found = list(self.cues())
        if not found and not self.may_be_empty():
            raise InputError("it has no cues")
        cues = [cue for cue in found if isinstance(cue, Cue) and cue.passage.has_words]
        sentences = _sentences(sorted(cues, key=lambda cue: cue.start))
        self._sentences = [(sentence, _joined(sentence)) for sentence in sentences]
        yield from (self._segment(*sentence) for sentence in self._sentences)
        yield from (fault for fault in found if isinstance(fault, Unreadable))

    def may_be_empty(self) -> bool:
        return not self.raw.strip()

    def _segment(self, cues: list[Cue], passage: Passage) -> Segment:
        settings = self.defaults.settings
        budgets, offset = [], 0
        for cue in cues:
            for (start, end), characters in cue.budgets(settings):
                budgets.append(Budget(Span(offset + start, offset + end), characters))
            offset += len(cue.passage.text) + 1
        # Viewers take a parenthesis for a sound, so it must be asked for.
        barred = {Placement.FOOTNOTE, *{Placement.PARENTHESIS} - {settings.placement}}
        placements = frozenset(Placement) - barred
        segment = prose(passage, self.path, self.defaults)
        return replace(segment, placements=placements, part_budgets=tuple(budgets))

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        for (cues, passage), result in zip(self._sentences, list(results), strict=False):
            yield from self._edited(cues, passage, result.edits)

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


def _sentences(cues: list[Cue]) -> list[list[Cue]]:
    sentences: list[list[Cue]] = []
    for cue in cues:
        if sentences and len(sentences[-1]) < _MOST_CUES and _runs_on(sentences[-1][-1], cue):
            sentences[-1].append(cue)
        else:
            sentences.append([cue])
    return sentences


def _runs_on(cue: Cue, following: Cue) -> bool:
    ending = cue.passage.text[-20:]
    return (
        cue.voice == following.voice
        and -_LONGEST_OVERLAP <= following.start - cue.end <= _LONGEST_PAUSE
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
    return passage.reread(Piece(*wrap.span(), " ", Role.BREAK) for wrap in wraps)
