import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

from explicitate.classifier import recipes
from explicitate.core.locale import Locale
from explicitate.core.pair import Detection, Mark, Pair
from explicitate.core.segment import Span
from explicitate.eval import petra, wikiexpl
from explicitate.eval.spacing import detokenise
from explicitate.eval.studies import bench, scores, statistics
from tests.detection.pairs import DictionaryAligner, sorting
from tests.world import SHARED

NAMES = [f"{start}{end}" for start in ("Vour", "Bren", "Olm", "Tarn") for end in ("ze", "ac", "el")]
HEADER = "ID\tSource\tTarget\tType\tStyle\tDataset\n"


def write_wikiexpl(folder):
    (folder / "wikiexpl").mkdir()
    for language, pinned in wikiexpl.SETS.items():
        candidates = {}
        for number, name in enumerate(f"{name}{language}" for name in NAMES):
            is_positive = number % 2 == 0
            added = ["river"] if is_positive else ["and", "sang", "loudly"]
            candidates[number] = {
                "is_explicitation": is_positive,
                "src_toks": ["Il", "franchit", "la", name, "à", "Paris", "."],
                "tgt_toks": ["He", "crossed", "the", name, *added, "in", "Paris", "."],
                "tgt_toks_span": [[3, 4]] if is_positive else [],
            }
        (folder / pinned.path).write_text(json.dumps({"candidates": candidates}))


def write_petra(folder):
    (folder / "petra").mkdir()
    for path in petra.locate(folder, folder).values():
        path.write_text(HEADER)
    lines = (
        f"{n}\tWe walked {n} miles .\tWir gingen heute {n} Meilen [( {n * 1.6:.0f} km )] .\t"
        "MEAS_CONV\tA\tPOOL\n"
        for n in range(10, 40)
    )
    (folder / "petra/PETra_corpus_DE.tsv").write_text(HEADER + "".join(lines))


@pytest.fixture
def study(cli, tmp_path, monkeypatch):
    write_wikiexpl(tmp_path)
    write_petra(tmp_path)
    monkeypatch.setattr(bench, "EmbeddingAligner", DictionaryAligner)
    monkeypatch.setattr(bench, "LazyModel", lambda settings: sorting())

    def study(line):
        status, out, _ = cli(f"eval {line} --data . --json")
        assert status == 0
        return {(r["table"], *list(r.values())[2:3]): r for r in map(json.loads, out.splitlines())}

    return study


def test_wikiexpl_is_running_text_in_balanced_folds(tmp_path):
    write_wikiexpl(tmp_path)
    examples = wikiexpl.read(tmp_path, tmp_path)
    first = examples[0]
    assert first.pair.translation == "He crossed the Vourzefr river in Paris."
    assert [span.of(first.pair.translation) for span in first.target_spans] == ["Vourzefr river"]
    assert set(Counter((e.fold, e.label, e.language) for e in examples).values()) == {2}


@pytest.mark.parametrize(
    ("cells", "text", "marks"),
    [
        (
            "Er sagte &quot; &quot; ja &quot; &quot; [&#91; zu ihr &#93;] .\tCLEAR\tA",
            'Er sagte "ja" [zu ihr].',
            [("[zu ihr]", "CLEAR", "add")],
        ),
        (
            "מכון ]( בבוסטון )[ .\tENT_SPEC, ADD_INF\tA",
            "מכון (בבוסטון).",
            [("(בבוסטון)", "ENT-SPEC", "add")],
        ),
        (
            "[3 km] am [Berg]see\tMEA_CONV; OTHER\tR; A",
            "3 km am Bergsee",
            [("3 km", "MEAS-CONV", "replace"), ("Berg", None, "add")],
        ),
        ("[eins] [zwei] drei\tTRANS\tA", "eins zwei drei", []),
    ],
)
def test_petra_rows_are_mended(tmp_path, cells, text, marks):
    (path := tmp_path / "corpus.tsv").write_text(f"{HEADER}1\tSource .\t{cells}\tPOOL\n")
    (row,) = petra.read_file(path, Locale("de"))
    assert row.pair.translation == text
    assert [(mark.text, mark.type, mark.style) for mark in row.marks] == marks


def test_a_negative_keeps_no_empty_brackets(tmp_path):
    (path := tmp_path / "c.tsv").write_text(
        f"{HEADER}1\tIn Ulm .\tIn Ulm ( [Stadt] ) .\tENT_HYP\tA\tX\n"
    )
    positive, negative = petra.examples(petra.read_file(path, Locale("de")))
    assert (negative.pair.translation, negative.fold) == ("In Ulm.", positive.fold)


