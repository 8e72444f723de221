import math

import numpy as np
import pytest

from explicitate.core.settings import Settings
from explicitate.eval.aliases import resolve
from explicitate.eval.answers import Answer
from explicitate.eval.bootstrap import interval
from explicitate.eval.choices import Rules
from explicitate.eval.measures import Referee, win_probability
from explicitate.eval.run import Guess, Item
from explicitate.knowledge.base import KnowledgeBase
from tests.world import write_rows

ANSWER = Answer(title="Lake Örvan (Veldania)", wording="Lago Örvan", aliases=["Old Mere"])
ITEM = Item(id="1", text="", answer=ANSWER, positions=[25, 50, 75, 100])
STRICT, PAPER = Referee(Rules.STRICT, "pl"), Referee(Rules.PAPER, "pl")
W50, W75, W100 = 0.78585, 0.5804125, 0.3806


def guesses(*series):
    return [Guess(text=text, confidence=c, logprob=-i) for i, (text, c) in enumerate(series, 1)]


def test_the_chance_of_beating_a_human():
    wins = [win_probability(t) for t in (0, 0.5, 0.75, 1)]
    assert wins == pytest.approx([0.9931, W50, W75, W100])


def test_every_measure_by_hand():
    series = guesses(("Sea", 0.3), ("Old Mere", 0.4), ("Old Mere", 0.9), ("Sea", 0.6))
    # Thresholds up to 0.3 buzz wrongly, up to 0.4 at half, up to 0.9 at three quarters, then never.
    averaged = 0.1 * W50 + 0.5 * W75
    assert STRICT.measure(ITEM, series) == pytest.approx((W75, averaged, W50, 0, -2.5))


def test_a_wrong_buzz_is_final():
    series = guesses(("Sea", 0.95), *[("Old Mere", 0.9)] * 3)
    assert STRICT.measure(ITEM, series)[:4] == pytest.approx((0, 0, W50, 1))


def test_no_buzz_earns_nothing_and_an_unscored_answer_is_unknown():
    measures = STRICT.measure(ITEM, [Guess(text="Old Mere", confidence=0.5)] * 4)
    assert measures.ew == 0
    assert math.isnan(measures.logprob)


def test_the_papers_rules_keep_its_faults_and_thresholds():
    wrong = guesses(*[("Sea", 0.9)] * 4)
    assert (STRICT.measure(ITEM, wrong).ewo, PAPER.measure(ITEM, wrong).ewo) == (
        0,
        pytest.approx(W100),
    )
    letters = guesses(("a", 0.6), ("a", 0.8), ("a", 0.8), ("a", 0.8))
    assert (STRICT.measure(ITEM, letters).ew, PAPER.measure(ITEM, letters).ew) == (
        0,
        pytest.approx(W50),
    )


@pytest.mark.parametrize("guess", ["lake orvan", "The Lake Örvan.", '"Old Meres"', "el lago Orvan"])
def test_titles_and_aliases_match_once_normalised(guess):
    assert ANSWER.accepts(guess)


@pytest.mark.parametrize("guess", ["", "?", "a", "Lake", "Veldania", "Lake Örvan or Lake Ims"])
def test_substrings_do_not_match(guess):
    assert not ANSWER.accepts(guess)


def test_a_gloss_leaks_if_a_word_begins_with_the_answer():
    country, short = (Answer(title=title, wording=title) for title in ("Veldania", "Om"))
    assert country.occurs_in("(Veldanian river)")
    assert not country.occurs_in("Transveldania")
    assert short.occurs_in("on the Om,")
    assert not short.occurs_in("an omen")


def test_aliases_are_neither_a_namesakes_nor_junk(tmp_path):
    aliases = {"en": ["VE", "Old Veld", "Tarno", "Ims Abbey", "northern"], "fr": ["Veldanie"]}
    entities = [
        {"id": "Q1", "titles": {"en": "Veldania"}, "labels": {"es": "Veldaña"}, "aliases": aliases},
        {"id": "Q2", "titles": {"en": "Veldania (film)"}, "aliases": {"en": ["Veldania", "Frost"]}},
        {"id": "Q3", "titles": {"en": "Tarno"}},
        {"id": "Q4", "labels": {"en": "Ims Abbey"}, "aliases": {"en": ["First Abbey"]}},
        {"id": "Q5", "labels": {"en": "Ims Abbey"}, "aliases": {"en": ["Second Abbey"]}},
    ]
    write_rows(tmp_path / "pack.jsonl", entities)
    knowledge = KnowledgeBase(Settings.load(knowledge=tmp_path / "pack.jsonl"))
    answers = resolve({"Veldania", "Ims Abbey"}, "es", "es", knowledge)
    knowledge.close()
    assert answers["Veldania"].aliases == ["Old Veld", "Veldaña"]
    assert answers["Veldania"].wording == "Veldaña"
    assert answers["Ims Abbey"].aliases == []


def test_the_interval_is_the_binomials():
    # The 2.5% and 97.5% points of 100 fair coins are 40 and 60.
    assert interval(np.array([0.0, 1.0] * 50)) == pytest.approx((0.4, 0.6), abs=0.011)
