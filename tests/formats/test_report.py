from lxml import html

from explicitate.core.result import Evidence, Result, Skip
from explicitate.core.segment import Segment
from explicitate.formats.report import write_report
from tests.formats.scripted import add, footnote, put, result


def page(tmp_path, *results):
    write_report(((Segment(r.translation), r) for r in results), "<a>.srt", tmp_path / "r.html")
    return html.parse(tmp_path / "r.html").getroot()


def test_it_shows_each_edit_with_its_source_and_counts_the_rest(tmp_path):
    script = {"Varnac": add("Mme "), "feet": put("m"), "Brenac": footnote("A city.")}
    skips = [Skip(start=0, end=3, reason="over-budget"), Skip(start=7, end=12, reason="familiar")]
    root = page(
        tmp_path,
        Result.of("Nothing here."),
        result(Segment("Varnac’s feet left Brenac."), script),
        Result.of("Ada of Paris", skipped=skips),
        Result(translation="", text="", error="line 4: not JSON"),
    )
    assert root.xpath("//article/@id") == ["p2", "p3", "p4"]
    assert (
        root.xpath("string(//*[@id='p2']//p[@class='text'])")
        == "Mme Varnac’s feetm left Brenac[1]."
    )
    assert root.xpath("//ins/text()") == ["Mme ", "m", "[1]", "[1] A city."]
    assert root.xpath("//li//a/@href") == ["https://www.wikidata.org/wiki/Q9"] * 3
    assert root.xpath("//p/u/text()") == ["Ada"]
    assert "line 4: not JSON" in root.xpath("string(//*[@id='p4'])")
    assert "3 edits in 4 passages" in root.xpath("string(//header)")
    assert "CC BY-SA" not in root.text_content()


def test_it_shows_confidence_and_what_lacks_a_source_most_needed_first(tmp_path):
    def left(name, reason, need):
        return Result.of(name, skipped=[Skip(start=0, end=len(name), reason=reason, need=need)])

    edit = add("Mme ")(0, "Varnac").model_copy(update={"confidence": 0.87})
    root = page(
        tmp_path,
        Result.of("Varnac", [edit]),
        left("Ada", "not-found", 0.5),
        left("<Vell>", "unsure", 0.7),
        left("Ada", "not-found", 0.9),
        left("Brenac", "lookup-failed", 0.95),
        left("Javel", "fiction", 0.1),
    )
    assert "87% sure" in root.xpath("string(//*[@id='p1'])")
    names = [item.text_content() for item in root.xpath("//*[@id='unsourced']/li")]
    assert names == ["Ada not-found need 90%", "<Vell> unsure need 70%"]
    assert not root.xpath("//*[@id='p6']")


def test_text_stays_text_and_wikipedia_gets_its_credit(tmp_path):
    markup = '"><script>x</script><img src=x>'
    evidence = [Evidence(source="wikipedia", url="javascript:x", text=markup)]
    edit = add(after=markup)(0, markup).model_copy(update={"evidence": evidence, "reason": markup})
    root = page(tmp_path, Result.of(markup, [edit]))
    assert not root.xpath("//script | //*[@src] | //li//a | //h1/a")
    assert root.xpath("//q/text()") == [markup]
    assert "CC BY-SA 4.0" in root.xpath("string(//footer)")
