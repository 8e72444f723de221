"""Files that are not Unicode."""

from functools import cache

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate.core.encodings import CODE_PAGES, WESTERN
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.settings import Settings
from explicitate.knowledge.glossary import Glossary
from tests.formats.scripted import File, add
from tests.formats.test_subtitles import srt

LANGUAGES = {
    **{"cs": "cp1250", "pl": "cp1250", "ru": "cp1251", "fr": "cp1252", "is": "cp1252"},
    **{"el": "cp1253", "tr": "cp1254", "he": "cp1255", "ar": "cp1256", "lt": "cp1257"},
    **{"vi": "cp1258", "th": "cp874", "ja": "cp932", "ko": "cp949"},
    **{"zh-CN": "gb18030", "zh-TW": "cp950"},
}
# wordfreq has no list for these.
WORDS = {"th": "เรา ข้าม แม่น้ำ ตอน เช้า และ เดิน ไป เมือง", "zh-TW": "我們 渡過 這條 河 然後 來到 城裡"}
POLISH = "Pojechał do Białegostoku."


@cache
def words(tag):
    common = WORDS.get(tag, "").split() or wordfreq.top_n_list(tag[:2], 600, "small")
    page = LANGUAGES[tag]
    return [
        w
        for w in common
        if w.isalpha() or tag in WORDS
        if w.encode(page, "ignore").decode(page) == w
    ]


def test_every_code_page_is_tested():
    assert set(LANGUAGES.values()) == {WESTERN, *CODE_PAGES}


@pytest.mark.parametrize("tag", LANGUAGES)
@settings(max_examples=15)
@given(data=st.data())
def test_text_round_trips_through_its_languages_code_page(tmp_path, tag, data):
    chosen = data.draw(st.lists(st.sampled_from(words(tag)), min_size=6, max_size=30, unique=True))
    text, page = " ".join(chosen) + " Varnac.", LANGUAGES[tag]
    plain = File(tmp_path / "a.txt", text.encode(page), audience=tag)
    gloss = f" ({chosen[0]})"
    assert plain.texts == [text]
    assert plain.saved({"Varnac": add(after=gloss)}).decode(page) == f"{text[:-1]}{gloss}."
    table = File(tmp_path / "a.csv", f"translation\n{text}\n".encode(page), audience=tag)
    assert table.saved().decode("utf-8-sig").splitlines()[1].startswith(f"{text},{text},")


@pytest.mark.parametrize("text", ["It’s 20°C — “£5” for 3 m².", "Ørsted à Paris"])
def test_signs_do_not_make_western_text_unreadable(tmp_path, text):
    assert File(tmp_path / "a.txt", text.encode("cp1252")).texts == [text]


def test_a_choice_is_announced_and_a_doubt_is_refused(tmp_path, caplog):
    caplog.set_level("INFO", "explicitate")
    File(tmp_path / "a.srt", srt(POLISH).encode("cp1250"), audience="pl", source_locale="fr")
    assert "as cp1250. If it was saved otherwise, pass --encoding" in caplog.text
    content = "He moved to Białystok.".encode("cp1250")
    with pytest.raises(InputError, match="may be in cp1250 or cp1252: say which with --encoding"):
        File(tmp_path / "a.txt", content, source_locale="pl")
    file = File(tmp_path / "a.txt", source_locale="pl", encoding="Windows-1250")
    assert file.texts == ["He moved to Białystok."]


@pytest.mark.parametrize("saved_as", ["iso-8859-2", "utf-8", "utf-16"])
def test_the_option_beats_a_declaration_but_not_unicode(tmp_path, saved_as):
    content = "<meta charset=windows-1252><p>Śląsk".encode(saved_as)
    assert File(tmp_path / "a.html", content, encoding="latin2").texts == ["Śląsk"]


@pytest.mark.parametrize("name", ["klingon", "base64", "undefined"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="unknown encoding"):
        Settings.load(encoding=name)


def test_rows_are_read_in_the_language_that_they_hold(tmp_path):
    named = File(tmp_path / "a.csv", f"translation,audience\n{POLISH},pl\n".encode("cp1250"))
    content = f"source\n{POLISH}\n".encode("cp1250")
    untranslated = File(tmp_path / "b.csv", content, source_locale="pl", audience="lt")
    assert named.texts == [untranslated.segments[0].source] == [POLISH]


def test_a_glossary_is_read_in_the_readers_language(tmp_path):
    (path := tmp_path / "terms.csv").write_bytes(
        "term,gloss\nBrenac,lázeňské město".encode("cp1250")
    )
    glossary = Glossary.open(Settings.load(glossary=path, audience="cs"))
    assert glossary.rule("Brenac", Locale("cs")).gloss == "lázeňské město"
