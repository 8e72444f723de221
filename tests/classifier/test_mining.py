import sys
from contextlib import closing
from itertools import islice, repeat
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explicitate.classifier import nulls
from explicitate.classifier.choices import Filter, Step
from explicitate.classifier.compounds import split_compounds
from explicitate.classifier.eflomal import EflomalAligner
from explicitate.classifier.han import is_distant
from explicitate.classifier.mining import Miner
from explicitate.classifier.pragextra import Tagger
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.eval import mining, wikiexpl
from explicitate.knowledge.base import KnowledgeBase
from explicitate.languages.words import split_words
from explicitate.tools.distance import Distance, Standing
from tests.classifier import corpus
from tests.classifier.corpus import BITEXT, EXPLAINED, LITERAL, read_rows
from tests.world import ENTITIES, SpellingAligner, write_rows

FRENCH, ENGLISH = Locale("fr"), Locale("en", "US")


@pytest.fixture
def knowledge(tmp_path):
    pack = write_rows(tmp_path / "pack.jsonl", ENTITIES)
    with closing(KnowledgeBase(Settings(knowledge=[pack]))) as knowledge:
        yield knowledge


@pytest.fixture
def miner(knowledge, pipeline):
    return Miner(list(Filter), SpellingAligner(), knowledge, Tagger(pipeline))


