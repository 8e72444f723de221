import csv
import json

import pytest

from explicitate import api
from explicitate.classifier import recipes
from explicitate.core.locale import Locale
from explicitate.eval import petra
from tests.detection.pairs import PAINTER, PLAIN, RIVER, DictionaryAligner, row
from tests.world import ENTITIES, write_rows


@pytest.fixture
def detect(invoke, monkeypatch, tmp_path):
    monkeypatch.setattr(api, "EmbeddingAligner", DictionaryAligner)
    write_rows(tmp_path / "pack.jsonl", ENTITIES)
    usual = "detect --system classifier --offline --knowledge pack.jsonl"
    return lambda line: invoke(*f"{usual} {line}".split())


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_rows_keep_their_fields_and_places(detect, tmp_path):
    rows = [RIVER | {"id": 7}, row("", "Blank."), row(3, "Bad."), PLAIN]
    write_rows(tmp_path / "in.jsonl", rows)
    status, out, err = detect("in.jsonl -o out.jsonl --from fr")
    found, blank, bad, plain = read_rows(tmp_path / "out.jsonl")
    assert (status, out) == (3, "")
    assert (found["id"], found["explicitation"]) == (7, True)
    span = {"start": 28, "end": 33, "text": "river", "type": "ENT-HYP", "style": "add"}
    assert found["spans"] == [span]
    assert blank["explicitation"] is plain["explicitation"] is False
    assert bad == rows[2] | {"error": 'line 3: "source" must be a string'}
    assert "explicitation in 1 of 2 pairs" in err


def test_a_table_can_be_detected_twice(detect, tmp_path):
    (tmp_path / "in.csv").write_text("Source;Translation\n{source};{translation}\n".format(**RIVER))
    assert detect("in.csv -o once.csv --from fr")[0] == 0
    assert detect("once.csv -o twice.csv --from fr")[0] == 0
    text = (tmp_path / "twice.csv").read_text()
    assert text == (tmp_path / "once.csv").read_text()
    (record,) = csv.DictReader(text.splitlines(), delimiter=";")
    assert json.loads(record["spans"])[0]["text"] == "river"


def test_a_pair_of_files_becomes_a_corpus_that_reads_back(detect, tmp_path):
    odd = row(
        '= [1] Il rencontra Varnac & "Ormesse".',
        '= [1] He met the French painter Varnac & "Ormesse".',
    )
    for suffix, side in (("fr", "source"), ("en", "translation")):
        (tmp_path / f"news.{suffix}").write_text(
            "".join(r[side] + "\n" for r in (RIVER, PLAIN, odd))
        )
    assert detect("news.en --source-file news.fr --petra -o same.tsv")[0] == 0
    assert detect("news.fr news.en --petra -o corpus.tsv")[0] == 0
    assert (tmp_path / "same.tsv").read_text() == (tmp_path / "corpus.tsv").read_text()
    header, first, second = (tmp_path / "corpus.tsv").read_text().splitlines()
    assert header == "ID\tSource\tTarget\tType\tStyle\tDataset"
    assert first.endswith("\tThe army crossed the Vourze [river].\tENT_HYP\tA\tnews")
    assert "\t=" not in second
    _, last = petra.read_file(tmp_path / "corpus.tsv", Locale("en"))
    assert (last.id, last.pair.translation) == ("3", odd["translation"])
    assert [(mark.text, mark.type) for mark in last.marks] == [("French painter", "ENT-DESC")]


def test_a_trained_model_gives_the_verdict_and_the_features_the_span(detect, tmp_path, monkeypatch):
    class Trained:
        def predict(self, pairs):
            return [0.2, 0.9]

    monkeypatch.setattr(recipes, "load", lambda path, settings: Trained())
    write_rows(tmp_path / "in.jsonl", [PAINTER, row("Il dort.", "He sleeps soundly.")])
    assert detect("in.jsonl -o out.jsonl --from fr --classifier model")[0] == 0
    found = [
        (one["explicitation"], one["score"], [span["text"] for span in one["spans"]])
        for one in read_rows(tmp_path / "out.jsonl")
    ]
    assert found == [(False, 0.2, []), (True, 0.9, ["soundly"])]
    assert detect("in.jsonl -o out.jsonl --from fr --classifier model --types MEAS-CONV")[0] == 0
    assert not any(one["explicitation"] for one in read_rows(tmp_path / "out.jsonl"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("in.jsonl -o out.jsonl", "give --from"),
        ("in.jsonl -o out.jsonl --from en", "give --audience"),
        ("in.jsonl -o out.csv --from fr", "must end in .jsonl"),
        ("in.jsonl -o out.jsonl --from fr --petra", "must end in .tsv"),
        ("in.jsonl -o in.jsonl --from fr", "is an input"),
        ("in.jsonl -o out.jsonl --from fr --classifier nowhere", "explicitate train writes one"),
        ("nowhere.jsonl -o out.jsonl", "cannot read"),
        ("pack.jsonl -o out.jsonl", "neither"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(detect, tmp_path, line, message):
    write_rows(tmp_path / "in.jsonl", [RIVER])
    status, _, err = detect(line)
    assert status == 2
    assert message in err.splitlines()[-1]
    assert not list(tmp_path.glob("*out*"))
