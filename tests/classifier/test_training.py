import io
from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

from explicitate.classifier import finetuned, recipes, simulation, strategies
from explicitate.classifier.active import Learner, plan
from explicitate.classifier.base import PairClassifier
from explicitate.classifier.choices import Regimen, Schedule
from explicitate.classifier.encoder import Dropout, load_encoder
from explicitate.classifier.labels import Journal, Label, text_pair
from explicitate.classifier.recipes import Recipe
from explicitate.cli.training import read_pool
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.eval.curves import learning_curves
from explicitate.eval.wikiexpl import Example
from explicitate.formats.base import Defaults
from tests.classifier.corpus import ROWS
from tests.world import write_rows

LABELS = {text_pair(row["source"], row["translation"]): Label.parse(row["label"]) for row in ROWS}
PAIRS, TRUTH = list(LABELS), [row["label"] for row in ROWS]
SMALL = Schedule(seed_size=6, rounds=2, queries=5, uncertainty_rounds=1, uncertainty_queries=3)
SMALL_OPTIONS = ["--seed-size", 6, "--rounds", 2, "--queries", 5, "--uncertainty-rounds", 0]


class Centroids(PairClassifier):
    """Counts letters, and asks which class's mean is nearer."""

    def _fit(self, pairs, labels, seed):
        vectors, mask = self.embeddings(pairs), np.array(labels)
        self._means = vectors[mask].mean(0), vectors[~mask].mean(0)

    def embeddings(self, pairs):
        return np.float32([[p.translation.count(c) for c in "aeiorvTWS"] for p in pairs])

    def score(self, embeddings):
        true, false = (np.linalg.norm(embeddings - mean, axis=1) for mean in self._means)
        return false / (true + false)

    weights = restore = None


def pool_at(angles, probabilities=None, positives=(0,)):
    def circle(degrees):
        return np.float32([(np.cos(a), np.sin(a)) for a in np.radians(degrees)])

    scores = np.float32(probabilities or [0.5] * len(angles))
    return strategies.Pool(circle(angles), scores, circle(positives), np.random.default_rng(0))


def test_each_strategy_picks_what_it_is_named_for():
    pool = pool_at([2, 4, 7, 175, 178, 184], [0.1, 0.55, 0.2, 0.99, 0.48, 0.8], [0, 1, 190])
    assert list(strategies.confident_positives(pool, 2)) == [3, 5]
    assert list(strategies.least_confidence(pool, 2)) == [4, 1]
    assert sorted(strategies.cluster_centres(pool, 2)) == [1, 4]
    assert list(strategies.nearest_neighbours(pool, 2)) == [0, 1]
    assert sorted(strategies.diverse_neighbours(pool, 2)) == [0, 5]


@settings(max_examples=40)
@given(st.lists(st.sampled_from([0, 10, 90, 200]), min_size=1, max_size=30), st.integers(1, 40))
def test_a_round_never_repeats_a_pair_or_falls_short(angles, count):
    places = [place for place, _ in strategies.choose(pool_at(angles), strategies.MIXED, count)]
    assert len(set(places)) == len(places) == min(count, len(angles))


def run(journal, patience=1000):
    budget = iter(range(patience))

    def oracle(queries):
        return ((q, LABELS[q.pair]) for q, _ in zip(queries, budget, strict=False))

    learner = Learner(Centroids(), PAIRS, {}, journal)
    return list(learner.run(SMALL.seed_size, plan(SMALL), oracle))


def test_the_rounds_follow_the_paper():
    journal = Journal()
    assert run(journal) == [0, 1, 2, 3]
    asked = Counter((answer.round, answer.strategy) for answer in journal.answers.values())
    mixed = {(number, strategy.__name__): 1 for number in (1, 2) for strategy in strategies.MIXED}
    assert asked == {(0, "seed"): 6, **mixed, (3, "least_confidence"): 3}


@pytest.mark.parametrize("patience", [1, 4, 6, 7, 11])
def test_stopping_and_resuming_changes_nothing(tmp_path, patience):
    whole, path = Journal(), tmp_path / "labels.jsonl"
    run(whole)
    for _ in range(0, len(whole.answers), patience):
        run(Journal(path), patience)
    assert list(Journal(path).answers.values()) == list(whole.answers.values())


