"""SubRip, and WebVTT, which grew out of it."""

import html
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from explicitate.core.files import split_lines
from explicitate.core.segment import Span
from explicitate.formats.base import Unreadable
from explicitate.formats.documents.cues import DIRECTION_MARK, Cue
from explicitate.formats.documents.embedded import ENTITY
from explicitate.formats.documents.passage import Piece, Role
from explicitate.formats.documents.subtitles import TIME, Subtitles

_TIMING = re.compile(rf"\s*({TIME})\s*-+>\s*({TIME})(?:\s.*)?", re.DOTALL)
_MEANT_AS_TIMING = re.compile(r"[\s\d]*+:.{0,30}?->|.{0,30}?-->\s*\d+:")
_SHARED_SYNTAX = rf"(?P<break>(?<![ \t])[ \t]*+[\r\n]\s*)|{DIRECTION_MARK}"
_STYLE = re.compile(r"<\s*(/?)\s*(?:i|b|u|s|c|font|lang|ruby)\b", re.IGNORECASE)
# SubRip has no escapes, so signs that would begin a tag give way to look-alikes.
_HARMLESS = str.maketrans("<>{}", "‹›()")


class SubRip(Subtitles):
    syntax = re.compile(rf"<\s*+/?\s*+[A-Za-z][^<>\n]*+>|\{{\\[^{{}}]*+\}}|{_SHARED_SYNTAX}")

    def cues(self) -> Iterator[Cue | Unreadable]:
        lines = split_lines(self.raw)
        offsets = list(accumulate(map(len, lines), initial=0))
        timings = [at for at, line in enumerate(lines) if _MEANT_AS_TIMING.match(line)]
        for at, following in pairwise([*timings, len(lines)]):
            if not (timing := _TIMING.fullmatch(lines[at])):
                yield Unreadable(f"line {at + 1}: cannot read the times {lines[at].strip()[:40]!r}")
                continue
            text = "".join(self.text_lines(lines[at + 1 : following], following == len(lines)))
            start = offsets[at + 1] + len(text) - len(text.lstrip())
            yield self.cue(timing.groups(), Span(start, start + len(text.strip())))

    def text_lines(self, lines: list[str], is_last: bool) -> list[str]:
        """All up to the next cue's number, as players allow blank lines in a cue or none after."""
        filled = [at for at, line in enumerate(lines) if line.strip()]
        has_number = filled and not is_last and lines[filled[-1]].strip("\ufeff \t\r\n").isdigit()
        return lines[: filled[-1]] if has_number else lines

    def piece(self, match: re.Match[str]) -> Piece:
        if match["break"]:
            return Piece(*match.span(), "\n", Role.BREAK)
        if style := _STYLE.match(match[0]):
            return Piece(*match.span(), role=Role.CLOSE if style[1] else Role.OPEN)
        return Piece(*match.span(), role=Role.MARKUP)

    def escape(self, text: str) -> str:
        return text.translate(_HARMLESS)


class WebVtt(SubRip):
    has_references = True
    syntax = re.compile(rf"<rt>[^<]*+(?:</rt>)?|<[^<>\n]*+>|{ENTITY}|{_SHARED_SYNTAX}")

    def may_be_empty(self) -> bool:
        return self.raw.startswith("WEBVTT") or super().may_be_empty()

    def text_lines(self, lines: list[str], is_last: bool) -> list[str]:
        """An empty line ends a cue. Notes, styles and the next cue's name may follow it."""
        filled = next((at for at, line in enumerate(lines) if line.strip()), 0)
        ends = (
            at for at, line in enumerate(lines) if not line.strip("\r\n" if at < filled else None)
        )
        return lines[: next(ends, None)]

    def piece(self, match: re.Match[str]) -> Piece:
        if match[0].startswith("&") and match[0] not in {"&lrm;", "&rlm;"}:
            return Piece(*match.span(), html.unescape(match[0]))
        return super().piece(match)

    def escape(self, text: str) -> str:
        return html.escape(text, quote=False)
