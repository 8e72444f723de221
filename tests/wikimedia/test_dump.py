import bz2
import gzip
import json

import pytest

from explicitate.core.errors import InputError
from explicitate.knowledge.dump import is_dump, read_dump
from tests.wikimedia.standin import item

ITEMS = [
    item("Q1", {"en": "Vell", "fr": "Velle", "de": "Wel"}, editions=5, P31="Q3"),
    item("Q2", "Obscure", editions=4),
    item("Q3", "river", titles={}, P279="Q9"),
    item("Q4", "Chancellor of Ruritania", P31="Q294414"),
    item("Q5", "Ruritania", P297="RR"),
    item("Q6", "VELL1 protein", P279="Q9", P703="Q9"),
    item("Q7", "Vell", editions=9, P31="Q4167410"),
    item("Q8", {"ja": "ヴェル"}, editions=9),
    item("P1", "part of", editions=9) | {"type": "property"},
]
LINES = [json.dumps(item).encode() for item in ITEMS]
DUMP = b"[\n" + b",\n".join(LINES) + b"\n]\n"
FILES = {
    "dump.json": DUMP,
    "dump.json.gz": gzip.compress(DUMP),
    "two-streams.json.bz2": bz2.compress(DUMP[:500]) + bz2.compress(DUMP[500:]),
    "lines.jsonl": b"\xef\xbb\xbf" + b"\r\n\r\n".join(LINES),
}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", FILES)
def test_well_known_items_are_kept_with_what_describes_them(write, name):
    path = write(name, FILES[name])
    vell, *links = read_dump(path, ["fr"], 5)
    assert is_dump(path)
    assert (vell.labels, vell.claims) == ({"en": "Vell", "fr": "Velle"}, {"P31": ["Q3"]})
    assert [(e.id, e.country_code) for e in links] == [("Q3", None), ("Q4", None), ("Q5", "RR")]


def test_no_languages_means_all(write):
    entities = {e.id: e for e in read_dump(write("dump.json", DUMP), None, 0)}
    assert entities["Q1"].titles["de"] == "Wel"
    assert entities.keys() == {"Q1", "Q2", "Q3", "Q4", "Q5", "Q6", "Q8"}


@pytest.mark.parametrize("line", [b"{oops", b"\xff", b"[1]", b'{"id": "Q1"}', b'{"type": "item"}'])
def test_a_malformed_line_is_named_once_it_is_reached(write, line):
    entities = read_dump(write("dump.json", b"[\n" + LINES[0] + b",\n" + line + b"\n]"), ["en"], 0)
    assert next(entities).id == "Q1"
    with pytest.raises(InputError, match=r"dump\.json, line 3"):
        next(entities)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.json", DUMP[:-2]),
        ("dump.json.gz", gzip.compress(DUMP)[:-30]),
        ("dump.json.bz2", bz2.compress(DUMP)[:-30]),
        ("plain.json.gz", DUMP),
    ],
    ids=["unclosed", "gzip", "bzip2", "not-gzip"],
)
def test_a_cut_off_file_is_an_error(write, name, content):
    with pytest.raises(InputError, match=rf"{name}, line \d+: .*cut off"):
        list(read_dump(write(name, content), ["en"], 0))


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.json"):
        list(read_dump(tmp_path / "absent.json", None, 0))


@pytest.mark.parametrize("content", [b'{"id": "Q1", "labels": {"en": "Vell"}}\n', b"", b"oops"])
def test_other_files_are_not_dumps(write, content):
    assert not is_dump(write("pack.jsonl", content))
