import io
import json
from base64 import b64encode
from copy import deepcopy

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate.core.errors import ModelError
from explicitate.server import documents
from tests.server.conftest import events
from tests.world import ScriptedModel, explicitator

RIVER = "They crossed the Vourze at dawn."
PAINTER = "🙂 We met Odile Varnac there."
FILES = {
    "a.txt": f"{RIVER}\r\n\r\nÉté. {RIVER}\r\n".encode("cp1252"),
    "a.md": f"# Title\n\n*{PAINTER}* `Vourze`\n\n{RIVER}\n".encode(),
    "A.SRT": f"1\n00:00:01,000 --> 00:00:09,000\n<i>{RIVER}</i>\n".encode("utf-16"),
    "a.csv": f"id;Translation\n1;{RIVER}\n2;{PAINTER}\n".encode("utf-8-sig"),
    "a.jsonl": f"not a row\n{json.dumps({'translation': RIVER})}\n".encode(),
}


def text(translation="", source=""):
    return {"kind": "text", "translation": translation, "source": source}


def file(name, data):
    return {"kind": "file", "name": name, "content": b64encode(data).decode()}


def review(client, document, **options):
    opened, *done = events(
        client.post("/v1/review", json={"document": document, "options": options})
    )
    for event in done:
        opened["passages"][event["index"]]["result"] = event["result"]
    return opened["passages"]


def export(client, document, passages):
    results = [passage.get("result") for passage in passages]
    return client.post("/v1/export", json={"document": document, "results": results})


def revise(client, passage, action, **details):
    mark = (passage["result"]["edits"] + passage["result"]["skipped"])[0]
    change = {"action": action, "start": mark["start"], "end": mark["end"], **details}
    return client.post("/v1/revise", json={"passage": passage, "change": change})


def test_an_untouched_review_gives_the_file_that_run_writes(client, home, tmp_path):
    with explicitator(home) as own:
        for name, data in FILES.items():
            (tmp_path / name).write_bytes(data)
            own.run_file(tmp_path / name, output := tmp_path / f"out.{name}")
            document = file(name, data)
            exported = export(client, document, review(client, document)).content
            assert data != exported == output.read_bytes(), name


def test_a_word_file_comes_back_with_the_reviewers_wording(client):
    original, buffer = docx.Document(), io.BytesIO()
    original.add_paragraph(PAINTER)
    original.save(buffer)
    document = file("a.docx", buffer.getvalue())
    (passage,) = review(client, document)
    passage["result"] = revise(client, passage, "reword", wording="my <aunt>").json()
    written = docx.Document(io.BytesIO(export(client, document, [passage]).content))
    assert "my <aunt>" in "".join(written.element.xpath("//w:ins//w:t/text()"))


def test_a_long_document_explains_a_name_once_and_follows_the_options(client):
    passages = review(client, text(f"{PAINTER}\n" * 20), length="long", audience="en-gb")
    assert [len(passage["result"]["edits"]) for passage in passages] == [1] + [0] * 19
    assert (passages[0]["audience"], passages[0]["result"]["edits"][0]["after"]) == ("en-GB", "[1]")


def test_footnotes_are_numbered_through_the_document(client):
    document = text(f"{PAINTER}\n\nHe read La Vigie at home.")
    passages = review(client, document)
    for passage in passages:
        passage["result"] = revise(client, passage, "move", placement="footnote").json()
    body, second, notes = export(client, document, passages).text.split("\n\n")
    assert ("Varnac[1]" in body, "Vigie[2]" in second) == (True, True)
    assert [note[:3] for note in notes.splitlines()] == ["[1]", "[2]"]


def test_a_revision_keeps_to_the_files_limits(client):
    (passage,) = review(client, file("a.srt", FILES["A.SRT"]))
    assert "footnote" in revise(client, passage, "move", placement="footnote").json()["detail"]
    assert revise(client, passage, "reword", wording="long " * 40).status_code == 400


