import polib
import pytest
from lxml import etree

from explicitate.core.errors import InputError
from explicitate.core.taxonomy import Placement
from tests.formats.scripted import File, add

PAPER = {"La Vigie": add(after=" (R&D paper)")}
NOTE = (
    '"La Vigie" became "La Vigie (R&amp;D paper)". '
    "wikidata: a fact (https://www.wikidata.org/wiki/Q9)"
)
HEADER = r"""msgid ""
msgstr ""
"Language: de_AT\n"
"Content-Type: text/plain; charset=UTF-8\n"

"""


def xliff(units, target="en-GB"):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f"<file source-language='fr' target-language='{target}'><body>{units}</body></file></xliff>"
    )


def unit(target, attributes="", state=""):
    return (
        f'<trans-unit id="1"{attributes}><source>Lisez.</source>'
        f"<target{state}>{target}</target></trans-unit>"
    )


def xliff2(units):
    return (
        '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="fr" '
        f'trgLang="en"><x:file id="f">{units}</x:file></x:xliff>'
    )


def tmx(*units, srclang="fr-FR"):
    tuv = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(f"<tu>{''.join(tuv(*item) for item in unit.items())}</tu>" for unit in units)
    return (
        '<!DOCTYPE tmx SYSTEM "tmx14.dtd">'
        f'<tmx version="1.4"><header srclang="{srclang}"/><body>{body}</body></tmx>'
    )


@pytest.mark.parametrize(
    "target",
    [
        "Read <g id='1'>La Vigie</g>| now.",
        "<g id='1'>Read La Vigie|</g> now.",
        "<g id='1' ctype='link'>Read La Vigie</g>| now.",
        "<bpt id='1'>&lt;i></bpt>La&#32;Vigie<ept id='1'>&lt;/i></ept>| <ph id='2'>%s</ph>",
        "😀 <bx id='1'/>La <!-- x -->Vigie<ex id='1'/>|<x id='2'/>",
        "<mrk mtype='seg' mid='1'>La Vigie|</mrk>",
    ],
)
def test_xliff_keeps_inline_tags_and_notes_the_evidence(tmp_path, target):
    content = xliff(unit(target, state=" state='translated'"))
    note = f'</target><note from="explicitate">{NOTE}</note>'
    expected = content.replace("|", " (R&amp;D paper)").replace("</target>", note)
    assert File(tmp_path / "a.xlf", content.replace("|", "")).edited(PAPER) == expected


@pytest.mark.parametrize(
    ("target", "added"),
    [
        ("&lt;a href='/x'&gt;La Vigie&lt;/a&gt;|.", " (R&amp;amp;D paper)"),
        ("<![CDATA[<p>Read <em>La Vigie</em>|.</p>]]>", " (R&amp;D paper)"),
        ("<![CDATA[Read La Vigie|]]>", " (R&D paper)"),
    ],
)
def test_html_within_a_target_is_markup_too(tmp_path, target, added):
    output = File(tmp_path / "a.xlf", xliff(unit(target.replace("|", "")))).edited(PAPER)
    assert f"<target>{target.replace('|', added)}</target>" in output


@pytest.mark.parametrize(
    "units",
    [
        unit("La Vigie", ' translate="no"'),
        unit("La Vigie", ' approved="yes"'),
        unit("La Vigie", state=' state="signed-off"'),
        f'<group translate="no">{unit("La Vigie")}</group>',
        unit('<mrk mtype="protected">La Vigie</mrk>'),
    ],
)
def test_locked_text_is_protected_from_any_system(tmp_path, units):
    file = File(tmp_path / "a.xlf", xliff(units))
    assert file.protected == ["La Vigie"]
    assert file.edited(PAPER) == xliff(units)


def test_an_empty_target_is_not_translated(tmp_path, caplog):
    units = unit("") + "<trans-unit id='2'><source>Oui.</source></trans-unit>"
    units += unit("Lisez.", state=' state="new"')
    assert File(tmp_path / "a.xlf", xliff(units)).segments == []
    assert "no translation: 3" in caplog.text


def test_a_unit_has_its_source_and_its_width_and_no_footnotes(tmp_path):
    content = xliff(unit("Read.", ' maxwidth="30" size-unit="char"'))
    (segment,) = File(tmp_path / "a.xlf", content).segments
    assert (segment.source, str(segment.source_locale), segment.budget) == ("Lisez.", "fr", 25)
    assert Placement.FOOTNOTE not in segment.placements


@pytest.mark.parametrize(
    ("in_file", "given", "audience"),
    [
        ("en-GB", None, "en-GB"),
        ("en", None, "en-US"),
        ("en-GB", "en-AU", "en-AU"),
        ("de", "en-AU", "de"),
        ("", None, "en-US"),
        ("x-none", "it", "it"),
    ],
)
def test_the_file_names_the_language_and_the_user_may_name_the_region(
    tmp_path, in_file, given, audience
):
    (segment,) = File(tmp_path / "a.xlf", xliff(unit("Hi"), in_file), audience=given).segments
    assert str(segment.audience.locale) == audience


