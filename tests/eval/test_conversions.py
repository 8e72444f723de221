import pytest

from explicitate.core.locale import Locale
from explicitate.core.pair import Mark, Pair
from explicitate.core.result import Edit, Evidence, Result
from explicitate.core.taxonomy import EditType, Style
from explicitate.eval.conversions import Outcome, check
from explicitate.eval.coverage import cover
from explicitate.eval.petra import Row


def row(source, translation, *marked, kind=EditType.CONVERSION, style=Style.REPLACE):
    starts = {text: translation.index(text) for text in marked}
    marks = (
        Mark(start=start, end=start + len(text), text=text, type=kind, style=style)
        for text, start in starts.items()
    )
    return Row("id", Pair(source, translation, Locale("en"), Locale("de")), tuple(marks), ())


def adding(words, after):
    """A system that adds one thing."""

    def system(segments):
        for segment in segments:
            start = segment.translation.find(words)
            edit = Edit(
                start=start,
                end=start + len(words),
                text=words + after,
                after=after,
                type=EditType.CONVERSION,
                evidence=[Evidence(source="calculation", text="")],
            )
            yield Result.of(segment.translation, [edit] if start >= 0 else [])

    return system


@pytest.mark.parametrize(
    ("source", "theirs", "ours", "outcome", "wrong"),
    [
        ("ten miles", "16 km", " (16 km)", Outcome.MATCHED, 0),
        ("ten miles", "sechzehn Kilometer", " (16,000 m)", Outcome.MATCHED, 0),
        ("ten miles", "16 km", " (16 m)", Outcome.MATCHED, 1),
        ("ten miles", "16 km", " (19 km)", Outcome.MISSED, 1),
        ("ten miles", "10 km", " (16 km)", Outcome.TRANSLATOR_WRONG, 0),
        ("ten miles", "Kilometer", " (16 km)", Outcome.NO_NUMBER, 0),
        ("ten dollars", "9 Euro", " (16 km)", Outcome.NO_UNIT, 0),
    ],
)
def test_a_conversion_is_held_against_the_translator_and_the_truth(
    source, theirs, ours, outcome, wrong
):
    (record,) = check([row(source, theirs, theirs)], adding("ten miles", ours))
    assert (record.outcome, record.wrong) == (outcome, wrong)


def test_an_edit_covers_only_the_addition_at_its_place():
    text = "Die Stadt Vell liegt 5 Meilen (8 km) von hier."
    rows = [
        row("", text, "Stadt", "8 km", style=Style.ADD),
        row("", "Es sind 5 Meilen.", "5 Meilen"),
    ]
    records = cover(rows, adding("5 Meilen", " (8 km)"))
    assert [(r.theirs, r.is_explained, r.has_same_type) for r in records] == [
        ("Stadt", False, False),
        ("8 km", True, True),
    ]