@given(st.lists(st.sampled_from(["l'", "eau", "(", ")", ",", '"', "'s", "5", "%"]), min_size=1))
def test_spans_survive_detokenising(tokens):
    starts = np.cumsum([0, *(len(token) + 1 for token in tokens)])
    spans = [Span(at, at + len(token)) for at, token in zip(starts, tokens, strict=False)]
    text, moved = detokenise(" ".join(tokens), spans)
    assert [span.of(text) for span in moved] == tokens


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(1, 3))))
def test_weighted_rates_agree_with_scikit_learn(items):
    labels, ranks, counts = zip((True, 3, 1), (False, 1, 2), *items, strict=True)
    weights, flags = np.array([counts], float), [rank > 2 for rank in ranks]
    area = roc_auc_score(labels, ranks, sample_weight=counts)
    assert statistics.auc(weights, labels, ranks) == pytest.approx([area])
    f1 = f1_score(labels, flags, sample_weight=counts)
    assert statistics.f1(weights, labels, flags) == pytest.approx([f1])


def test_one_wide_span_finds_only_one_mark():
    def mark(start, end, kind):
        return Mark(start=start, end=end, text="", type=kind)

    pair = Pair("a", "b", Locale("en"), Locale("de"))
    row = petra.Row("1", pair, (mark(0, 2, "TRANS"), mark(3, 5, "ACR")), ())
    wide = Detection(explicitation=True, score=1, spans=[mark(0, 5, "TRANS")])
    (cells,) = scores.spans([row], {"wide": {"1": wide}}).rows
    columns = "Precision", "Recall", "Same ends", "Same type"
    assert [cells[column].value for column in columns] == [1, 0.5, 0, 1]


def test_no_system_is_asked_about_what_it_learnt_and_dear_folds_are_kept(study, monkeypatch):
    fits = []

    def fit_predict(train, labels, test, recipe, settings):
        fits.append((recipe, len(train), len(test), set(train) & set(test)))
        return [float("river" in pair.translation) for pair in test]

    monkeypatch.setattr(recipes, "fit_predict", fit_predict)
    for _ in range(2):
        rows = study("wikiexpl --system mbert --system classifier --task detection")
    assert fits == [("paper", 24, 12, set())] * 3
    assert rows["Detection", "classifier"]["F1"]["value"] == 1
    assert rows["Detection", "always-yes"]["F1 over mbert"]["value"] == pytest.approx(-1 / 3)


def test_studies_feed_the_report_with_or_without_runs(study, cli, saved, tmp_path):
    rows = study("wikiexpl --system classifier --task languages --task decision -o w.json")
    assert rows["Detection in a language left out of training", "pl"]["F1"]["value"] == 1
    assert rows["Decision", "rules"]["AUC"]["value"] == 1
    rows = study("petra --system agent --task detection --task conversions -o p.json")
    assert rows["Spans and types", "agent"]["Same type"]["value"] == 1
    assert rows["Detection", "agent"]["AUC"]["value"] == 1
    assert rows["Conversions", "held out"]["Matched"]["value"] == 1
    for others in ("", saved):
        status, out, _ = cli(f"compare w.json p.json {others}")
        page = (tmp_path / "report.html").read_text()
        assert status == 0
        assert "not comparable with the paper" in out
        assert "Spans and types" in page
        assert ("helpful" in page) == bool(others)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval wikiexpl --data nowhere -o out", "cannot read nowhere/wikiexpl"),
        ("eval wikiexpl --data . -o out", "a span lies outside its sentence"),
        ("eval petra --data . -o out", "it has no column named type"),
        ("eval petra --data . --against mbert -o out", "needs --system mbert"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(study, cli, tmp_path, line, message):
    path = tmp_path / wikiexpl.SETS["pl"].path
    path.write_text(path.read_text().replace("[3, 4]", "[3, 40]"))
    (tmp_path / "petra/PETra_corpus_AR.tsv").write_text("ID\tSource\tTarget\n1\ta\tb\n")
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.glob("*out"))


@pytest.mark.skipif(not (SHARED / "data/petra").exists(), reason="needs the evaluation data")
def test_nearly_all_of_the_real_rows_have_marks(home):
    rows = petra.read(SHARED / "data", home)
    assert len({row.language for row in rows}) == 12
    assert sum(not row.marks for row in rows) < len(rows) / 100
