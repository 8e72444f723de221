import csv
import json

import pytest

from explicitate import InputError, ModelError
from tests.world import TERSE, ScriptedModel, explicitator

BEFORE, AFTER = "Zoë met Varnac at the café.", "Zoë met the French painter Varnac at the café."


@pytest.fixture
def run(home, tmp_path):
    def run(name, content, encoding="utf-8-sig", **settings):
        source, target = tmp_path / name, tmp_path / f"out.{name}"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        explicitator(home, **{"entities": TERSE} | settings).run_file(source, target)
        return target.read_bytes().decode(encoding)

    return run


def test_jsonl_rows_keep_their_fields(run):
    row = {
        "id": 7,
        "Translation": BEFORE,
        "text": "mine",
        "extra": {"a": ["\ud83d"]},
        "source": None,
    }
    output = json.loads(run("a.jsonl", "\n" + json.dumps(row) + "\r\n\n"))
    assert (output["id"], output["extra"], output["input_text"]) == (7, row["extra"], "mine")
    assert (output["translation"], output["text"], len(output["edits"])) == (BEFORE, AFTER, 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", json.dumps({"translation": BEFORE})), ("a.tsv", f"translation\n{BEFORE}\n")],
)
def test_an_output_can_be_run_again(run, name, content):
    output = run(name, content)
    assert run(name, output) == output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", "\t;,")
def test_tables_as_spreadsheets_save_them(run, encoding, delimiter):
    lines = ["My title", "", f" ID{delimiter}Translation ", f"1{delimiter}{BEFORE}", delimiter, "2"]
    output = run("a.tsv", "\r\n".join(lines).encode(encoding))
    title, _, header, first, empty, short = csv.reader(output.splitlines(), delimiter=delimiter)
    assert (title, header[:3]) == (["My title"], [" ID", "Translation ", "text"])
    assert (first[:3], any(empty), short[:3]) == (["1", BEFORE, AFTER], False, ["2", "", ""])


@pytest.mark.parametrize("texts", [['"Go," she said.'], ['"Go."'], ['"It opens', 'and ends."']])
def test_quotation_marks_in_unquoted_tsv_are_text(run, texts):
    output = run("a.tsv", "id\ttranslation\n" + "".join(f"1\t{text}\n" for text in texts))
    assert [line.split("\t")[1:3] for line in output.splitlines()[1:]] == [[t, t] for t in texts]


def test_a_quoted_tsv_stays_quoted(run):
    output = run("a.tsv", 'id\ttranslation\n1\t"""Go,"" she\nsaid."\n')
    assert output.split("\n", 1)[1] == '1\t"""Go,"" she\nsaid."\t"""Go,"" she\nsaid."\t[]\t[]\t\n'


@pytest.mark.parametrize("text", ["Ã© ± ½ ¶ § ¤", "→ ★ ✓ 😀", "Ł", "é", "Žďár – İstanbul"])
def test_utf8_is_never_taken_for_a_code_page(run, text):
    assert run("a.txt", text) == text


@pytest.mark.parametrize("text", ["Jaurès left.", "Señor Núñez à Paris", "Ørsted and Ågot"])
def test_windows_1252_keeps_its_letters(run, text):
    assert run("a.txt", text.encode("cp1252"), "cp1252") == text


def test_a_models_translation_cannot_become_a_formula(run):
    output = run("a.csv", "source\nBonjour\n", model=ScriptedModel(reply=lambda _: "=1+1"))
    assert output.splitlines()[1].startswith("Bonjour,'=1+1,'=1+1,")


def test_plain_text_is_one_document_and_keeps_its_layout(run):
    text = f"  Title\r\n\r\n{BEFORE}\r\n\r\n\r\nVarnac left.\u2028Done"
    assert run("a.txt", text) == text.replace(BEFORE, AFTER)


def test_footnotes_end_a_plain_text(run):
    assert run("a.txt", "We met Varnac.\n\nWe saw the Vourze.\n", placement="footnote") == (
        "We met Varnac[1].\n\nWe saw the Vourze[2].\n\n"
        "[1] Varnac: French painter.\n[2] Vourze: river in eastern France.\n"
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '\n{"translation": ', "line 2: not JSON"),
        ("a.jsonl", '[\n{"translation": "a"},\n{"translation": "b"}\n]', "is one JSON array"),
        ("a.jsonl", "[1]", "line 1: a row must be a JSON object"),
        ("a.jsonl", '{"text": "a"}', 'line 1: the row has neither "translation" nor "source"'),
        ("a.jsonl", '{"translation": 3}', '"translation" must be a string'),
        ("a.jsonl", '{"translation": "a", "from": "xx"}', "line 1: unknown language 'xx'"),
        ("a.jsonl", '{"translation": "\\ud800"}', "not valid Unicode"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.tsv", "a\tb\n1\t2\n", "no header with a column named translation or source"),
        ("a.tsv", "id\ttranslation\n1\ta\tb\n", "line 2: 3 cells under 2 columns"),
        ("a.tsv", "translation\tTranslation\n", "two columns are named translation"),
        ("a.txt", "a" * 1_000_001, "1,000,000 characters at most"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.txt", "Он переехал в Тверь.".encode("cp1251"), "name its encoding with --encoding"),
        ("a.pdf", "", "no known format"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_cause_and_writes_nothing(run, tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        run(name, content)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_input_is_never_overwritten_even_through_a_link(home, tmp_path):
    source, link = tmp_path / "a.txt", tmp_path / "b.txt"
    source.write_text(BEFORE)
    link.symlink_to(source)
    with pytest.raises(InputError, match="is the input"):
        explicitator(home, entities=TERSE).run_file(source, link)


def test_the_output_is_not_given_another_formats_name(home, tmp_path):
    (tmp_path / "a.txt").write_text(BEFORE)
    with pytest.raises(InputError, match=r"must end in \.txt"):
        explicitator(home, entities=TERSE).run_file(tmp_path / "a.txt", tmp_path / "b.docx")


def test_a_failed_run_leaves_the_earlier_output(run, tmp_path):
    def fail(request):
        raise ModelError("gone")

    run("a.txt", BEFORE)
    with pytest.raises(ModelError):
        run("a.txt", BEFORE, model=ScriptedModel(reply=fail))
    assert (tmp_path / "out.a.txt").read_text() == AFTER
    assert len(list(tmp_path.iterdir())) == 2
