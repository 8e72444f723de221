import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from tests.formats.scripted import File, add, footnote, put

AROUND = {"La Vigie": add("the ", " (a paper)")}


def check(path, marked):
    """`«` and `»` show where words before and after the name belong."""
    content = marked.replace("«", "").replace("»", "")
    expected = marked.replace("«", "the ").replace("»", " (a paper)")
    assert File(path, content).edited(AROUND) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Read «***La Vigie***» now.",
        "*Read «La Vigie»*",
        'Read «[*La Vigie*](<La Vigie> "La Vigie")» now.',
        "[Read «La Vigie][1]» now.\n\n[1]: /La_Vigie 'La Vigie'",
        "![La Vigie](a.png) `La Vigie` <code>La Vigie</code> «La Vigie»",
        '<a title="La Vigie">a</a> &amp; \\* «<i>La Vigie</i>»  \nnow',
        "> 1. Read «La\n>    Vigie»\n> 2. La",
        "| La Vigie | b |\n|---|---|\n| a \\| b | `\\|` «La Vigie» |\n",
        "---\ntitle: La Vigie\n---\n# La Vigie\n\nLa Vigie\n===\n\n- [ ] «La Vigie»",
        "+++\ntitle = 'La Vigie'\n+++\n```\nLa Vigie\n```\n\n    La Vigie\n\n«La Vigie»",
        "<div>\nLa Vigie\n</div>\n\n[^1]: La Vigie\n\n$$\nLa Vigie\n$$\n\n{{ La Vigie }}",
        "[La Vigie] is a label.\n\n[La Vigie]: /x",
    ],
)
def test_markdown_changes_only_in_its_prose(tmp_path, marked):
    check(tmp_path / "a.md", marked)


@pytest.mark.parametrize(
    "marked",
    [
        "<P class=a>Read «<a href='/La Vigie'><em>La&#32;Vigie</em></a>» now",
        "<p><em>Read «La\r\n   Vigie»</em><p title='La Vigie'>😀 «La <!-- x -->Vigie»",
        "<title>La Vigie</title><script>'<p>La Vigie'</script><h1>La Vigie</h1>«La Vigie» &c",
        "<p translate=no>La Vigie<p>«La Vigie»<pre>La Vigie</pre><code>La Vigie</code>",
        "<body><table><tr><th>La Vigie<td>«La Vigie»<td>La<td>Vigie</table>",
        "<svg><path/><text>La Vigie</text></svg><nav><p>La Vigie</nav><li>«La Vigie»<br/>",
    ],
)
def test_html_changes_only_in_its_prose(tmp_path, marked):
    check(tmp_path / "a.html", marked)


def test_added_text_is_never_markup(tmp_path):
    added = " *a* [b](c) <d> &amp; `e` | $f$\\"
    script = {"Varnac": add(after=added)}
    rendered = MarkdownIt().render(File(tmp_path / "a.md", "Varnac.").edited(script))
    for page in (rendered, File(tmp_path / "a.html", "<p>Varnac.</p>").edited(script)):
        assert html.fromstring(page).text == f"Varnac{added}."


def test_a_replacement_keeps_the_markup_within_it(tmp_path):
    file = File(tmp_path / "a.md", "> Up 15,000\n> *feet* to [the UMRF](/u).")
    output = file.edited({"15,000 feet": put("4,600 m"), "UMRF": put("doctors' union")})
    assert output == "> Up 4,600\n> *m* to [the doctors' union](/u)."


def test_markdown_footnotes_take_free_labels_and_stand_outside_links(tmp_path):
    file = File(tmp_path / "a.md", "Ada[^1] and [Varnac's work](/v).\r\n\r\n[^1]: A poet.")
    output = file.edited({"Varnac": footnote("Varnac: a *painter*.")})
    assert output == (
        "Ada[^1] and [Varnac's work](/v)[^2].\r\n\r\n[^1]: A poet.\r\n\r\n"
        "[^2]: Varnac: a \\*painter\\*.\r\n"
    )
    assert MarkdownIt().use(footnote_plugin).render(output).count("footnote-item") == 2


def test_html_footnotes_link_both_ways_and_go_on_counting(tmp_path):
    first = File(tmp_path / "a.html", "<body><p><a href=v>Varnac</a> of Brenac.</p></body>")
    second = File(tmp_path / "b.html", first.edited({"Varnac": footnote("A <painter>.")}))
    assert second.texts == ["Varnac[*] of Brenac."]
    page = html.document_fromstring(second.edited({"Brenac": footnote("A city.")}))
    markers = page.xpath("//p/sup/a")
    notes = [page.get_element_by_id(marker.get("href")[1:]) for marker in markers]
    assert [marker.text for marker in markers] == ["1", "2"]
    assert [note.text for note in notes] == ["A <painter>. ", "A city. "]
    assert [note[0].get("href")[1:] for note in notes] == [marker.get("id") for marker in markers]


MARKDOWN = "* ** _ ` `` [ ] ](u) ![ \\ &amp; & | |-| > - 1. # ~~ ~ [^1] [^1]: <b> </b> é 😀 a"
HTML = "<p> </p> <b> </b> <a href='>'> </a> <br> <!-- --> < > & &amp; &# <script> </ <? é 😀 a"


def soup(parts):
    spaces = [" ", "  ", "\n", "\n\n", "\r\n", "\r", "\t", "\xa0", "\u2028", "\f"]
    return st.lists(st.sampled_from([*parts.split(), *spaces, *[" Varnac "] * 4]), max_size=25)


@given(st.tuples(st.just("a.md"), soup(MARKDOWN)) | st.tuples(st.just("a.html"), soup(HTML)))
def test_an_insertion_lands_on_its_word_in_any_markup(tmp_path, sample):
    name, content = sample[0], "\ufeff" + "".join(sample[1])
    file = File(tmp_path / name, content)
    output = file.edited({"rn": add(after="XX")})
    assert output.replace("VarnXXac", "Varnac") == content
    reread = File(tmp_path / name, output)
    assert [text.replace("XX", "") for text in reread.texts] == file.texts


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_raised_and_lowered_figures_stay_apart_from_their_neighbours(tmp_path, name):
    content = "10<sup>6</sup> km, 10<SUP>&minus;<i>3</i></SUP> m, CO<sub>2</sub>, 1<sup>st</sup> 5"
    file = File(tmp_path / name, content + ", 9 m<sup>2</sup>.")
    assert file.texts == ["10⁶ km, 10⁻³ m, CO₂, 1st 5, 9 m²."]
    assert file.edited({"9 m²": add(after=" (97)")}) == content + ", 9 m<sup>2</sup> (97)."


def test_a_style_raises_figures_too(tmp_path):
    file = File(tmp_path / "a.html", '10<span style="vertical-align: super">6</span> km, 5 km')
    assert file.texts == ["10⁶ km, 5 km"]
