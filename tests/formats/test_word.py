import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from lxml import etree

from explicitate.core.errors import InputError
from explicitate.formats.documents.word import package
from tests.formats.scripted import File, add, footnote, put


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def word_file(tmp_path, *paragraphs):
    document = docx.Document()
    for content in paragraphs:
        document.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    document.save(tmp_path / "a.docx")
    return File(tmp_path / "a.docx")


def find(file, path, part="document"):
    with zipfile.ZipFile(file.output) as archive:
        return etree.fromstring(archive.read(f"word/{part}.xml")).xpath(path, namespaces=nsmap)


def accepted(file):
    return "".join(find(file, "//w:t/text()"))


def rejected(file):
    kept = "//w:t[not(ancestor::w:ins[@w:author='explicitate'])]/text() | //w:delText/text()"
    return "".join(find(file, kept))


def test_an_edit_is_a_tracked_insertion_with_its_source_in_a_comment(tmp_path):
    italic = run("La Vi", "<w:i/>") + "<w:proofErr/>" + run("gie", "<w:i/>")
    file = word_file(tmp_path, run("Varnac read ", "<w:b/>") + italic + run(" at 9.", "<w:b/>"))
    file.saved(
        {"Varnac": add("The painter "), "La Vigie": add(after=" (R&D)"), "9": add("", " am")}
    )
    assert accepted(file) == "The painter Varnac read La Vigie (R&D) at 9 am."
    assert rejected(file) == "Varnac read La Vigie at 9."
    assert "".join(find(file, "//w:r[w:rPr/w:i]/w:t/text()")) == "La Vigie"
    assert len(find(file, "//w:p/w:ins/w:r/w:rPr/w:b")) == 3
    comments = list(docx.Document(file.output).comments)
    assert comments[1].text == (
        '"La Vigie" became "La Vigie (R&D)".\nwikidata: a fact (https://www.wikidata.org/wiki/Q9)'
    )
    for mark in ("commentRangeStart", "commentRangeEnd", "commentReference"):
        assert find(file, f"//w:{mark}/@w:id") == [str(c.comment_id) for c in comments]


def test_a_replacement_is_a_deletion_and_an_insertion(tmp_path):
    file = word_file(
        tmp_path, run("Up 15,000 ") + run("feet.") + "<w:r><w:tab/><w:t>Go</w:t></w:r>"
    )
    file.saved({"15,000 feet": put("4,600 m")})
    assert (accepted(file), rejected(file)) == ("Up 4,600 m.Go", "Up 15,000 feet.Go")
    assert File(file.output).texts == ["Up 4,600 m.\tGo"]


def test_a_replaced_link_stays_a_link(tmp_path):
    file = word_file(tmp_path, f'<w:hyperlink w:anchor="u">{run("UMRF")}</w:hyperlink>{run("s")}')
    file.saved({"UMRF": put("union"), "s": add(after="!")})
    assert (accepted(file), find(file, "//w:hyperlink//w:t/text()")) == ("unions!", ["union"])


def test_insertions_stand_outside_links_and_other_authors_changes(tmp_path):
    file = word_file(
        tmp_path,
        f'<w:hyperlink w:anchor="v">{run("Varnac", "<w:u/>")}</w:hyperlink>'
        '<w:del w:id="1" w:author="Ada"><w:r><w:delText>Brenac</w:delText></w:r></w:del>'
        f'<w:ins w:id="2" w:author="Ada">{run(" left Brenac today.")}</w:ins>',
    )
    file.saved({"Varnac": add("Mme ", ", 70,"), "Brenac": add(after=", a city,")})
    assert accepted(file) == "Mme Varnac, 70, left Brenac, a city, today."
    assert "".join(find(file, "//w:ins[@w:author='Ada']//text()")) == " left Brenac today."
    assert find(file, "//w:hyperlink//text()") == ["Varnac"]
    assert not find(file, "//w:ins//w:ins | //w:ins//w:u")
    ids = find(file, "//w:ins/@w:id | //w:del/@w:id")
    assert len(ids) == len(set(ids))


def test_footnotes_are_real_and_join_those_that_exist(tmp_path):
    first = word_file(tmp_path, run("Varnac left Brenac."))
    second = File(tmp_path / "b.docx", first.saved({"Brenac": footnote("A city.")}))
    assert second.texts == ["Varnac left Brenac[*]."]
    second.saved({"Varnac": footnote("A painter.")})
    notes = [
        find(second, f"string(//w:footnote[@w:id={id}]//w:ins)", "footnotes")
        for id in find(second, "//w:ins//w:footnoteReference/@w:id")
    ]
    assert notes == find(second, "//w:t/text()", "footnotes") == [" A painter.", " A city."]
    assert find(second, "//w:footnoteReference/@w:id") == ["1", "2"]
    assert [c.comment_id > 1000 for c in docx.Document(second.output).comments] == [True, True]


