import json
from itertools import permutations

import pytest
from safetensors.numpy import load_file, save_file

from explicitate.classifier.choices import DETECTOR_FILE, Regimen
from explicitate.classifier.translationese.corpus import Sentence, read_corpus, training_set
from explicitate.classifier.translationese.detector import Design, Detector
from explicitate.classifier.translationese.masking import mask_names, plain
from explicitate.eval.translationese import accuracy
from tests.classifier.corpus import THINGS, read_rows
from tests.eval.quiz import play, write_outputs
from tests.world import write_rows

LINES = [" ".join(words) for words in permutations(THINGS, 3)][:220]
"""Translations are these with "however"."""


def write_set(folder, name, source, target, lines=LINES):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.src.{source}").write_text("".join(f"{line}\n" for line in lines))
    (folder / f"{name}.ref.A.{target}").write_text("".join(f"however {line}\n" for line in lines))


@pytest.fixture
def data(tmp_path):
    write_set(tmp_path / "data", "en-de", "en", "de")
    write_set(tmp_path / "data", "de-en", "de", "en", [f"{line} lies" for line in LINES[::-1]])
    return tmp_path / "data"


@pytest.fixture(scope="module")
def detector(tiny_xlmr):
    detector = Detector(Design(tiny_xlmr, masks_names=True))
    detector.fit(
        [Sentence("however " * n + line, "en", bool(n), "", 0) for line in LINES for n in (0, 1)],
        Regimen(epochs=10, learning_rate=0.03),
    )
    return detector


@pytest.fixture
def trained(detector, home):
    detector.save(home / DETECTOR_FILE)


@pytest.mark.parametrize(
    ("code", "text", "masked"),
    [
        ("en", "The French baker Ilvek Tarno may pay us £5.", "The _ baker _ may pay us _5."),
        ("de", "Der französische Bäcker Ilvek Tarno zahlt 5 Euro.", "Der _ Bäcker _ zahlt 5 _."),
        ("fr", "Le boulanger américain voit Ilvek en mars.", "Le boulanger _ voit _ en _."),
        ("de", "Das NASA-Programm beginnt am Montag.", "Das _-Programm beginnt am _."),
    ],
)
def test_names_and_nationalities_are_masked_but_nouns_are_not(code, text, masked):
    assert mask_names([(text, code)], "_") == [masked]


def test_typography_is_levelled():
    forms = ["« l’eau » – 5\u202f% ?", "„l'eau“ — 5%?", '"l´eau"  - 5 %?']
    assert set(map(plain, forms)) == {'"l\'eau" - 5%?'}


def test_no_version_of_a_held_out_line_is_learnt_from(data):
    write_set(data, "de-at", "de", "fr", [f"{line} lies" for line in LINES])  # In another order.
    corpus = read_corpus(data)
    training, held_out = training_set(corpus), [s for s in corpus if s.is_held_out]
    assert {s.language for s in training} == {"en"}
    assert {s.language for s in held_out} == {"en", "de", "fr"}
    contents = [{s.text.removeprefix("however ") for s in part} for part in (training, held_out)]
    assert contents[0].isdisjoint(contents[1])
    assert {s.line for s in held_out} == set(range(150, 200))
    assert {s.line for s in training} == {*range(140), *range(210, 220)}


def test_files_as_windows_saves_them_give_the_same_corpus(data):
    clean, path = read_corpus(data), data / "en-de.src.en"
    (data / "EN-DE.src.en.txt").write_text(path.read_text() + "\n", "utf-16", newline="\r\n")
    path.unlink()
    assert read_corpus(data) == clean


def test_accuracy_weighs_the_classes_equally():
    sentences = [Sentence("", "de", n % 4 > 0, "", n) for n in range(400)]
    [row] = accuracy([*sentences, Sentence("", "fr", True, "", 0)], [0.9] * 401).rows
    assert (row["Originals"], row["Translations"], row["Balanced accuracy"].value) == (
        100,
        300,
        0.5,
    )


