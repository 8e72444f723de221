"""What holds for every text format: encodings, line ends and limits."""

import pytest

from explicitate.core.errors import InputError
from explicitate.formats.documents import original
from tests.formats.scripted import File, add
from tests.formats.test_bilingual import tmx, unit, xliff
from tests.formats.test_subtitles import ass, srt

TEXT = "Émile’s café met Varnac."
FILES = {
    "a.srt": srt(TEXT),
    "a.vtt": f"WEBVTT\n\n00:01.000 --> 00:09.000\n{TEXT}",
    "a.ass": ass(TEXT),
    "a.xlf": xliff(f"\n{unit(TEXT)}\n"),
    "a.tmx": tmx({"fr": "Oui\n", "en": TEXT}),
    "a.po": f'# A\nmsgid "Oui"\nmsgstr ""\n"{TEXT}"\n',
    "a.md": f"# A\n\n{TEXT}\n",
    "a.html": f"<h1>A</h1>\n<p>{TEXT}</p>",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("encoding", "bom", "newline"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n"),
        ("cp1252", "", "\r"),
    ],
)
def test_a_file_comes_back_as_it_was_saved(tmp_path, name, encoding, bom, newline):
    content = bom + FILES[name].replace("\n", newline)
    file = File(tmp_path / name, content.encode(encoding))
    assert file.texts == [TEXT]
    assert file.saved() == content.encode(encoding)
    output = file.saved({"Varnac": add("Mère\n")}).decode(encoding)
    assert output.startswith(bom)
    assert "met Mère Varnac." in output
    assert not {"\r", "\n"} & set(output.replace(newline, ""))


@pytest.mark.parametrize("name", FILES)
def test_offsets_hold_after_chinese_and_emoji(tmp_path, name):
    file = File(tmp_path / name, FILES[name].replace(TEXT, "👩‍🎨 𠮷野家在维尔纳克。"))
    assert "👩‍🎨 𠮷野家在画家维尔纳克。" in file.edited({"维尔纳克": add("画家")})


@pytest.mark.parametrize("name", FILES)
def test_a_letter_that_the_code_page_lacks_is_not_lost(tmp_path, name):
    File(tmp_path / name, FILES[name].encode("cp1252")).saved({"Varnac": add("Łódź’s ")})
    assert File((tmp_path / name).with_stem("out")).texts == ["Émile’s café met Łódź’s Varnac."]


@pytest.mark.parametrize("saved_as", ["shift_jis", "utf-8"])
def test_a_declared_encoding_is_believed_unless_the_file_is_utf8(tmp_path, saved_as):
    content = '<?xml version="1.0" encoding="Shift_JIS"?>' + xliff(unit("東京"))
    file = File(tmp_path / "a.xlf", content.encode(saved_as))
    assert ">首都東京<".encode(saved_as) in file.saved({"東京": add("首都")})


def test_an_ascii_page_stays_ascii(tmp_path):
    assert File(tmp_path / "a.html", "Varnac").saved({"Varnac": add("è")}) == b"&#232;Varnac"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlf", '<!DOCTYPE x [<!ENTITY a "b">]><xliff>&a;</xliff>', "not expanded"),
        ("a.tmx", '<!DOCTYPE x [<!ENTITY a SYSTEM "a.tmx">]><tmx>&a;</tmx>', "not expanded"),
        ("a.xlf", xliff(unit("<g>" * 300 + "</g>" * 300)), "nested over 256 deep"),
        ("a.html", "<div>" * 300, "nested over 256 deep"),
        ("a.md", "a" * 1_000_001, "1,000,000 characters at most"),
        ("a.srt", "a" * 2_000_001, "over 2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(original, "MAX_BYTES", 2_000_000)
    with pytest.raises(InputError, match=message):
        File(tmp_path / name, content)


def test_nesting_up_to_the_limit_is_read(tmp_path):
    content = xliff(unit("<g>" * 250 + "Varnac" + "</g>" * 250))
    assert File(tmp_path / "a.xlf", content).texts == ["Varnac"]