def test_a_source_alone_is_translated_by_paragraph(serve):
    def reply(request):
        return model.answer(request) if request.schema else RIVER

    model = ScriptedModel(reply=reply)
    client, document = (
        serve(model),
        text(source="Ils ont franchi la Vourze.\n\nIls l'ont refranchie."),
    )
    exported = export(client, document, review(client, document)).text
    assert exported == f"They crossed the Vourze river at dawn.\n\n{RIVER}"


@pytest.mark.parametrize(
    ("translation", "source", "pairs"),
    [
        ("A.\nB.", "a.\nb.", [("A.\n", "a.\n"), ("B.", "b.")]),
        ("A\nwrapped.\n\nB", "a\r\n\r\nb", [("A\nwrapped.\n\n", "a\r\n\r\n"), ("B", "b")]),
        ("A.\nB.\n\nC", "a b\n\nc", [("A.\nB.\n\n", "a b\n\n"), ("C", "c")]),
        ("A\n\nB", "a b", [("A\n\nB", "a b")]),
    ],
)
def test_pasted_sides_are_paired_only_where_they_agree(translation, source, pairs):
    assert documents._paired(translation, source) == pairs


@given(st.text("a. \r\n🙂").filter(str.strip), st.text("a. \n"))
def test_pasted_paragraphs_add_up_to_the_text(translation, source):
    assert "".join(piece for piece, _ in documents._paired(translation, source)) == translation


@pytest.mark.parametrize(
    ("document", "status", "cause"),
    [
        (text(" \n"), 400, "nothing to review"),
        (file("a.pdf", b"%PDF"), 400, "a.pdf is of no known format"),
        (file("mine.docx", b"not a zip"), 400, "mine.docx is damaged"),
        (file("mine.jsonl", b"{"), 400, "mine.jsonl: line 1"),
        (file("a.txt", b"") | {"content": "é"}, 400, "Base64"),
        (text("A.\n" * (documents.MAX_PASSAGES + 1)), 413, "20,000 passages"),
        (file("a.txt", b"A\n\n" * (documents.MAX_PASSAGES + 1)), 413, "20,000 passages"),
    ],
)
def test_a_bad_document_is_refused_by_its_own_name(client, document, status, cause):
    response = client.post("/v1/review", json={"document": document})
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_files_name_is_never_a_path(client, tmp_path):
    (passage,) = review(client, file(str(tmp_path / "a.txt"), RIVER.encode()))
    assert (passage["translation"], list(tmp_path.iterdir())) == (RIVER, [])


def test_results_must_belong_to_the_document(client):
    (passage,) = review(client, text(RIVER))
    assert export(client, text(RIVER), [{}]).text == RIVER
    assert export(client, text(PAINTER), [passage]).status_code == 400
    assert export(client, text(RIVER), [passage] * 2).status_code == 400
    passage["result"]["edits"] *= 2
    assert export(client, text(RIVER), [passage]).status_code == 400


def test_any_edit_of_any_words_is_written_or_refused(client):
    opened = [(d, review(client, d)) for d in (file(*named) for named in FILES.items())]
    offsets, words = st.integers(-1, 35), st.none() | st.text("a<\n\0🙂", max_size=3)

    @settings(max_examples=60)
    @given(st.sampled_from(opened), offsets, offsets, words, words)
    def check(reviewed, start, end, after, note):
        document, passages = deepcopy(reviewed)
        result = passages[-1]["result"]
        text = result["translation"][start:end] + (after or "")
        result["edits"] = [{"start": start, "end": end, "text": text, "after": after, "note": note}]
        assert export(client, document, passages).status_code in {200, 400}

    check()


def test_a_failing_model_ends_the_stream_with_its_cause(serve):
    def fail(request):
        raise ModelError("the model is away")

    response = serve(ScriptedModel(reply=fail)).post("/v1/review", json={"document": text(RIVER)})
    assert events(response)[1:] == [{"event": "error", "detail": "the model is away"}]
