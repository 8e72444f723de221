"""The promises hold for any text and any reply."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate import Locale, Segment
from explicitate.agents.plain import diff
from explicitate.core.result import apply_edits
from explicitate.languages.phrases import parse
from tests.world import READINGS, ScriptedModel, explicitator

FRENCH = Locale("fr")
NAMES = [*READINGS, "Paris", "Quorvath"]
GLUE = [" ", " ", ", ", ". ", "'s ", " the ", " in ", " met ", " and ", " (", ") ", '"', "\n", "-"]
NAMED = st.sampled_from(NAMES).flatmap(lambda name: st.sampled_from(GLUE).map(name.__add__))
texts = st.lists(
    st.one_of(NAMED, NAMED, st.sampled_from(GLUE), st.text(max_size=6)), max_size=14
).map("".join)
FRAMES = [
    "We saw {}.",
    "{} was far from {}.",
    "We saw {}, {} and {}.",
    'She said: "We love {}."',
    "It is {}-based.",
    "They praised {}'s history.",
]
sentences = st.builds(str.format, st.sampled_from(FRAMES), *[st.sampled_from(NAMES)] * 3)
wordings = st.one_of(
    st.text(max_size=20),
    st.sampled_from(list(READINGS.values())),
    st.lists(
        st.sampled_from(
            [
                "French",
                "Belgian",
                "city",
                "capital",
                "of",
                "in",
                "France",
                "painter",
                "river",
                "former",
            ]
        ),
        max_size=5,
    ).map(" ".join),
)
replies = st.one_of(
    st.text(max_size=30),
    st.fixed_dictionaries(
        {
            "name": st.one_of(st.sampled_from(NAMES), st.text(max_size=20)),
            "is": wordings,
            "gloss": wordings,
        }
    ).map(json.dumps),
    st.none(),
    st.none(),
)


@pytest.fixture(params=["auto", "long"])
def agent(home, request):
    return explicitator(home, length=request.param)


@settings(max_examples=40)
@given(texts, st.lists(replies, min_size=1, max_size=6))
def test_only_sourced_edits_and_each_entity_once(agent, text, script):
    model = agent.model
    model.requests.clear()
    turns = iter(script * 100)
    model.reply = lambda request: next(turns) or model.answer(request)
    result = agent.text(text)

    assert result.translation == text
    assert apply_edits(text, result.edits) == result.text
    restored = result.text
    for edit in result.edits:
        assert edit.text == edit.before + text[edit.start : edit.end] + edit.after
        assert restored[edit.start :].startswith(edit.text)
        restored = (
            restored[: edit.start]
            + text[edit.start : edit.end]
            + restored[edit.start + len(edit.text) :]
        )
        quoted = parse(" ".join(evidence.text for evidence in edit.evidence), "en").keys
        added = edit.note or edit.before + edit.after
        assert quoted
        assert edit.gloss in added
        assert 0.5 < edit.confidence <= 1
        assert parse(added, "en").keys <= quoted | parse(text[edit.start : edit.end], "en").keys
    assert restored == text
    assert max(Counter(edit.entity for edit in result.edits).values(), default=1) == 1
    spans = sorted((item.start, item.end) for item in [*result.edits, *result.skipped])
    assert all(0 <= start < end <= len(text) for start, end in spans)


@settings(max_examples=40)
@given(texts)
def test_its_own_output_gets_no_second_gloss_and_none_inside_a_gloss(agent, text):
    first = agent.text(text)
    second = agent.text(first.text)
    assert not {edit.entity for edit in first.edits} & {edit.entity for edit in second.edits}
    shift = 0
    for edit in first.edits:
        start = edit.start + shift
        assert not any(start <= again.start < start + len(edit.text) for again in second.edits)
        shift += len(edit.before + edit.after)


@settings(max_examples=25)
@given(st.lists(st.tuples(sentences, st.sampled_from([None, None, 0, 14])), max_size=5))
def test_a_document_explains_each_entity_once_however_often_it_is_run(agent, passages):
    def run(texts):
        return agent.run(
            Segment(
                text, source_locale=FRENCH, doc="a", budget=room and room + len(old) - len(text)
            )
            for text, (old, room) in zip(texts, passages, strict=True)
        )

    first = run(text for text, _ in passages)
    second = run(result.text for result in first)
    entities = [edit.entity for result in first + second for edit in result.edits]
    assert len(entities) == len(set(entities))


@given(st.text(), st.text())
def test_a_diff_applies(old, new):
    assert apply_edits(old, diff(old, new)) == new


def test_the_strategy_does_produce_edits(home):
    result = explicitator(home, ScriptedModel()).text("".join(name + " met " for name in NAMES))
    assert len(result.edits) >= 4
