import re

import pytest

from explicitate import Locale
from explicitate.knowledge.entity import Entity
from explicitate.tools.align import EmbeddingAligner
from explicitate.tools.distance import measure_distance
from explicitate.tools.read import lead_evidence
from explicitate.tools.spot import find_mentions
from tests.world import SHARED, explicitator


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "In Brenac, Odile de la Vigne spoke with Jean-Luc d'Orval.",
            ["Brenac", "Odile de la Vigne", "Jean-Luc d'Orval"],
        ),
        ("PiS lost the election.", ["PiS"]),
        ("They all left. Varnac's son stayed.", ["Varnac"]),
        ("The line was wrapped after Odile\nVarnac had left.", ["Odile Varnac"]),
        ("👩‍👩‍👧 They moved to Żółkiew.", ["Żółkiew"]),
        ("Vivió en Brenac y Vourze.", ["Brenac", "Vourze"]),
        ("She sat the gaokao twice.", ["gaokao"]),
        ("他去年搬到了图卢兹。", ["图卢兹"]),
        ("", []),
        ("Dr. Varnac came to see us.", ["Varnac"]),
    ],
)
def test_mentions(text, names):
    (mentions,) = find_mentions([text])
    assert [mention.text for mention in mentions] == names
    assert [mention.span.of(text).split() for mention in mentions] == [n.split() for n in names]


def test_a_missing_signal_is_not_zero():
    assert measure_distance("Vell", Locale("yo")).audience.zipf is None


def test_every_tool_works_as_a_langchain_tool(home):
    tools = {tool.name: tool for tool in explicitator(home).tools.as_langchain()}
    assert tools["find_mentions"].invoke({"text": "I met Varnac."}) == [
        {"text": "Varnac", "start": 6, "end": 12}
    ]
    words = tools["align_words"].invoke(
        {"source": "la Vourze", "translation": "Vourze river", "source_language": "fr"}
    )
    assert [word["source"] for word in words] == [["Vourze"], []]
    assert [sense["id"] for sense in tools["search_wikidata"].invoke({"name": "brenac"})] == [
        "Q903",
        "Q904",
    ]
    assert (
        tools["read_wikipedia"]
        .invoke({"name": "Q901"})["text"]
        .startswith("Odile Varnac was a French painter.")
    )
    distance = tools["entity_distance"].invoke({"name": "Vourze", "source": "fr"})
    assert (distance["source"]["hops"], distance["audience"]["hops"]) == (1, 4)


@pytest.fixture(scope="module")
def aligner():
    return EmbeddingAligner()


def test_the_aligner_leaves_an_added_word_unlinked(aligner):
    source, target = (
        ["Il", "a", "traversé", "la", "Garonne", "hier"],
        ["He", "crossed", "the", "Garonne", "river", "yesterday"],
    )
    links, empty = aligner.align([(source, target), ([], target)])
    assert {(4, 3), (5, 5)} <= links
    assert (4 in {j for _, j in links}, empty) == (False, set())


def test_the_aligner_takes_texts_longer_than_its_window(aligner):
    source = ("Le chat dort . " * 200 + "Il a traversé la Garonne hier .").split()
    target = ("The cat sleeps . " * 200 + "He crossed the Garonne yesterday .").split()
    assert (804, 803) in aligner.align([(source, target)])[0]


@pytest.mark.skipif(not SHARED.exists(), reason="needs the gold alignments in ../shared")
def test_alignment_error_rate(aligner):
    folder = SHARED / "data" / "alignment"
    lines = (folder / "enfr.src-tgt").read_text().splitlines()[:100]
    found = aligner.align([[side.split() for side in line.split(" ||| ")] for line in lines])
    hits = size = 0
    for links, line in zip(found, (folder / "enfr.gold").read_text().splitlines(), strict=False):
        gold = {
            (int(i) - 1, int(j) - 1): kind for i, kind, j in re.findall(r"(\d+)([-p])(\d+)", line)
        }
        sure = {link for link, kind in gold.items() if kind == "-"}
        hits += len(links & sure) + len(links & set(gold))
        size += len(links) + len(sure)
    assert 1 - hits / size < 0.08


@pytest.mark.parametrize("title", ["Józef Vell", "J%C3%B3zef_Vell"])
def test_an_articles_address_is_encoded_once(title):
    entity = Entity(id="Q1", titles={"en": title}, summaries={"en": {"text": "He was a poet."}})
    assert lead_evidence(entity, "en", 1).url.endswith("/J%C3%B3zef_Vell")
