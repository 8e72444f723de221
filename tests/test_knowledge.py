import sqlite3
from contextlib import closing

import pytest

from explicitate import ExplicitateError, InputError, Locale, Settings
from explicitate.knowledge.entity import Entity
from explicitate.knowledge.glossary import Glossary
from explicitate.knowledge.pack import read_pack, write_pack
from explicitate.knowledge.store import Store
from tests.world import ENTITIES, explicitator, write_rows


def test_names_match_without_case_accents_or_hyphens(tmp_path):
    store = Store(tmp_path / "store")
    store.put([Entity(id="a", labels={"pl": "Łódź-Fabryczna"}, aliases={"en": ["U.K."]})])
    assert [store.ids(name) for name in ("lodz fabryczna", "UK", "Lodz")] == [["a"], ["a"], []]


def test_an_update_merges_languages_and_drops_old_names(tmp_path):
    store = Store(tmp_path / "store")
    store.put([Entity(id="a", labels={"en": "Old", "fr": "Vieux"}, sitelinks=3)])
    store.put([Entity(id="a", labels={"en": "New"})])
    assert store.find("Vieux") == store.find("New") != store.find("Old") == []
    assert store.get(["a"])["a"].sitelinks == 3


def test_a_bad_pack_imports_nothing(tmp_path):
    store = Store(tmp_path / "store")
    with pytest.raises(InputError, match="line 2: id"):
        store.put(read_pack(write_rows(tmp_path / "pack.jsonl", [{"id": "a"}, {"labels": {}}])))
    assert len(store) == 0


@pytest.mark.parametrize("name", ["pack.jsonl", "pack.jsonl.gz"])
def test_a_pack_round_trips(tmp_path, name):
    entities = [Entity(**fields) for fields in ENTITIES]
    write_pack(entities, tmp_path / name)
    assert [e.model_dump(exclude_unset=True) for e in read_pack(tmp_path / name)] == [
        e.model_dump(exclude_unset=True) for e in entities
    ]


def test_formats_from_the_future_are_refused(tmp_path):
    with pytest.raises(InputError, match="newer"):
        list(read_pack(write_rows(tmp_path / "pack.jsonl", [{"id": "a", "format": 99}])))
    sqlite3.connect(tmp_path / "store").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(ExplicitateError, match="newer"):
        Store(tmp_path / "store")


def test_a_pack_serves_only_the_run_that_names_it(home):
    assert explicitator(home).text("Varnac left.").edits
    assert not explicitator(home, entities=[]).text("Varnac left.").edits


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Vell,sometimes,", "line 2: 'Vell' needs a gloss, or the rule always or never"),
        ("Vell,never,a river", "both a gloss and the rule never"),
        ("Vell,never,\nvell,always,", "line 3: 'vell' already has a different rule"),
        (",never,", "the term is empty"),
    ],
)
def test_an_ambiguous_glossary_names_the_line(tmp_path, rows, message):
    (tmp_path / "g.csv").write_text(f"term,rule,gloss\n{rows}\n")
    with pytest.raises(InputError, match=message):
        Glossary.read(tmp_path / "g.csv")


def test_a_rule_for_an_acronym_is_not_for_the_word(tmp_path):
    (tmp_path / "g.tsv").write_text("term\tgloss\nWHO\thealth agency\n")
    glossary = Glossary.read(tmp_path / "g.tsv")
    assert (glossary.rule("WHO", Locale("en")).gloss, glossary.rule("who", Locale("en"))) == (
        "health agency",
        None,
    )


def test_settings_come_from_arguments_then_variables_then_the_file(home, monkeypatch):
    (home / "config.toml").write_text('audience = "de"\nlength = "mid"\nprofile = "pupils"\n')
    monkeypatch.setenv("EXPLICITATE_AUDIENCE", "en_uk")
    monkeypatch.setenv("EXPLICITATE_LENGTH", "long")
    settings = Settings.load(length="short")
    assert (settings.length, settings.audience, settings.profile) == ("short", "en-GB", "pupils")


@pytest.mark.parametrize(
    ("config", "message"), [("audience = ", "config.toml"), ("onlin = true", "onlin")]
)
def test_a_faulty_settings_file_is_named(home, config, message):
    (home / "config.toml").write_text(config)
    with pytest.raises(InputError, match=message):
        Settings.load()


def test_a_store_of_version_1_gains_the_index_of_parts(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as old:
        old.executescript("""
            CREATE TABLE entities (id TEXT PRIMARY KEY, data TEXT NOT NULL);
            CREATE TABLE names (key TEXT, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
            CREATE TABLE answers (question TEXT PRIMARY KEY, answer TEXT, time REAL);
            INSERT INTO entities VALUES ('Q1', '{"id":"Q1","labels":{"en":"Odile Varnac"}}');
            INSERT INTO names VALUES ('odile varnac', 'Q1');
            PRAGMA user_version = 1;
        """)
    for _ in range(2):
        with closing(Store(tmp_path / "old.sqlite")) as store:
            assert store.ids("Odile Varnac") == store.ids_with_part("Varnac", 5) == ["Q1"]


def test_parts_follow_a_changed_label_and_put_the_best_known_first():
    store = Store()
    store.put([Entity(id="Q1", labels={"en": "Odile Varnac"}, sitelinks=3)])
    store.put([Entity(id="Q2", labels={"en": "Varnac Palace"}, sitelinks=40)])
    assert store.ids_with_part("Varnac", 5) == ["Q2", "Q1"]
    store.put([Entity(id="Q2", labels={"en": "Summer Palace"})])
    assert store.ids_with_part("Varnac", 5) == ["Q1"]
    assert store.ids_with_stems(["odil", "varna"], 3, 5) == ["Q1"]


def test_a_tsv_glossary_need_not_name_its_audience_column(tmp_path):
    (tmp_path / "g.tsv").write_text("term\tgloss\nBrenac\ta spa\nBrenac\tKurort\tde\n")
    glossary = Glossary.read(tmp_path / "g.tsv")
    assert [glossary.rule("Brenac", Locale(c)).gloss for c in ("en", "de")] == ["a spa", "Kurort"]