@pytest.mark.parametrize("older", ["", "<x:note>Old.</x:note>"])
def test_xliff_2_gathers_a_units_notes_before_its_segments(tmp_path, older):
    def content(notes, added=""):
        segment = "<x:segment state='{}'><x:source>.</x:source><x:target>{}</x:target></x:segment>"
        return xliff2(
            f"<x:unit id='1'>{notes and f'<x:notes>{notes}</x:notes>'}<x:originalData/>"
            + segment.format("translated", f"<x:pc id='1'>La Vigie</x:pc>{added}<x:ph id='2'/>") * 2
            + segment.format("final", "La Vigie")
            + "</x:unit>"
        )

    output = File(tmp_path / "a.xliff", content(older)).edited(PAPER)
    notes = f'<x:note category="explicitate">{NOTE}</x:note>' * 2
    assert output == content(older + notes, " (R&amp;D paper)")
    etree.fromstring(output)


def test_tmx_edits_only_the_readers_language_and_each_unit_stands_alone(tmp_path):
    content = tmx({"FR-FR": "La Vigie", "EN-GB": "<hi>La Vigie</hi>", "de": "La Vigie"})
    file = File(tmp_path / "a.tmx", content)
    (segment,) = file.segments
    assert (str(segment.audience.locale), segment.source, segment.doc) == (
        "en-GB",
        "La Vigie",
        None,
    )
    assert file.edited(PAPER) == content.replace(
        "<seg><hi>La Vigie</hi>",
        f"<note>explicitate: {NOTE}</note><seg><hi>La Vigie</hi> (R&amp;D paper)",
    )


def test_a_memory_runs_from_its_source_language_unless_told_otherwise(tmp_path):
    content = tmx({"en": "Yes", "fr": "Oui"}, srclang="en")
    assert File(tmp_path / "a.tmx", content).texts == ["Oui"]
    assert File(tmp_path / "a.tmx", content, source_locale="fr").texts == ["Yes"]
    with pytest.raises(InputError, match="it has en, fr: say which is the source"):
        File(tmp_path / "a.tmx", content, audience="de")


def test_every_plural_form_is_explained_and_keeps_its_placeholders(tmp_path):
    content = HEADER + (
        '#: a.c:1\n#, fuzzy, c-format\nmsgctxt "x"\nmsgid "One La Vigie"\n'
        'msgid_plural "%d La Vigie"\nmsgstr[0] "Eine \\"La Vigie\\""\n'
        'msgstr[1] ""\n"%d <b>La "\n"Vigie</b>\\n"\n\n'
        '#~ msgid "Old"\n#~ msgstr "La Vigie"\n\nmsgid "La Vigie"\nmsgstr ""\n'
    )
    file = File(tmp_path / "a.po", content)
    assert [(s.source, s.translation, s.doc, str(s.audience.locale)) for s in file.segments] == [
        ("One La Vigie", 'Eine "La Vigie"', None, "de-AT"),
        ("%d La Vigie", "%d La Vigie\n", None, "de-AT"),
    ]
    output = file.edited({"La Vigie": add(after=' (100% "rot")')})
    entry = polib.pofile(output)[0]
    assert entry.msgstr_plural == {
        0: 'Eine "La Vigie (100%% "rot")"',
        1: '%d <b>La Vigie</b> (100%% "rot")\n',
    }
    assert entry.flags == ["fuzzy", "c-format"]
    assert entry.tcomment.count('explicitate: "La Vigie" became') == 1
    assert output.replace(r" (100%% \"rot\")", "").replace(f"# {entry.tcomment}\n", "") == content


def test_placeholders_are_protected(tmp_path):
    codes = ["%1$s", "%(Name)s", "{Name}", "{{ Name }}", "{n, plural, one {Ada} other {# Adas}}"]
    content = f'msgid "a"\nmsgstr "5% of {" and ".join(codes)}, $5 or $6"'
    assert File(tmp_path / "a.po", content).protected == codes


def test_a_catalogue_becomes_utf8_only_if_its_charset_lacks_a_letter(tmp_path):
    content = HEADER.replace("UTF-8", "ISO-8859-2") + 'msgid "a"\nmsgstr "Łódź"\n'
    file = File(tmp_path / "a.po", content.encode("iso-8859-2"))
    assert '"Łódź (Włókno)"'.encode("iso-8859-2") in file.saved({"Łódź": add(after=" (Włókno)")})
    file.saved({"Łódź": add(after=" (Лодзь)")})
    assert polib.pofile(str(file.output))[0].msgstr == "Łódź (Лодзь)"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlf", "<xliff>\n<file></xliff>", "not well-formed XML: mismatched tag: line 2"),
        ("a.xlf", "<tmx/>", "its root element is <tmx>"),
        ("a.xlf", xliff(unit("Hi"), "x-none"), "'x-none' is unknown: name one with --audience"),
        ("a.tmx", "<xliff/>", "not TMX"),
        ("a.po", 'msgid "a"\nmsgstr "b\n', "line 2 is not valid PO"),
        ("a.po", 'msgid "a"\n\nmsgid "b"\nmsgstr ""', "line 3 is not valid PO"),
        ("a.po", '\nmsgid "a"\n', "line 2 has no msgstr"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        File(tmp_path / name, content)