def test_the_journal_survives_a_torn_line_and_an_editor(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('{"source": "é", "translation": "a", "label": true}\r\n{"sour', "utf-16")
    Journal(path).add(text_pair("b", "c"), Label.FALSE)
    assert Journal(path).labels() == {text_pair("é", "a"): "TRUE", text_pair("b", "c"): "FALSE"}


@pytest.mark.parametrize(
    ("field", "message"), [('"label": "maybe"', "line 1"), ('"label": 1, "version": 9', "newer")]
)
def test_a_journal_that_cannot_be_read_is_left_alone(tmp_path, field, message):
    path, line = tmp_path / "labels.jsonl", f'{{"source": "a", "translation": "b", {field}}}'
    path.write_text(line)
    with pytest.raises(InputError, match=message):
        Journal(path)
    assert path.read_text() == line


def test_a_simulated_seed_is_a_third_positive():
    assert Counter(simulation.draw_seed(LABELS, 12, 0).values()) == {"TRUE": 4, "FALSE": 8}


def test_curves_start_together_and_never_see_their_test_fold():
    class Watchful(Centroids):
        def _fit(self, pairs, labels, seed):
            self.seen = set(pairs)
            super()._fit(pairs, labels, seed)

        def predict(self, pairs):
            assert self.seen.isdisjoint(pairs)
            return super().predict(pairs)

    pairs = [Pair(p.source, p.translation, Locale("fr"), Locale("en")) for p in PAIRS]
    examples = [Example(str(n), pair, TRUTH[n], fold=n % 3) for n, pair in enumerate(pairs)]
    points = list(learning_curves(examples, Watchful(), 1, SMALL))
    active, random = points[:4], points[4:]
    assert [p.labels for p in active] == [p.labels for p in random] == [6, 11, 16, 19]
    assert active[0][1:] == random[0][1:]


@pytest.mark.parametrize("recipe", Recipe)
def test_a_recipe_learns_and_is_the_same_once_saved(tiny, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(finetuned, "_REGIMEN", Regimen(10, batch_size=8, learning_rate=1e-3))
    classifier = recipes.untrained(recipe, Settings())
    classifier.fit(PAIRS[:32], TRUTH[:32])
    predicted = classifier.predict(PAIRS[32:])
    assert simulation.scores(TRUTH[32:], predicted).auc > 0.95
    recipes.save(classifier, recipe, Settings(), tmp_path)
    loaded = recipes.load(tmp_path, Settings(aligner="not/the-one-it-was-trained-on"))
    assert loaded.predict(PAIRS[32:]) == pytest.approx(predicted)
    assert loaded.predict([]) == []


def test_a_batch_without_padding_is_what_bert_computes(tiny_bert):
    bert = load_encoder(tiny_bert)
    ids, types = [[2, 7, 3, 9, 3], [2, 8, 3]], [[0, 0, 0, 1, 1], [0, 0, 1]]
    expected = [
        bert(torch.tensor([row]), token_type_ids=torch.tensor([kinds])).pooler_output
        for row, kinds in zip(ids, types, strict=True)
    ]
    torch.testing.assert_close(finetuned._Network(bert).eval()(ids, types), torch.cat(expected))


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.1)(torch.ones(301, 333))
    assert float((dropped == 0).float().mean()) == pytest.approx(0.1, abs=0.005)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (None, "not a classifier"),
        ({"explicitate": "9"}, "newer"),
        ({"explicitate": "1", "recipe": "other", "encoder": "x"}, "not a classifier"),
    ],
)
def test_another_file_is_no_classifier(tmp_path, metadata, message):
    with pytest.raises(InputError, match="train writes one"):
        recipes.load(tmp_path, Settings())
    save_file({"x": np.zeros(1)}, tmp_path / recipes.MODEL_FILE, metadata)
    with pytest.raises(InputError, match=message):
        recipes.load(tmp_path, Settings())


