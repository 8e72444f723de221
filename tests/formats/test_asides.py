"""What a reader does not take for part of the sentence."""

import pytest

from tests.formats.scripted import File, add
from tests.formats.test_bilingual import unit, xliff
from tests.formats.test_subtitles import ass, srt
from tests.formats.test_word import accepted, field, run, word_file

MILES = {"12 km": add(after=" (7.5 miles)")}
RAISED = '<w:vertAlign w:val="superscript"/>'


def wrapped(name, text):
    return {"a.po": f'msgid "a"\nmsgstr "{text}"', "a.xlf": xliff(unit(f"<![CDATA[{text}]]>"))}.get(
        name, text
    )


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.po", "a.xlf"])
@pytest.mark.parametrize(
    "marked",
    [
        "12 km|<a href='#n'><sup>3</sup></a>",
        "12 km|<sup><a href='#n'>2</a></sup>",
        "12 km|<sup><a href='#n'>2</a></sup><sup><a href='#m'>3</a></sup>",
        "12 km|<sup><a href='#n'>2</a>,<a href='#m'>3</a></sup>",
        "12 km|<sup>[3]</sup>",
        "12 km|<a href='#n'>3</a>",
        "12 km|<a epub:type='noteref' href='#n'>note</a>",
        "12 km|<sup class='footnote-ref'>3</sup>",
        "<span role='doc-pagebreak'>4</span>12 km|",
        "12 <span class='pagenum'>45</span> km|",
        "<del>3</del>12 km|",
        "<s>15 miles</s> 12 km|",
        "<span style='display: none'>3</span>12 km|",
    ],
)
def test_marks_page_numbers_and_deletions_are_not_read(tmp_path, name, marked):
    text = f"It is {marked} away."
    file = File(tmp_path / name, wrapped(name, text.replace("|", "")))
    assert file.texts == ["It is 12 km away."]
    assert text.replace("|", " (7.5 miles)") in file.edited(MILES)


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("to Brenac<sup>2</sup> and on.<sup>14</sup>", "to Brenac and on."),
        (
            "5 miles<sup>1</sup>, 5 miles<sup>2</sup>, 5 Meter<sup>3</sup>",
            "5 miles, 5 miles², 5 Meter³",
        ),
        ("5 <a href='/area'>km<sup>2</sup></a>", "5 km²"),
        ("<a href='/a'>5</a>-<a href='/b'>10</a> km", "5-10 km"),
        ("10<span class='c7'>6</span> km", "10⁶ km"),
    ],
)
def test_powers_are_told_from_marks(tmp_path, marked, text):
    assert File(tmp_path / "a.html", marked).texts == [text]


def test_markdowns_own_syntax(tmp_path):
    file = File(tmp_path / "a.md", "It is ~~3~~12 km[³](#n) or ~~4~~ 5 km<sup>[2](#m)</sup>.")
    assert file.texts == ["It is 12 km or 5 km."]


@pytest.mark.parametrize(
    "target",
    [
        "<mrk mtype='x-sdl-deleted'>3</mrk><mrk mtype='x-sdl-added'>12</mrk> km",
        "<mrk xmlns:mq='MQXliff' mtype='x-mq-tc' mq:tctype='del'>3</mrk>12 km",
    ],
)
def test_tracked_deletions_in_xliff(tmp_path, target):
    assert File(tmp_path / "a.xlf", xliff(unit(target))).texts == ["12 km"]


@pytest.mark.parametrize(
    "content",
    [
        run("3", "<w:strike/>") + run("12 km"),
        run("12 km") + run("3", f'<w:rStyle w:val="Footnote Reference"/>{RAISED}'),
        run("12 km") + f'<w:hyperlink w:anchor="n">{run("3", RAISED)}</w:hyperlink>',
        run("12 km") + field("begin") + field("separate") + run("3", RAISED) + field("end"),
        run("12 km") + run("[3]", RAISED),
    ],
)
def test_word(tmp_path, content):
    file = word_file(
        tmp_path, run("Brenac") + run("2", RAISED) + run(" is ") + content + run(" off.")
    )
    assert file.texts == ["Brenac is 12 km off."]
    file.saved(MILES)
    assert "12 km (7.5 miles)" in accepted(file)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<html translate=NO><body><p>12 km</p>"),
        ("a.html", "<body class='a notranslate'><div><p><b>12 km</b>"),
        ("a.md", "<div translate='no'>\n\n12 km\n\n</div>"),
        ("a.md", 'Go <span translate="no"><b>12 km</b></span>.'),
        ("a.po", wrapped("a.po", '<span translate=\\"no\\">12 km</span>')),
        ("a.xlf", wrapped("a.xlf", "<p class=notranslate><i>12 km</i></p>")),
    ],
)
def test_translate_no_holds_on_any_ancestor(tmp_path, name, content):
    file = File(tmp_path / name, content)
    assert (file.protected, file.edited(MILES)) == (["12 km"], content)


def test_translate_no_ends_with_its_element(tmp_path):
    content = "<div translate=no>\n\nA\n\n</div>\n\n<i translate=no>B\n\n12 km"
    assert File(tmp_path / "a.md", content).protected == ["A", "B"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", srt("In room 12\n200 m from here.")),
        ("a.srt", srt("In room 12", "200 m from here.")),
        ("a.ass", ass(r"In room 12\N200 m from here.")),
        ("a.md", "In room 12\n200 m from here."),
        ("a.html", "In room 12\n200 m from here."),
    ],
)
def test_figures_are_not_joined_across_lines(tmp_path, name, content):
    file = File(tmp_path / name, content)
    assert file.texts == ["In room 12 200 m from here."]
    assert file.edited({"12 200 m": add(after=" (7.6 miles)")}) == content
