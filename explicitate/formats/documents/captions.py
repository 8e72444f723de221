"""Cues as a viewer meets them: a line that layers or rolling captions repeat is read once."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from explicitate.core.segment import Span
from explicitate.formats.documents.cues import Cue
from explicitate.formats.documents.passage import Piece, Role

BLINK = 0.25
"""A gap or an overlap of so many seconds goes unnoticed."""

_MOST_WORDS = 50


@dataclass(slots=True, eq=False)
class Caption:
    """Copies of one text that are on screen together, or one straight after another."""

    copies: list[Cue]
    start: float
    end: float

    @property
    def cue(self) -> Cue:
        """The copy that allows least."""
        return max(self.copies, key=lambda cue: sum(b - a for a, b in cue.passage.protected))

    def meets(self, later: "Caption | Cue") -> bool:
        return later.start <= self.end + BLINK


def captions(cues: Iterable[Cue]) -> list[Caption]:
    """In the order in which they appear."""
    whole = _grouped(cues)
    rolling = _rolling(whole)
    shown = _grouped(
        line
        for caption in whole
        for cue in caption.copies
        for line in (cue.lines() if caption in rolling else [cue])
    )
    _protect_repeats(shown)
    _fix_lines(shown)
    return shown


def spare_characters(shown: list[Caption], per_second: float) -> dict[Caption, int]:
    """What each has time for besides its text. Those on screen together share the viewer's time."""
    read = [caption for caption in shown if caption.end > caption.start and not caption.cue.is_sign]
    arrivals, rates = Counter[float](), dict[float, float]()
    for caption in read:
        rate = len(caption.cue.words) / (caption.end - caption.start)
        for time, sign in ((caption.start, 1), (caption.end, -1)):
            arrivals[time] += sign
            rates[time] = rates.get(time, 0) + sign * rate
    # What a caption that was always on screen would have had to spare by each time.
    times = sorted(rates)
    earned, count, load = dict.fromkeys(times, 0.0), 0, 0.0
    for time, following in pairwise(times):
        count, load = count + arrivals[time], load + rates[time]
        share = (per_second - load) / count if count else 0
        earned[following] = earned[time] + share * (following - time)
    spare = {c: int(round(earned[c.end] - earned[c.start], 4)) for c in read}
    return dict.fromkeys(shown, 0) | spare


def _grouped(cues: Iterable[Cue]) -> list[Caption]:
    shown: list[Caption] = []
    latest: dict[str, Caption] = {}
    for cue in sorted(cues, key=lambda cue: cue.start):
        if (caption := latest.get(cue.words)) and caption.meets(cue):
            caption.copies.append(cue)
            caption.end = max(caption.end, cue.end)
        else:
            shown.append(Caption([cue], cue.start, cue.end))
            latest[cue.words] = shown[-1]
    return shown


def _rolling(shown: list[Caption]) -> set[Caption]:
    """Those that have a line in common with a neighbour."""
    rolling: set[Caption] = set()
    latest: dict[str, Caption] = {}
    for caption in shown:
        for line in {line.words for line in caption.copies[0].lines()}:
            if (earlier := latest.get(line)) and earlier.meets(caption):
                rolling |= {earlier, caption}
            latest[line] = caption
    return rolling


def _protect_repeats(shown: list[Caption]) -> None:
    """Where a caption grows or slides word by word, no edit could be made in every copy."""
    for caption, following in pairwise(shown):
        if caption.meets(following) and not following.copies[0].is_sign:
            old, new = (list(re.finditer(r"\S+", c.copies[0].words)) for c in (caption, following))
            if count := _overlap([word[0] for word in old], [word[0] for word in new]):
                _protect(caption, Span(old[-count].start(), old[-1].end()))
                _protect(following, Span(new[0].start(), new[count - 1].end()))


def _overlap(old: list[str], new: list[str]) -> int:
    """How many words end the one and begin the other. A single word may be chance."""
    counts = range(min(len(old), len(new), _MOST_WORDS), min(len(old), 2) - 1, -1)
    return next((count for count in counts if old[-count:] == new[:count]), 0)


def _protect(caption: Caption, span: Span) -> None:
    caption.copies = [
        replace(
            cue, passage=cue.passage.reread([Piece(*span, span.of(cue.passage.text), Role.CODE)])
        )
        for cue in caption.copies
    ]


def _fix_lines(shown: list[Caption]) -> None:
    """A caption that shares the screen gets no further line, and nor does a fixed one's copy."""
    fixed = {caption for caption in shown if any(cue.has_fixed_lines for cue in caption.copies)}
    longest: Caption | None = None
    for caption in (caption for caption in shown if not caption.copies[0].is_sign):
        if longest and caption.start < longest.end - BLINK:
            fixed |= {longest, caption}
        longest = caption if not longest or caption.end > longest.end else longest
    for caption in fixed:
        caption.copies = [replace(cue, has_fixed_lines=True) for cue in caption.copies]