def test_train_asks_takes_an_answer_back_and_resumes(invoke, tiny, tmp_path, monkeypatch):
    write_rows(tmp_path / "in.jsonl", [row | {"label": ""} for row in ROWS])

    def session(keys):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(keys.split()) + "\n"))
        status, _, err = invoke("train", "in.jsonl", "-o", "model", *SMALL_OPTIONS)
        assert status == 0
        return err, list(Journal(tmp_path / "model" / "labels.jsonl").labels().values())

    err, labels = session("t back F what d q")
    assert labels == ["FALSE", "DISCARD"]
    assert "Answer t, f, d, b or q." in err
    assert "no model yet" in err
    err, labels = session("t f f t f")
    assert (len(labels), "Round 1, pair 2 of 5" in err) == (7, True)
    assert len(recipes.load(tmp_path / "model", Settings()).predict(PAIRS)) == len(PAIRS)


def test_train_learns_from_a_spreadsheet_without_asking(invoke, tiny, tmp_path):
    cells = [f"{r['source']};{r['translation']};{'WAHR' if r['label'] else 'falsch'}" for r in ROWS]
    (tmp_path / "in.csv").write_text("\n".join(["Source;Translation;Gold", *cells]))
    status, out, _ = invoke("train", "in.csv", "-o", "model", "--label-column", "gold")
    assert (status, out) == (0, "Round 0: 15 TRUE, 45 FALSE, 0 DISCARD\n")


def test_the_pool_is_the_same_sample_whatever_the_order_and_the_repeats(tmp_path):
    def pool(rows):
        path = write_rows(tmp_path / "in.jsonl", [row | {"label": None} for row in rows])
        return read_pool(path, Defaults.of(Settings()), "label", 7).unlabelled

    assert len(set(pool(ROWS))) == 7
    assert pool(ROWS[::-1] * 3) == pool(ROWS)


def test_train_never_learns_from_a_test_row(invoke, tiny, tmp_path):
    (tmp_path / "model").mkdir()
    write_rows(tmp_path / "model" / "labels.jsonl", ROWS[:2])
    write_rows(tmp_path / "in.jsonl", ROWS[2:])
    write_rows(tmp_path / "test.jsonl", ROWS[:8])
    _, out, _ = invoke("train", "in.jsonl", "-o", "model", "--test", "test.jsonl")
    assert out.startswith("Round 0: 13 TRUE, 39 FALSE, 2 DISCARD;")


def test_train_simulates_on_rows_that_it_holds_out(invoke, tiny, tmp_path):
    write_rows(tmp_path / "in.jsonl", ROWS)
    status, out, err = invoke("train", "in.jsonl", "-o", "model", "--simulate", *SMALL_OPTIONS)
    assert (status, len(out.splitlines()), "Held out 15 pairs" in err) == (0, 3, True)
    assert out.startswith("Round 0: 2 TRUE, 4 FALSE, 0 DISCARD; accuracy ")
    assert [path.name for path in (tmp_path / "model").iterdir()] == ["model.safetensors"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("false.jsonl -o model", "no pair is labelled TRUE, and"),
        ("false.jsonl -o model --simulate", "no pair is labelled TRUE, and"),
        ("in.jsonl -o model --label-column gold", "no labels in a column named gold"),
        ("blank.jsonl -o model --no-ask", "no pair is labelled TRUE or FALSE"),
        ("in.jsonl -o model --test true.jsonl", "the test rows need"),
        ("in.jsonl -o in.jsonl", "cannot make the folder"),
    ],
)
def test_train_says_what_to_do(invoke, tiny, tmp_path, arguments, message):
    write_rows(tmp_path / "in.jsonl", ROWS)
    write_rows(tmp_path / "false.jsonl", ROWS[1:4])
    write_rows(tmp_path / "blank.jsonl", [ROWS[0] | {"label": None}])
    write_rows(tmp_path / "true.jsonl", ROWS[:1])
    status, _, err = invoke("train", *arguments.split())
    assert (status, (tmp_path / "model").exists()) == (2, False)
    assert message in err
