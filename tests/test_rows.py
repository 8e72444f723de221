"""Bad rows, column names, Parquet and line-aligned files."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explicitate import InputError, formats
from explicitate.core import files
from explicitate.core.settings import Settings
from explicitate.core.table import read_table
from explicitate.formats import open_rows, parquet
from explicitate.formats.base import Defaults, Layout
from tests.formats.scripted import File
from tests.world import ScriptedModel, explicitator

BEFORE, AFTER = "Zoë met Varnac.", "Zoë met the French painter Varnac."


@pytest.fixture
def agent(home):
    return explicitator(home, ScriptedModel(glosses={"Varnac": "French painter"}))


@pytest.fixture
def run(agent, tmp_path):
    def run(name, content, output=None, **options):
        source, target = tmp_path / name, tmp_path / (output or f"out.{name}")
        if isinstance(content, pa.Table):
            pq.write_table(content, source)
        else:
            source.write_bytes(content if isinstance(content, bytes) else content.encode())
        agent.run_file(source, target, **options)
        return target

    return run


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)


def json_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def test_bad_json_rows_pass_through(run):
    bad = ['{"translation": "cut', {"translation": BEFORE, "from": "xx"}, {"translation": 3}]
    cut, unknown, number, good = json_rows(run("a.jsonl", lines(*bad, {"translation": BEFORE})))
    assert (cut["input_line"], cut["error"][:16]) == (bad[0], "line 1: not JSON")
    assert (unknown["text"], unknown["error"][:24]) == (BEFORE, "line 2: unknown language")
    assert (number["translation"], good["text"], "error" in good) == (3, AFTER, False)


@pytest.mark.parametrize(
    ("line", "kept", "error"),
    [
        (b"2,Yes, sir", "Yes, sir", "line 3: 3 cells under 2 columns"),
        (b'2,"Never closed', '"Never closed', "line 3: a quotation mark is astray"),
        (b'2,"Go," she said', '"Go," she said', "line 3: a quotation mark is astray"),
        (b"2,caf\xe9", "caf\ufffd", 'line 3: character 4 of "translation" is not valid Unicode'),
        (b"2," + b"a" * 1_000_001, "a" * 1_000_001, "line 3: a passage may have 1,000,000"),
    ],
    ids=range(5),
)
def test_a_bad_csv_row_spoils_only_itself(run, line, kept, error):
    after = f'\n3,{BEFORE}\n4,"Two\nlines"\n5,a,b\n'.encode()
    rows = csv_rows(run("a.csv", f"id,translation\n1,{BEFORE}\n".encode() + line + after))
    assert [row["text"] for row in rows] == [AFTER, kept, AFTER, "Two\nlines", "a,b"]
    assert (rows[1]["translation"], rows[1]["error"][: len(error)]) == (kept, error)
    assert rows[4]["error"].startswith("line 7:")


def test_a_typed_table_may_have_spaces_after_its_commas(run):
    (row,) = csv_rows(run("a.csv", f'id, "translation"\n1, "Yes, {BEFORE}"\n'))
    assert row["text"] == f"Yes, {AFTER}"


@given(st.lists(st.lists(st.text('ab",\t\r\n é'), min_size=2, max_size=2), max_size=5))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["id", "translation"], *rows])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode())
    assert [cells for _, cells in read_table(path, ["translation"]).rows] == rows


@pytest.mark.parametrize(
    ("cell", "text"),
    [("=1+1", "'=1+1"), (" @a", "' @a"), ("-2+3", "'-2+3"), ("+a", "'+a"), ("- Yes.", "- Yes.")],
)
def test_no_added_cell_is_a_formula(run, cell, text):
    (row,) = csv_rows(run("a.csv", f"translation\n{cell}\n"))
    assert (row["translation"], row["text"]) == (cell, text)


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), ("utf-8-sig", "\ufeff"), ("cp1252", "\ufeff")]
)
def test_a_table_keeps_its_line_ends_and_opens_in_excel(home, tmp_path, encoding, mark):
    (tmp_path / "a.csv").write_bytes("translation\r\nthe café\r\n".encode(encoding))
    explicitator(home, types="MEAS-CONV").run_file(tmp_path / "a.csv", tmp_path / "b.csv")
    output = (tmp_path / "b.csv").read_bytes().decode()
    assert output == f"{mark}translation,text,edits,skipped,error\r\nthe café,the café,[],[],\r\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_plain_text_keeps_its_encoding(run, encoding):
    text = f"{BEFORE}\r\n\r\nIt rained all day."
    output = run("a.txt", text.encode(encoding)).read_bytes()
    assert output == text.replace(BEFORE, AFTER).encode(encoding)


def test_a_code_page_is_noticed_however_late_it_shows(tmp_path):
    (tmp_path / "a").write_bytes(b"plain\n" * 400_000 + "Jaurès left.".encode("cp1252"))
    assert files.read_text(tmp_path / "a").endswith("Jaurès left.")


def test_columns_can_have_other_names(run):
    table = f"Text,FR,film,translation\n{BEFORE},,1,x\n{BEFORE},,1,y\n"
    columns = {"translation": "text", "source": "fr", "doc": "Film"}
    rows = csv_rows(run("a.csv", table, columns=columns))
    assert [row["text"] for row in rows] == [AFTER, BEFORE]
    assert (rows[0]["input_text"], rows[0]["input_translation"]) == (BEFORE, "x")


def test_a_nested_field_can_be_named_and_a_column_ignored(run):
    row = {"translation": {"en": BEFORE}, "source": 7}
    with pytest.raises(InputError, match=r"as in translation\.en"):
        run("a.jsonl", lines(row))
    columns = {"translation": "translation.en", "source": ""}
    (output,) = json_rows(run("a.jsonl", lines(row), columns=columns))
    assert (output["input_translation"], output["source"]) == (row["translation"], 7)
    assert (output["translation"], output["text"]) == (BEFORE, AFTER)


def test_rows_can_be_one_document(run):
    rows = csv_rows(run("a.csv", f"translation,doc\n{BEFORE},\n{BEFORE},\n", one_document=True))
    assert [row["text"] for row in rows] == [AFTER, BEFORE]


def test_parquet_columns_keep_their_types(run):
    table = pa.table(
        {
            "day": pa.array([2**30, None], pa.date32()),
            "Translation": pa.array([BEFORE, None]).dictionary_encode(),
            "text": pa.array([1, 2], pa.int8()),
            "vector": [[0.5], []],
        }
    )
    output = pq.read_table(run("a.parquet", table))
    for before, after in (("day", "day"), ("text", "input_text"), ("vector", "vector")):
        assert output[after].equals(table[before])
    good, bad = output.drop_columns("day").to_pylist()
    assert (good["text"], json.loads(good["edits"])[0]["start"], good["error"]) == (AFTER, 8, None)
    assert bad["error"].startswith("row 2: the row has neither")
    assert pq.read_table(run("b.parquet", output)).column_names == output.column_names


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet"])
def test_rows_can_be_dropped_and_given_typed_fields(run, tmp_path, name):
    records = [{"translation": "a"}, {"translation": "b"}]
    contents = {"a.jsonl": lines(*records), "a.csv": "translation\na\nb\n"}
    target = run(name, contents.get(name) or pa.Table.from_pylist(records))
    open_rows(tmp_path / name, Layout()).write([None, {"score": -0.5}], {"score": float}, target)
    (row,) = open_rows(target, Layout())
    assert (row.fields["translation"], float(row.fields["score"])) == ("b", -0.5)


def test_aligned_lines_stay_aligned(run, tmp_path):
    source = tmp_path / "a.fr"
    source.write_text("Zoë vit Varnac.\nOublié.\nZoë vit Varnac.\n\n")
    text = f"{BEFORE}\r\n\r\n{BEFORE}"
    assert run("a.en", text, source_file=source).read_bytes().decode() == text.replace(
        BEFORE, AFTER
    )
    rows = json_rows(run("a.en", text, "out.jsonl", source_file=source, one_document=True))
    assert [(row["line"], row["text"]) for row in rows] == [(1, AFTER), (2, ""), (3, BEFORE)]
    assert rows[1]["source"] == "Oublié."
    with pytest.raises(InputError, match=r"a\.en has 2 lines and .*a\.fr has 4"):
        run("a.en", "One.\nTwo.\n", source_file=source)
    with pytest.raises(InputError, match="is the input"):
        run("a.en", text, "a.fr", source_file=source)


def test_limits_are_enforced(run, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_GROUP_BYTES", 1000)
    with pytest.raises(InputError, match="may unpack to 1,000 bytes"):
        run("a.parquet", pa.table({"translation": ["a" * 2000]}))
    with pytest.raises(InputError, match="line 2: a line may have 20,000,000 characters"):
        run("a.jsonl", lines({"translation": "a"}, "a" * 20_000_001))
    with pytest.raises(InputError, match="not a sound Parquet file"):
        run("a.parquet", "translation\n")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
@pytest.mark.parametrize(
    "own",
    [
        {"text": "my notes", "edits": "3 by Ada", "error": "typo"},
        {"text": BEFORE, "edits": "[]"},
        {"text": "Corrected by hand.", "edits": "[]", "skipped": "[]"},
        {"text": BEFORE, "edits": "[]", "skipped": "[]", "error": "wrong tense"},
    ],
)
def test_a_users_own_fields_are_kept(run, name, own):
    row = {"translation": BEFORE, **own}
    contents = {"a.jsonl": lines(row), "a.csv": f"{','.join(row)}\n{','.join(row.values())}\n"}
    (output,) = open_rows(run(name, contents.get(name) or pa.Table.from_pylist([row])), Layout())
    assert {field: output.fields[f"input_{field}"] for field in own} == own
    assert output.fields["text"] == AFTER


def test_json_values_pass_through_as_written(run):
    numbers = '"p": 1.10, "q": [1e400,{"r":-0.0E0}], "s": 0.12345678901234567890'
    members = f'{numbers}, "translation": "{BEFORE}"'
    assert run("a.jsonl", f"{{{members}}}").read_text().startswith(f'{{{members}, "text": ')


def test_a_field_given_twice_is_not_lost(run):
    twice = '{"translation": "a", "Translation": "b"}'
    row, _ = json_rows(run("a.jsonl", lines(twice, {"translation": BEFORE})))
    assert (row["input_line"], row["error"]) == (
        twice,
        'line 1: two fields are named "translation"',
    )


@pytest.mark.parametrize("column", ["Target", "tgt", "target_text", "MT"])
def test_a_translation_under_a_usual_name_is_used(run, column):
    (row,) = csv_rows(run("a.csv", f"source,{column}\nZoë vit Varnac.,{BEFORE}\n"))
    assert (row[column], row["text"]) == (BEFORE, AFTER)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"id,source,anglais\n1,Zoë vit Varnac.,{BEFORE}\n", "pass --translation-column anglais"),
        ("source,en-US\nOuvrir,Open\n", "pass --translation-column en-us"),
        (f"source,target,mt\nZoë vit Varnac.,{BEFORE},{BEFORE}\n", "may be target or mt"),
    ],
)
def test_any_other_column_that_may_be_one_is_asked_about(home, run, tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        run("a.csv", table)
    defaults = Defaults.of(Settings.load(), Layout({"translation": ""}))
    (segment,) = formats.read(tmp_path / "a.csv", defaults).segments
    assert segment.needs_translation


def test_ids_and_labels_are_no_translations(tmp_path):
    file = File(
        tmp_path / "a.csv", "id,source,target,genre\nnews-0001,Zoë vit Varnac.,en,fiction\n"
    )
    assert file.segments[0].needs_translation


def test_run_takes_strings_and_refuses_what_is_no_list_of_rows(agent):
    assert agent.run([BEFORE])[0].text == AFTER
    for rows in (BEFORE, {"translation": BEFORE}, None, [3]):
        with pytest.raises(InputError, match=r"a list of rows|not int"):
            agent.run(rows)


def test_a_passage_in_another_language_is_left_alone_and_says_so(home):
    french = "Zoë a vu Varnac dans la rue, à 12 km de chez elle."
    quoted = f"She said “{french}” and walked 12 km."
    refused, kept = explicitator(home, system="rules").run([french, quoted])
    assert (refused.text, refused.edits, kept.error) == (french, [], None)
    assert refused.error.startswith("the passage is not in English, the readers' language")