@pytest.fixture
def bitext(tmp_path, tiny):
    for name, lines in zip(("news.fr", "news.en"), zip(*BITEXT, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    return "news.fr", "news.en"


@pytest.mark.parametrize(
    ("texts", "steps"),
    [
        (EXPLAINED, "unaligned entity pragextra adjacent han"),
        (LITERAL, ""),
        (corpus.NO_NAME, "unaligned"),
        (corpus.FAR, "unaligned entity pragextra"),
        (corpus.NO_NOUN, "unaligned entity adjacent han"),
        (corpus.AT_HOME, "unaligned entity pragextra adjacent"),
    ],
)
def test_each_step_keeps_what_its_paper_keeps(miner, texts, steps):
    (findings,) = miner.mine([Pair(*texts, FRENCH, ENGLISH)])
    assert [step for step, hits in findings.items() if hits] == steps.split()


@pytest.mark.parametrize(("between", "is_near"), [("at dawn", True), ("at dawn again", False)])
def test_a_word_is_near_with_under_three_tokens_between(miner, between, is_near):
    texts = f"They saw Vourze {between}.", f"They saw Vourze {between} swimming."
    (findings,) = miner.mine([Pair(*texts, FRENCH, ENGLISH)])
    assert bool(findings[Step.ADJACENT]) is is_near


def test_a_country_is_never_distant(knowledge):
    pair = Pair("Il visita Espagne.", "He toured sunny Spain.", FRENCH, ENGLISH)
    aligner = SimpleNamespace(align=lambda pairs: [{(0, 0), (1, 1), (2, 3)}])
    (findings,) = Miner([Filter.HAN], aligner, knowledge, Tagger()).mine([pair])
    assert (len(findings[Step.ADJACENT]), findings[Step.HAN]) == (1, [])


def test_a_candidate_names_its_words_and_its_entity(miner):
    pair = Pair(*EXPLAINED, FRENCH, ENGLISH)
    last = miner.candidates(pair, next(miner.mine([pair])))[-1]
    assert (last.start, last.end, last.text) == (24, 29, "river")
    assert (last.filter, last.name.removesuffix(" river"), last.entity) == ("han", "Vourze", "Q902")


def test_mining_reads_no_further_than_it_must(miner):
    endless = repeat(Pair(*EXPLAINED, FRENCH, ENGLISH))
    assert len(list(islice(miner.mine(endless), 3))) == 3


def test_mining_leaves_no_words_behind_in_spacy(knowledge, pipeline):
    tagger = Tagger(pipeline)
    miner = Miner(list(Filter), SpellingAligner(), knowledge, tagger)
    list(miner.mine([Pair("Le Vourze zq.", "The Vourze river zqxjk.", FRENCH, ENGLISH)]))
    for nlp in (tagger.pipeline("en"), nulls.language("en").nlp):
        assert "zqxjk" not in nlp.vocab.strings


@pytest.mark.parametrize(
    ("audience", "source", "expected"),
    [
        (Standing(1.0, hops=1), Standing(3.0, hops=4), False),
        (Standing(5.0, hops=4), Standing(3.0, hops=1), True),
        (Standing(2.0), Standing(3.0), True),
        (Standing(3.0), Standing(2.0), False),
        (Standing(0.0), Standing(0.0), True),
    ],
)
def test_hops_decide_distance_and_frequency_stands_in(audience, source, expected):
    assert is_distant(Distance(audience, source)) is expected


@pytest.mark.parametrize(
    "parts",
    ["Mississippi fluss", "Arbeits markt politik", "Michigan see", "Freitag", "Gesellschaften"],
)
def test_german_compounds_are_split(parts):
    words = split_compounds(split_words(parts.replace(" ", ""), "de"))
    assert [word.text for word in words] == parts.split()


@given(
    st.lists(st.sampled_from(["Donau", "dampf", "schiff", "s", "-", " ", "İ", "ß"])).map("".join)
)
def test_the_parts_of_compounds_keep_their_offsets(text):
    parts = list(split_compounds(split_words(text, "de")))
    assert all(text[start:end] == part != "" for part, start, end in parts)


def test_the_added_part_of_a_compound_is_unaligned_and_a_shared_name_stays_whole():
    pair = Pair("Goldberg, Michigan", "Goldberg, Michigansee", ENGLISH, Locale("de"))
    (item,) = nulls.align([pair], [SpellingAligner()])
    assert [span.of(pair.translation) for span in item.runs(item.nulls)] == ["see"]


def test_a_second_aligner_can_clear_a_word():
    second = SimpleNamespace(align=lambda pairs: [{(3, 4)} for _ in pairs])
    (item,) = nulls.align([Pair(*EXPLAINED, FRENCH, ENGLISH)], [SpellingAligner(), second])
    assert item.nulls == []


def test_eflomal_learns_a_lexicon():
    pytest.importorskip("eflomal")
    words = [[f"w{(n * step) % 23}" for step in (1, 2, 5, 7)] for n in range(1, 23)] * 10
    pairs = [(source, [f"t {word}" for word in source]) for source in words] + [([], ["x"])]
    *links, empty = EflomalAligner().align(pairs)
    assert sum(found == {(n, n) for n in range(4)} for found in links) > 0.9 * len(links)
    assert empty == set()


def test_a_missing_eflomal_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "eflomal", None)
    with pytest.raises(InputError, match=r"pip install \"\.\[eflomal\]\""):
        EflomalAligner()


def test_recall_counts_pairs_and_marked_words(knowledge, pipeline, monkeypatch):
    monkeypatch.setattr("explicitate.classifier.pragextra.installed_pipeline", lambda _: pipeline)
    examples = [
        wikiexpl.Example("a", Pair(*EXPLAINED, FRENCH, ENGLISH), True, ((17, 29),)),
        wikiexpl.Example("b", Pair(*corpus.FAR, FRENCH, ENGLISH), True, ((0, 6),)),
        wikiexpl.Example("c", Pair(*LITERAL, FRENCH, ENGLISH), False),
    ]
    records = mining.sift(examples, SpellingAligner(), knowledge)
    either = [(r.kept, r.on_target) for r in records if r.step == mining.EITHER]
    assert either == [(True, True), (True, False), (False, None)]


def test_mine_reads_two_files_and_their_languages(invoke, bitext, pipeline, tmp_path):
    options = "--filter", "pragextra", "--spacy-pipeline", pipeline
    status, _, err = invoke("mine", *bitext, "-o", "out.jsonl", *options)
    rows = read_rows(tmp_path / "out.jsonl")
    assert (status, [row["line"] for row in rows]) == (0, [1, 4, 6])
    assert rows[0] == {
        "line": 1,
        "source": EXPLAINED[0],
        "translation": EXPLAINED[1],
        "from": "fr",
        "audience": "en",
        "filters": ["pragextra"],
        "candidates": [{"start": 24, "end": 29, "text": "river", "filter": "pragextra"}],
    }
    assert "5   83.3%  An unaligned word" in err
    assert "candidates in 3 of 6 pairs" in err


def test_mine_passes_a_tables_fields_through_and_reports_bad_rows(invoke, tiny, tmp_path):
    lines = ["ID;FR;EN;From", "7;{};{};fr".format(*EXPLAINED), ";;;", "8;a;b;klingon"]
    (tmp_path / "in.csv").write_text("\n".join([*lines, "9;{};{};fr".format(*LITERAL)]))
    options = "--source-column", "fr", "--translation-column", "en", "--filter", "han", "--all"
    status, _, err = invoke("mine", "in.csv", "-o", "out.jsonl", *options)
    rows = read_rows(tmp_path / "out.jsonl")
    assert [(row["id"], row["filters"]) for row in rows] == [("7", ["han"]), ("9", [])]
    assert status == 3
    assert "line 4: unknown language" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("news.fr short.en -o out.jsonl", "short.en has 1 line"),
        ("news.fr news.en -o out.jsonl", "python -m spacy download en_core_web_md"),
        ("news.fr news.en -o out.jsonl --audience th", "--filter han"),
        ("news.fr news.en -o out.jsonl --spacy-pipeline none", "no spaCy pipeline none"),
        ("news.fr news.en -o out.csv", "must end in .jsonl"),
        ("rows.jsonl -o out.jsonl", "give --from"),
        ("rows.jsonl -o out.jsonl --from en", "give --audience"),
        ("rows.jsonl -o rows.jsonl --from fr", "is an input"),
        ("lone.jsonl -o out.jsonl --from fr", 'no row with both a "source"'),
        ("news.fr news.en news.en -o out.jsonl", "give one file"),
    ],
)
def test_mine_says_what_to_do(invoke, bitext, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setattr("spacy.util.get_installed_models", list)
    (tmp_path / "short.en").write_text("One line.\n")
    write_rows(tmp_path / "rows.jsonl", corpus.ROWS[:1])
    write_rows(tmp_path / "lone.jsonl", [{"translation": "Alone."}])
    status, _, err = invoke("mine", *arguments.split())
    assert (status, list(tmp_path.glob("*out.*"))) == (2, [])
    assert message in err
