import json
import random
from itertools import product

import pytest
import torch

from explicitate.classifier.choices import Regimen
from explicitate.classifier.encoder import encode, load_encoder, longest_input
from explicitate.classifier.translationese.reader import Design, Reader
from explicitate.classifier.translationese.squad import exact_match, f1, read_questions
from explicitate.core.errors import InputError
from tests.classifier.corpus import PLACES, THINGS
from tests.model_server import serving
from tests.world import write_rows

QUICK = Regimen(epochs=4, batch_size=8, learning_rate=3e-3)
TOPICS = list(product(THINGS, THINGS))


def paragraph(number, words=6, prefix=""):
    """The answer is the one place among other words."""
    draw = random.Random(number)
    before = " ".join(draw.choices(THINGS, k=draw.randint(1, words))) + " "
    answer = {"text": draw.choice(PLACES), "answer_start": len(before)}
    text = "where is the {} {}".format(*TOPICS[number])
    question = {"id": f"{prefix}{number}", "question": text, "answers": [answer]}
    return {"context": f"{before}{answer['text']} {draw.choice(THINGS)}", "qas": [question]}


def write_squad(path, paragraphs):
    path.write_text(json.dumps({"data": [{"paragraphs": [p]} for p in paragraphs]}))
    return path


def round_trip(text):
    return text.replace("where is", "where however lies")


@pytest.fixture
def questions(tmp_path):
    numbers = random.Random(0).sample(range(len(TOPICS)), 60)
    return read_questions(write_squad(tmp_path / "a.json", map(paragraph, numbers)), False)


def test_a_batch_without_padding_is_what_xlm_r_computes(tiny_xlmr):
    encoder = load_encoder(tiny_xlmr)
    ids = [[0, 7, 9, 2], [0, *[8] * (longest_input(encoder) - 2), 2]]
    expected = torch.cat([encoder(torch.tensor([row])).last_hidden_state[0] for row in ids])
    torch.testing.assert_close(encode(encoder, ids), expected)


def test_the_projection_is_skipped_for_translated_text(tiny_xlmr, questions):
    reader = Reader(Design(tiny_xlmr, tea=True, window=32))
    [original] = reader._windows(questions[0])
    translated = original._replace(question=questions[0]._replace(is_translated=True))
    before = reader([original, translated])
    torch.testing.assert_close(*before)  # It starts as the identity.
    for weight in reader.projection.parameters():
        torch.nn.init.normal_(weight)
    after = reader([original, translated])
    assert torch.equal(after[1], before[1])
    assert not torch.allclose(after[0], before[0], atol=0.1)

    reader._loss({questions[0].text: "where"}, [translated]).backward()
    assert all(weight.grad is None for weight in reader.projection.parameters())
    reader._loss({}, [original]).backward()
    assert all(weight.grad is not None for weight in reader.projection.parameters())


def test_the_mapping_loss_brings_held_out_pairs_closer(tiny_xlmr, questions):
    trips = {question.text: round_trip(question.text) for question in questions}
    training, held_out = questions[:48], questions[48:]
    strangers = {a.text: trips[b.text] for a, b in zip(held_out, training, strict=False)}

    def trained(round_trips):
        reader = Reader(Design(tiny_xlmr, tea=True, window=32))
        reader.encoder.requires_grad_(False)  # So it is the projection that learns to map.
        reader.fit(training, round_trips, QUICK)
        return reader

    def distance(reader, round_trips):
        windows = [window for question in held_out for window in reader._windows(question)]
        return reader._distances(windows, reader(windows), round_trips).mean()

    untrained, without, tea = Reader(Design(tiny_xlmr, True, 32)), trained({}), trained(trips)
    assert distance(tea, trips) < 0.7 * distance(untrained, trips)
    assert distance(tea, trips) < 0.7 * distance(without, trips)
    assert distance(tea, trips) < 0.7 * distance(tea, strangers)


def test_windows_cover_a_long_passage_and_point_at_the_answer(tiny_xlmr, tmp_path):
    windows = Reader(Design(tiny_xlmr, tea=False, window=32))._windows
    path = write_squad(tmp_path / "a.json", [paragraph(n, words=90) for n in range(20)])
    for question in read_questions(path, False):
        own = list(windows(question._replace(text="where " * 99)))
        assert {len(window.ids) for window in own[:-1]} <= {32}
        assert len({token for w in own for token in w.offsets}) == len(question.passage.split())
        found = {w.text(*(n - len(w.asked) for n in w.target)) for w in own if w.target != (0, 0)}
        assert found == set(question.answers)


