"""SubStation Alpha, and its advanced form."""

import re
from collections.abc import Iterator

from explicitate.core.files import split_lines
from explicitate.core.segment import Span
from explicitate.formats.base import Unreadable
from explicitate.formats.documents.cues import DIRECTION_MARK, Cue
from explicitate.formats.documents.passage import Piece, Role
from explicitate.formats.documents.subtitles import TIME, Subtitles

_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
# Placed, drawn or sung text is typeset to the letter, and often repeated in layers.
_TYPESET = re.compile(r"\\(?:pos\(|move\(|i?clip\(|p[1-9]|[kK][fo]?\d)")
_TOGGLES = re.compile(r"\{(?:\\[ibus]1)+\}|\{(?P<off>\\[ibus]0?|\\r)+\}")
_HARMLESS = str.maketrans("{}\\", "()∖")


class SubStation(Subtitles):
    syntax = re.compile(rf"\{{[^{{}}]*+\}}|(?<! ) *+\\N *|\\[nh]|{DIRECTION_MARK}")

    @property
    def line_break(self) -> str:
        return r"\N"

    def cues(self) -> Iterator[Cue | Unreadable]:
        names, end = _names(_FIELDS), 0
        for number, line in enumerate(split_lines(self.raw), 1):
            start, end = end, end + len(line)
            kind, _, rest = line.rstrip().partition(":")
            if kind.strip().lower() == "format" and _names(rest)[-1] == "text":
                names = _names(rest)
            elif kind.strip().lower() == "dialogue":
                fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
                times = [fields.get(name, "").strip() for name in ("start", "end")]
                if "text" not in fields or not all(re.fullmatch(TIME, time) for time in times):
                    yield Unreadable(f"line {number}: cannot read the event's times and text")
                    continue
                text_end = start + len(line.rstrip())
                span = Span(text_end - len(fields["text"].lstrip()), text_end)
                voice = f"{fields.get('style')},{fields.get('name')}"
                yield self.cue(times, span, voice, bool(_TYPESET.search(fields["text"])))

    def may_be_empty(self) -> bool:
        return "[events]" in self.raw.lower() or super().may_be_empty()

    def piece(self, match: re.Match[str]) -> Piece:
        if (escape := match[0].strip()).startswith("\\"):
            shown = {"N": "\n", "n": " ", "h": "\xa0"}[escape[1]]
            return Piece(*match.span(), shown, Role.BREAK)
        if toggles := _TOGGLES.fullmatch(match[0]):
            return Piece(*match.span(), role=Role.CLOSE if toggles["off"] else Role.OPEN)
        return Piece(*match.span(), role=Role.MARKUP)

    def escape(self, text: str) -> str:
        return text.translate(_HARMLESS)


def _names(fields: str) -> list[str]:
    return [name.strip().lower() for name in fields.split(",")]
