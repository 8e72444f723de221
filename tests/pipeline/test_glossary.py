"""A glossary's terms are found in any script, and its wordings are placed in any format."""

import pytest

from tests.formats.test_subtitles import srt
from tests.world import SHARED, explicitator, reasons

CASES = SHARED / "cases" / "files"


@pytest.fixture
def agent(home):
    def build(rules, **settings):
        glossary = home / "terms.tsv"
        lines = "".join(f"{term}\t{gloss}\n" for term, gloss in rules.items())
        glossary.write_text(f"term\tgloss\n{lines}", encoding="utf-8")
        return explicitator(home, glossary=glossary, **settings)

    return build


@pytest.mark.parametrize(
    ("audience", "text", "term", "gloss", "added"),
    [
        ("zh", "他们昨天到了布雷纳克{}，住了一晚。", "布雷纳克", "法国城市", "（法国城市）"),
        ("ja", "彼はブレナック{}に住んでいる。", "ブレナック", "フランスの町", "（フランスの町）"),
        ("th", "เขาอาศัยอยู่ที่เบรนัก{}มานาน", "เบรนัก", "เมืองในฝรั่งเศส", " (เมืองในฝรั่งเศส)"),
    ],
)
def test_a_term_needs_no_spaces_around_it(agent, audience, text, term, gloss, added):
    agent = agent({term: gloss}, audience=audience)
    result = agent.text(text.format(""))
    assert result.text == text.format(added)
    assert agent.text(result.text).edits == []


def test_the_longest_term_wins_and_none_is_found_within_a_word_or_a_name(agent):
    agent = agent({"bac": "exam", "bac pro": "vocational exam", "Vell": "a river"})
    result = agent.text("Ada Vell came back for the bac pro.")
    assert result.text == "Ada Vell came back for the bac pro (vocational exam)."
    assert "Vell" not in reasons(result)


def test_a_wording_is_placed_in_a_subtitle_once(agent, tmp_path):
    source, once, twice = (tmp_path / f"{name}.srt" for name in ("source", "once", "twice"))
    source.write_text(srt("We walked to Tarvon.", "Tarvon was shut."))
    agent = agent({"Tarvon": "a spa town"})
    agent.run_file(source, once)
    agent.run_file(once, twice)
    assert once.read_text() == srt("We walked to Tarvon, a spa town.", "Tarvon was shut.")
    assert twice.read_text() == once.read_text()


@pytest.mark.skipif(not CASES.exists(), reason="needs the files in ../shared")
@pytest.mark.parametrize(
    ("name", "audience", "edits"), [("glossary.srt", "en", 1), ("chinese.txt", "zh", 2)]
)
def test_users_files_get_their_glossarys_wordings(home, tmp_path, name, audience, edits):
    glossary, output = CASES / "glossary.tsv", tmp_path / name
    explicitator(home, glossary=glossary, audience=audience).run_file(CASES / name, output)
    wordings = [line.split("\t")[1] for line in glossary.read_text().splitlines()[1:]]
    assert sum(map(output.read_text().count, wordings)) == edits
