"""Saving a rule in a file as people really keep it."""

import pytest

from explicitate import InputError
from explicitate.core.locale import Locale
from explicitate.core.settings import Settings
from explicitate.knowledge.glossary import Glossary, Rule, check_cells

NEVER = Rule("Łódź, Poland", explain=False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("term,gloss\nBrenac,a spa\n", "utf-8"),
        ("My terms\r\n\r\nGloss;TERM;Note\r\na spa;Brenac;vérifié", "cp1252"),
        ("term\tgloss\n\nBrenac\ta spa\n\t\n", "utf-16"),
        ('term,gloss,note\nBrenac,a spa,"two\nlines"\n', "utf-8-sig"),
    ],
)
def test_other_rows_are_kept(tmp_path, text, encoding):
    path = tmp_path / "terms.csv"
    path.write_bytes(text.encode(encoding))
    settings, before = Settings.load(glossary=path), list(Glossary.read(path))
    glossary = Glossary.open(settings)
    assert glossary.amend(settings, NEVER) is None
    assert list(glossary) == list(Glossary.read(path)) == [*before, NEVER]
    assert glossary.amend(settings, NEVER, remove=True) == NEVER
    assert list(Glossary.read(path)) == before


def test_the_named_glossary_beats_the_one_at_home(tmp_path):
    at_home = Settings.load()
    for term in ("Brenac", "Vourze"):
        Glossary().amend(at_home, Rule(term, explain=False))
    (tmp_path / "terms.csv").write_text("term,gloss\nBrenac,a spa\n")
    glossary = Glossary.open(Settings.load(glossary=tmp_path / "terms.csv"))
    assert [glossary.rule(t, Locale("en")).explain for t in ("Brenac", "Vourze")] == [True, False]


def test_a_formula_is_refused():
    with pytest.raises(InputError, match="formula"):
        check_cells(Rule("Brenac", explain=True, gloss="=1+1"))