def test_squads_measures():
    assert exact_match("The  Tarno river.", ("Ilvek", "tarno River")) == 1
    assert exact_match("Tarno", ("Tarno river",)) == 0
    assert f1("old Tarno", ("Ilvek", "the Tarno river basin")) == pytest.approx(0.4)
    assert f1("", ("the",)) == 0


def test_language_comes_from_the_id_or_the_name_and_an_offset_may_be_off(tmp_path):
    off = {"text": "Tarno", "answer_start": 12}
    own = {"context": "Tarno, the Tarno", "qas": [{"id": 7, "question": "?", "answers": [off]}]}
    paragraphs = [paragraph(0, prefix="finnish--"), paragraph(1, prefix="bengali-"), own]
    read = read_questions(write_squad(tmp_path / "xquad.DE.json", paragraphs), True)
    assert [question.language for question in read] == ["fi", "bn", "de"]
    assert read[2].span == (11, 16)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[]", "not in SQuAD's format"),
        ('{"data": []}', "no questions"),
        ('{"data": [{"paragraphs": [{"context": " ", "qas": []}]}]}', "paragraphs.0.context"),
        (json.dumps({"data": [{"paragraphs": [paragraph(0)]}]}).replace("answers", "a"), "answers"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=rf"a\.json.*{message}"):
        read_questions(tmp_path / "a.json", False)


@pytest.fixture
def train(invoke, tiny_xlmr, tmp_path):
    write_squad(tmp_path / "train.json", map(paragraph, range(24)))
    write_squad(tmp_path / "train.de.json", map(paragraph, range(24, 48)))
    usual = f"--original train.json -o out --encoder {tiny_xlmr} --window 32 --batch 8"
    return lambda more: invoke("translationese", "train-reader", *f"{usual} {more}".split())


def test_tea_trains_on_the_models_round_trips_and_reads_tydiqa(train, invoke, tmp_path):
    english = {}

    def translating(path, body):
        instruction, text = (message["content"] for message in body["messages"])
        text = text.partition("\n")[2]
        if "into German" in instruction:
            reply = "wo ist denn das " + " ".join(text.title().split()[-2:])
            english[reply] = text
        else:
            reply = round_trip(english[text])
        return 200, {"choices": [{"message": {"content": reply}}]}

    names = ["english-", "swahili--"]
    write_squad(tmp_path / "dev.json", [paragraph(n, 60, names[n % 2]) for n in range(50, 58)])
    with serving(translating) as (url, _):
        status, out, _ = train(
            f"--translated train.de.json --test dev.json --tea --epochs 5 --learning-rate 0.003 "
            f"--base-url {url} --model translator"
        )
    assert status == 0
    for language in ("en", "sw"):
        assert f"|{language}|original|4|1.000[toolittledata]|1.000" in out.replace(" ", "")
    trips = [json.loads(line) for line in (tmp_path / "out/round-trips.jsonl").open()]
    assert [row["round_trip"] for row in trips] == [round_trip(row["question"]) for row in trips]
    assert len(trips) == 24
    assert invoke("translationese", "test-reader", "out", "--test", "dev.json")[:2] == (0, out)


def test_a_trained_reader_is_not_overwritten(train, tmp_path):
    assert train("--epochs 1")[0] == 0
    trained = (tmp_path / "out/reader.safetensors").read_bytes()
    status, _, err = train("--epochs 2")
    assert (status, "already holds" in err) == (2, True)
    assert (tmp_path / "out/reader.safetensors").read_bytes() == trained


def test_round_trips_come_from_a_file(train, tmp_path):
    asked = paragraph(0)["qas"][0]["question"]
    write_rows(tmp_path / "trips.jsonl", [{"question": asked, "round_trip": "where"}])
    status, _, err = train("--tea --round-trips trips.jsonl --epochs 1")
    assert (status, "for 23 questions" in err) == (0, True)


@pytest.mark.parametrize(
    ("options", "row", "message"),
    [
        ("--round-trips trips.jsonl", {}, "for --tea"),
        ("--tea --round-trips trips.jsonl", {"question": "?"}, "line 1"),
        ("--tea --round-trips trips.jsonl", {"question": "?", "round_trip": "?"}, "none of the"),
        ("--window 999", {}, "at most"),
        ("--test absent.json", {}, "cannot read"),
    ],
)
def test_bad_input_stops_before_training(train, tmp_path, options, row, message):
    write_rows(tmp_path / "trips.jsonl", [row])
    status, _, err = train(options)
    assert (status, message in err) == (2, True)
    assert not list(tmp_path.glob("out/*"))
