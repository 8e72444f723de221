"""An edit's reason, in plain words."""

import pytest

from explicitate.core.locale import Locale
from explicitate.pipeline.reasons import unfamiliar
from explicitate.tools.distance import Distance, Standing
from tests.world import explicitator


@pytest.mark.parametrize(
    ("distance", "source", "facts"),
    [
        (
            Distance(Standing(2.3, 4), Standing(4, 1), editions=80),
            "fr",
            ": the name occurs about once in 5 million English words, and about once in 100,000 "
            "French words; it has no close tie to the readers' country, and a direct tie to the "
            "source's country; Wikipedia covers it in 80 languages",
        ),
        (
            Distance(Standing(0), Standing(3), editions=1, is_one_word=False),
            "pl",
            ": the name occurs hardly ever in English, and at most once in 1 million Polish words; "
            "Wikipedia covers it in 1 language",
        ),
        (
            Distance(Standing(2, 2), Standing(2)),
            "en-AU",
            ": the name occurs about once in 10 million English words; it has an indirect tie to "
            "the readers' country",
        ),
        (
            Distance(Standing(article_bytes=1200), Standing(incoming_links=0)),
            "fr",
            ": its English article is 1,200 bytes long; the French Wikipedia has 0 links to it",
        ),
        (Distance(Standing()), None, ""),
    ],
)
def test_each_measured_signal_is_worded(distance, source, facts):
    reason = unfamiliar(distance, Locale("en", "US"), source and Locale.parse(source))
    assert reason == f"Unfamiliar to en-US readers{facts}."


def test_an_edit_carries_its_reason(home):
    (edit,) = explicitator(home).text("They crossed the Vourze at dawn.").edits
    assert edit.reason.startswith("Unfamiliar to en-US readers: the name occurs hardly ever in Eng")
    assert "a direct tie to the source's country" in edit.reason
