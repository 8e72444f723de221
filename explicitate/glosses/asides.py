"""Short additions after words that are not names: a referent, a place, a year."""

from collections.abc import Iterator

from explicitate.core.result import Edit, Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import EditType, Placement, Style
from explicitate.languages import language


def asides(
    segment: Segment, span: Span, words: str, kind: EditType, evidence: Evidence, *, replace: bool
) -> Iterator[Edit]:
    """The ways to say, after a span, what it stands for."""
    text = segment.translation
    edit = Edit(
        start=span.start,
        end=span.end,
        text=words,
        style=Style.REPLACE,
        type=kind,
        reason=f'The readers may not know what "{span.of(text)}" stands for.',
        evidence=[evidence],
    )
    # Only a subject pronoun can give way to a name with nothing else changing.
    if replace and kind is EditType.REFERENT:
        yield edit
    opener, closer = language(segment.audience.language).grammar.aside or (", ", ",")
    is_closed = not text[span.end : span.end + 1].isspace()
    # Square brackets are how editors mark what they put in a speaker's mouth.
    for placement, after in (
        (Placement.PARENTHESIS, f" [{words}]"),
        (Placement.APPOSITIVE, f"{opener}{words}{'' if is_closed else closer}"),
    ):
        if placement in segment.placements:
            added = {"text": span.of(text) + after, "before": "", "after": after}
            yield edit.model_copy(update={**added, "style": Style.ADD, "placement": placement})
