from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate import InputError
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.detectors import NAMES
from explicitate.llm.encoder import Encoder
from tests.detection.pairs import PAINTER, PLAIN, RIVER, detector, row, sorting
from tests.world import ScriptedModel

GERMAN = {"from": "en", "audience": "de"}
FOUND = [
    (RIVER, "river", "ENT-HYP", "add"),
    (PAINTER, "French painter", "ENT-DESC", "add"),
    (row("Elle vit à Brenac.", "She lives in Brenac, France."), "France", "ENT-SPEC", "add"),
    (
        row("Il adhéra à l'UMRF hier.", "He joined the Union of Rural Doctors yesterday."),
        "Union of Rural Doctors",
        "ENT-ACR",
        "replace",
    ),
    (
        row("We walked 10 miles.", "Wir gingen 16 Kilometer.", **GERMAN),
        "16 Kilometer",
        "MEAS-CONV",
        "replace",
    ),
    (
        row("We walked 10 miles.", "Wir gingen 10 Meilen (16 km).", **GERMAN),
        "(16 km)",
        "MEAS-CONV",
        "add",
    ),
    (
        row("Il mangea du tourin.", "He ate some tourin (a soup made with garlic)."),
        "(a soup made with garlic)",
        "ADD-INF",
        "add",
    ),
]


@pytest.mark.parametrize("system", NAMES)
def test_each_kind_is_found_with_its_span_type_and_style(home, system):
    detections = detector(home).detect([pair for pair, *_ in FOUND], system=system)
    found = [[(m.text, m.type, m.style) for m in detection.spans] for detection in detections]
    assert found == [[tuple(expected)] for _, *expected in FOUND]
    assert all(detection.explicitation and detection.score >= 0.5 for detection in detections)


@pytest.mark.parametrize("system", NAMES)
def test_plain_translation_and_the_authors_own_aside_are_no_explicitation(home, system):
    rows = [
        PLAIN,
        row("Elle vit à Brenac (France).", "She lives in Brenac (France)."),
        row("We walked 10 miles.", "Wir gingen 10 Meilen.", **GERMAN),
        row("ELLE VIT À BRENAC.", "She lives in Brenac."),
        row("Il dort.", "He sleeps soundly."),
    ]
    detections = detector(home).detect(rows, system=system)
    assert [(one.explicitation, one.spans) for one in detections] == [(False, [])] * len(rows)


def test_the_model_can_veto_the_tools_and_is_asked_nothing_else(home):
    model = sorting({"river": "action"})
    vetoed, _ = detector(home, model).detect([RIVER, PLAIN])
    assert not vetoed.explicitation
    assert [request.prompt[-1].content for request in model.requests] == [
        "Text: army crossed the Vourze river.\nPhrase: river"
    ]


def test_the_classifier_asks_no_model(home):
    model = sorting()
    detector(home, model).detect([RIVER], system="classifier")
    assert not model.requests


def test_an_unusable_reply_is_reported(home):
    failed, fine = detector(home, ScriptedModel(reply=lambda _: "Sure!")).detect([RIVER, PLAIN])
    assert (failed.error, fine.error) == ("the model gave no usable reply", None)


def test_only_the_wanted_types_count(home):
    detections = detector(home).detect([RIVER, PAINTER], types="ent-desc")
    assert [one.explicitation for one in detections] == [False, True]


def test_a_batch_is_spotted_at_once_and_only_where_something_was_added(home, monkeypatch):
    encode, read = Encoder.encode, []
    monkeypatch.setattr(Encoder, "encode", lambda e, texts: read.append(texts) or encode(e, texts))
    literal = row("Elle vit à Brenac.", "She lives in Brenac.")
    detector(home).detect([RIVER, literal, PAINTER], system="classifier")
    assert read == [[RIVER["translation"], PAINTER["translation"]]]


def test_only_names_are_looked_up(home):
    explicitator = detector(home)
    explicitator.detect([PAINTER, FOUND[-1][0]])
    assert {name.text for name in explicitator.knowledge.withheld} == {"Varnac"}


@pytest.mark.parametrize(
    ("pair", "options", "message"),
    [
        ({"translation": "A."}, {}, 'needs both a "source" and a "translation"'),
        (row("a " * 10_001, "b"), {}, "20,000 characters at most"),
        (RIVER, {"system": "rules"}, "no detector named 'rules'"),
        (RIVER, {"types": "ENT"}, "choose among"),
        (RIVER, {"classifier": "model"}, "goes with --system classifier"),
        (RIVER, {"system": "classifier", "classifier": "nowhere"}, "explicitate train writes one"),
    ],
)
def test_bad_input_names_its_cause(home, pair, options, message):
    with pytest.raises(InputError, match=message):
        detector(home).detect([pair], **options)


def test_spans_are_in_order_apart_and_true_to_the_text(home):
    pieces = 'the la Vourze river UMRF Union of ( ) [ ] , : . " 10 miles 16 km France é \u200b \n'
    texts = st.lists(st.sampled_from(pieces.split(" ")), min_size=1, max_size=14).map(" ".join)
    explicitator = detector(home)

    @settings(max_examples=120)
    @given(texts, texts, st.sampled_from(NAMES))
    def check(source, translation, system):
        pair = Pair(source, translation, Locale("fr"), Locale("en"))
        (found,) = explicitator.detect([pair], system=system)
        assert all(translation[mark.start : mark.end] == mark.text for mark in found.spans)
        assert all(a.end <= b.start for a, b in pairwise(found.spans))
        assert found.explicitation == bool(found.spans)
        assert 0 <= found.score <= 1

    check()