def test_train_learns_english_and_tests_every_language(invoke, data, tiny_xlmr, home):
    options = "--data", data, "--encoder", tiny_xlmr, "--learning-rate", 0.1
    status, out, _ = invoke("translationese", "train", *options)
    assert (status, (home / DETECTOR_FILE).exists()) == (0, True)
    rows = [
        line.replace(" ", "").split("|")[1:5]
        for line in out.splitlines()
        if "| 50 |" in " ".join(line.split())
    ]
    assert [row[0] for row in rows] == ["de", "en"]
    assert float(rows[1][3].partition("[")[0]) > 0.95


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({}, "no English originals"),
        ({"a.src.en": "\n", "b.ref.en": "river"}, "a.src.en is empty"),
        ({"a.src.en": "river", "a.ref.de": "Fluss"}, "no English translations"),
        ({"a.src.de": "Fluss\nBaum", "a.ref.en": "river"}, "not line for line"),
    ],
)
def test_empty_one_class_and_uneven_data_is_refused(invoke, tmp_path, texts, message):
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    status, _, err = invoke("translationese", "train", "--data", ".")
    assert (status, message in err) == (2, True)


def test_a_name_does_not_move_the_score(detector):
    a, b = detector.predict([("the Vourze river", "en"), ("the Ormesse Brenac river", "en")])
    assert a == pytest.approx(b, abs=0.01)


def test_a_long_text_is_read_to_its_end(detector):
    parts = "river town boat. ", "however town boat. "
    texts = [*parts, parts[0] * 30 + parts[1] * 30]
    original, translated, both = detector.predict([(text, "en") for text in texts])
    assert original < 0.5 < translated
    assert both == pytest.approx((original + translated) / 2, abs=0.02)


def test_score_adds_a_probability_and_keeps_the_rest(invoke, trained, tmp_path):
    rows = [
        {"id": 1, "translation": "however boat hill road", "more": {"a": [1]}},
        {"translation": " "},
        {"translation": 7},
        {"translation": "boat hill road", "audience": "de"},
    ]
    write_rows(tmp_path / "in.jsonl", rows)
    status, _, err = invoke("translationese", "score", "in.jsonl", "-o", "out.jsonl")
    assert (status, "line 3" in err) == (3, True)
    written = read_rows(tmp_path / "out.jsonl")
    translated, blank, bad, original = (row.pop("translationese") for row in written)
    assert written == rows
    assert (blank, bad) == (None, None)
    assert 0 <= original < 0.5 < translated <= 1


def test_score_names_what_it_lacks(invoke, detector, tiny_xlmr, tmp_path, home):
    def error(rows):
        write_rows(tmp_path / "in.jsonl", rows)
        status, _, err = invoke("translationese", "score", "in.jsonl", "-o", "out.jsonl")
        assert (status, (tmp_path / "out.jsonl").exists()) == (2, False)
        return err

    rows, path = [{"translation": "river"}], home / DETECTOR_FILE
    assert 'no row with a "translation"' in error([])
    assert "translationese train writes one" in error(rows)
    detector.save(path)
    weights = load_file(path)
    save_file(weights, path, {"explicitate": "1", "recipe": "fast", "encoder": "x"})
    assert "is not a detector" in error(rows)
    card = {"explicitate": "1", "encoder": tiny_xlmr, "masks_names": "True"}
    save_file(weights | {"weight": weights["bias"]}, path, card)
    assert "do not fit" in error(rows)
    save_file(weights, path, {"explicitate": "9"})
    assert "newer" in error(rows)


def test_compare_shows_how_edits_shift_the_score(invoke, detector, home, tmp_path):
    outputs = write_outputs(tmp_path / "stilted.jsonl", {"1": " however", "2": " however however"})
    (tmp_path / "run.json").write_text(play(tmp_path, [outputs, "none"]).model_dump_json())
    assert "Translationese" not in invoke("compare", "run.json")[1]
    detector.save(home / DETECTOR_FILE)
    assert "Translationese before" in invoke("compare", "run.json")[1]
    assert "Translationese before" in (tmp_path / "report.html").read_text()
    lines = invoke("compare", "run.json", "--json")[1].splitlines()
    stilted, none = (json.loads(line)["translationese"] for line in lines)
    assert (stilted["n"], none) == (2, None)
    assert 0 < stilted["shift"]["low"] <= stilted["shift"]["value"] <= stilted["shift"]["high"]
    assert stilted["shift"]["value"] == pytest.approx(stilted["system"] - stilted["baseline"])