def test_headings_fields_and_hidden_text_are_left_alone(tmp_path):
    file = word_file(
        tmp_path,
        '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("Varnac"),
        run("See ") + field("begin") + field("separate") + run("Varnac"),
        run("Brenac") + field("end") + run(" too") + run("Varnac", "<w:vanish/>"),
    )
    assert (file.texts, file.protected) == (["See Varnac", "Brenac too"], ["Varnac", "Brenac"])
    assert file.saved({"Varnac": add("Mme ")}) == file.path.read_bytes()


def test_tables_are_read_in_order(tmp_path):
    document = docx.Document()
    document.add_table(1, 2).cell(0, 1).text = "Varnac"
    document.add_paragraph("Brenac")
    document.save(tmp_path / "a.docx")
    assert File(tmp_path / "a.docx").texts == ["Varnac", "Brenac"]


def with_body(tmp_path, change):
    word_file(tmp_path, run("Varnac"))
    with (
        zipfile.ZipFile(tmp_path / "a.docx") as old,
        zipfile.ZipFile(tmp_path / "b.docx", "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, change(data) if name == "word/document.xml" else data)
    return tmp_path / "b.docx"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml[:-20], "is damaged"),
        (lambda xml: xml.replace(b"?>", b'?><!DOCTYPE d [<!ENTITY e "e">]>', 1), "has a DTD"),
        (lambda xml: xml.replace(b"Varnac", b"<w:r>" * 300 + b"</w:r>" * 300), "depth"),
        (lambda xml: xml + b" " * 2_000_000, "unpacks to over 2 MB of XML"),
    ],
)
def test_bad_packages_are_refused(tmp_path, monkeypatch, change, message):
    monkeypatch.setattr(package, "MAX_XML_BYTES", 2_000_000)
    with pytest.raises(InputError, match=message):
        File(with_body(tmp_path, change))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is no Word document"),
        (b"\xd0\xcf\x11\xe0", "has a password or the old format"),
        (b"PK\x05\x06" + bytes(18), "is no ordinary Word document"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        File(tmp_path / "a.docx", content)


def test_raised_and_lowered_figures_stay_apart_from_their_neighbours(tmp_path):
    up, down = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
    runs = [run("10"), run("6", up), run(" km, CO"), run("2", down), run(", 9 m"), run("2", up)]
    file = word_file(tmp_path, "".join(runs))
    assert file.texts == ["10⁶ km, CO₂, 9 m²"]
    file.saved({"9 m²": add(after=" (97)")})
    assert accepted(file) == "106 km, CO2, 9 m2 (97)"
    assert "".join(find(file, "//w:r[w:rPr/w:vertAlign]/w:t/text()")) == "622"


def test_text_that_google_docs_has_wrapped_is_prose(tmp_path):
    def control(tag):
        content = f"<w:sdtContent>{run(f'{tag} by Varnac')}</w:sdtContent>"
        return f'<w:sdt><w:sdtPr><w:tag w:val="{tag}"/></w:sdtPr>{content}</w:sdt>'

    file = word_file(tmp_path, control("goog_rdk_0"), control("citation"))
    assert file.protected == ["citation by Varnac"]
    for _ in range(2):  # A second write starts from the file again.
        file.saved({"Varnac": add("the painter ")})
        assert accepted(file) == "goog_rdk_0 by the painter Varnaccitation by Varnac"


def test_comments_of_an_undeclared_type_are_refused_before_the_run(tmp_path):
    document = docx.Document()
    part = Part(PackURI("/word/comments.xml"), "application/xml", b"<comments/>")
    document.part.relate_to(part, RELATIONSHIP_TYPE.COMMENTS)
    document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match="broken part"):
        File(tmp_path / "a.docx")


def test_no_comment_shares_its_number_with_an_added_footnote(tmp_path):
    document = docx.Document()
    for text in ("Ada.", "Varnac."):
        document.add_comment(document.add_paragraph(text).runs, f"On {text}")
    document.save(tmp_path / "a.docx")
    file = File(tmp_path / "a.docx")
    file.saved({"Varnac": footnote("A painter.")})
    texts = {str(c.comment_id): c.text for c in docx.Document(file.output).comments}
    assert not texts.keys() & set(find(file, "//w:footnoteReference/@w:id"))
    own = [texts[id] for id in find(file, "//w:p/w:r/w:commentReference/@w:id")]
    assert own == ["On Ada.", "On Varnac."]
