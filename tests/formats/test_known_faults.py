"""Faults that users report of other tools, from one file to another.

Plural forms are in test_bilingual, right-to-left text in test_subtitles, long texts for the aligner
in test_tools, and resuming in test_batch.
"""

import pytest

from explicitate.core.taxonomy import SkipReason
from tests.formats.test_subtitles import srt
from tests.wikimedia.standin import StandIn, item
from tests.world import ScriptedModel, explicitator


@pytest.fixture
def run(home, tmp_path):
    def run(name, content, model=None, **settings):
        source, target = tmp_path / name, tmp_path / f"out-{name}"
        source.write_bytes(content.encode())
        with explicitator(home, model, **settings) as system:
            summary = system.run_file(source, target)
        return target.read_bytes().decode(), summary

    return run


@pytest.fixture
def wiki():
    painter = item("Q1", {"mul": "Odile Varnac"}, "French painter", P31="Q5")
    with StandIn([painter, item("Q5", "human")]) as wiki:
        yield wiki


def test_cues_do_not_merge_and_later_text_does_not_shift(run):
    output, _ = run(
        "a.srt", "\ufeff" + srt("We met Odile", "Varnac at\nthe harbour.", "It rained.")
    )
    assert output == "\ufeff" + srt(
        "We met the French painter\nand engraver Odile", "Varnac at\nthe harbour.", "It rained."
    )


def test_a_cue_without_time_passes_its_gloss_to_a_later_mention(run):
    content = (
        "1\n00:00:00,000 --> 00:00:00,700\nWe met Varnac.\n\n2\n00:00:01,000 --> 00:00:06,000\n"
    )
    output, summary = run("a.srt", content + "We loved Varnac.\n")
    assert output == content + "We loved the French painter\nand engraver Varnac.\n"
    assert summary.skipped == {SkipReason.OVER_BUDGET: 1}


@pytest.mark.parametrize("reply", ["Sure! Here it is: a painter.", "<think>A painter?</think>"])
def test_a_preamble_or_reasoning_never_lands_in_the_text(run, reply):
    content = srt("We met Odile Varnac.", "We left Quorvath.")
    output, summary = run("a.srt", content, ScriptedModel(reply=lambda _: reply))
    assert output == content
    assert not summary.complete


def test_links_survive_and_offsets_hold_after_chinese_and_emoji(run):
    content = "👩‍🎨 𠮷野家! We met [*Varnac*](https://example.org/Varnac).\n"
    output, _ = run("a.md", content)
    assert output == content.replace("[*", "the French painter and engraver [*")


@pytest.mark.parametrize("replace", [False, True])
def test_the_currency_never_changes_under_its_number(run, replace):
    output, _ = run("a.md", "It cost 7500$.", audience="en-GB", replace=replace)
    assert output.startswith("It cost 7500$")


def test_a_misspelt_title_is_not_linked_to_its_neighbour(run):
    output, summary = run("a.md", "We read La Vigne.", ScriptedModel({"La Vigne": "newspaper"}))
    assert (output, summary.skipped) == ("We read La Vigne.", {SkipReason.NOT_FOUND: 1})


@pytest.mark.parametrize("status", ["403", "429"])
def test_a_refusal_is_neither_read_as_data_nor_answered_from_memory(run, wiki, status):
    for service in ("wikidata", "wikipedia", "sparql"):
        wiki.fail(service, status)
    settings = wiki.settings | {"wikimedia_patience": 0}
    output, summary = run("a.md", "We met Odile Varnac.", entities=[], **settings)
    assert (output, summary.skipped) == ("We met Odile Varnac.", {SkipReason.LOOKUP_FAILED: 1})


def test_a_label_that_exists_only_under_mul_is_found(run, wiki):
    output, _ = run("a.md", "We met Odile Varnac.", entities=[], **wiki.settings)
    assert output == "We met the French painter Odile Varnac."


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_footnote_is_not_added_again_by_a_second_run(run, name):
    once, _ = run(name, "We met Odile Varnac. She spoke.\n", length="long")
    assert "She painted harbours" in once
    assert run(name, once, length="long")[0] == once


def test_a_note_mark_is_no_part_of_the_name_before_it(run):
    content = '<p>We reached Brenac{}<a epub:type="noteref" href="#n"><sup>1</sup></a> late.</p>'
    output, _ = run("a.html", content.format(""))
    assert output == content.format(" (capital of Haute-Vourze, France)")
