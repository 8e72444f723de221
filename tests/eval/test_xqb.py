import json

import pytest

from explicitate.agents.evaluator.guesser import Guesser
from explicitate.core.errors import InputError, ModelError
from explicitate.core.settings import Settings
from explicitate.eval import guessing
from explicitate.eval.measures import win_probability
from explicitate.eval.scoring import score
from explicitate.llm.protocol import Reply
from tests.eval.quiz import QUESTIONS, Player, play, write_outputs
from tests.world import write_rows

# With a clue in the first word rather than the last, question 1 is won at 5/23 instead of the end.
EARLIER = win_probability(5 / 23) - win_probability(1)


def test_gains_by_hand(tmp_path, helpful):
    [[row]] = score([play(tmp_path, [helpful])])
    assert (row.n, row.edited.n, row.missing) == (3, 2, 1)
    assert row.baseline == pytest.approx(
        {
            "ew": 2 * 0.3806 / 3,
            "ew_averaged": 2 * 0.6 * 0.3806 / 3,
            "ewo": 2 * 0.3806 / 3,
            "accuracy": 2 / 3,
            "logprob": (-4 - 4 - 5) / 3,
        }
    )
    assert row.gain["ew"].value == pytest.approx(EARLIER / 3)
    assert row.gain["ew"].relative == pytest.approx(EARLIER / (2 * 0.3806))
    assert (row.gain["ew"].low, row.gain["ew"].high) == pytest.approx((0, EARLIER))
    assert row.edited.gain["ew"].value == pytest.approx(EARLIER / 2)
    averaged = (0.8 * win_probability(5 / 23) - 0.6 * 0.3806) / 3
    assert row.gain["leak_free"].value == pytest.approx(averaged)
    assert row.gain["logprob"].value == pytest.approx(1)
    assert (row.glosses.added_words, row.glosses.words_per_gloss) == (5, 2.5)
    assert row.accuracy_by_position["system"] == pytest.approx([0, *[1 / 3] * 6, 2 / 3])


def test_a_gloss_that_names_the_answer_earns_no_leak_free_gain(tmp_path, leaky):
    [[row]] = score([play(tmp_path, [leaky])])
    assert row.gain["ew"].value == pytest.approx(EARLIER / 3)
    assert row.glosses.leak_share == 0.5
    assert {gain.value for gain in row.leak_free.gain.values()} == {0}


def test_an_identical_system_gains_exactly_nothing(tmp_path, helpful):
    twin = tmp_path / "twin.jsonl"
    twin.write_bytes((tmp_path / "helpful.jsonl").read_bytes())
    run = play(tmp_path, ["none", helpful, str(twin)])
    for row in (score([run])[0][0], score([run], against="helpful")[0][1]):
        assert {(gain.value, gain.low, gain.high) for gain in row.gain.values()} == {(0, 0, 0)}


def test_the_guesser_sees_nothing_but_each_prefix_once(tmp_path):
    edit = {"start": 0, "end": 5, "text": "Tarno (river)", "reason": "SECRET"}
    edit["evidence"] = [{"source": "SECRET", "text": "SECRET"}]
    rows = [{"id": 1, "translation": QUESTIONS[0][1], "edits": [edit]}]
    write_rows(tmp_path / "SECRET.jsonl", rows)
    player = Player()
    play(tmp_path, [str(tmp_path / "SECRET.jsonl"), "none"], player)
    texts = [question[1] for question in QUESTIONS]
    prefixes = [text[:end] for text in texts for end in (5, 11, 17, 23)]
    prefixes += [f"Tarno (river){texts[0][5:end]}" for end in (5, 11, 17, 23)]
    [asked] = player.calls
    assert sorted(asked) == sorted(map(Guesser(player, "en").prompt, prefixes))
    assert {text for _, text in player.scored} == {" Veldania", " Quillfish", " Orsk Abbey"}


@pytest.mark.parametrize(("task", "column"), [("english", 1), ("source", 2)])
def test_a_system_gets_the_tasks_text_and_never_the_answer(tmp_path, task, column):
    class Rewriter(Player):
        def generate(self, requests):
            self.calls += [request.prompt for request in requests]
            self.usage.requests += len(requests)
            return [Reply(r.prompt[-1].content.replace("Tarno", "Tarno river")) for r in requests]

    rewriter = Rewriter()
    [[row]] = score([play(tmp_path, ["plain"], system_model=rewriter, task=task)])
    assert [chat[-1].content for chat in rewriter.calls] == [q[column] for q in QUESTIONS]
    assert "Veldania" not in str(rewriter.calls)
    assert (row.glosses.added_words, row.cost.requests, row.cost.cached) == (1, 3, 0)
    assert row.gain["leak_free"].value > 0


def test_every_name_is_glossed_from_the_evidence_without_a_model(tmp_path):
    river = {"id": "Q1", "labels": {"en": "Tarno"}, "descriptions": {"en": "river in Poland"}}
    write_rows(tmp_path / "pack.jsonl", [river])
    settings = Settings.load(knowledge=tmp_path / "pack.jsonl")
    run = play(tmp_path, ["every-name"], settings=settings)
    [trial] = run.trials
    assert [c.after for r in trial.readings for c in r.changes] == [" (river in Poland)"]
    assert trial.cost.requests == 0
    assert run.signature.knowledge[0].startswith("pack.jsonl@")


def test_a_killed_run_resumes_and_a_finished_one_asks_nothing(tmp_path, monkeypatch):
    class Killed(Player):
        def generate(self, requests):
            if self.calls:
                raise KeyboardInterrupt
            return super().generate(requests)

    monkeypatch.setattr(guessing, "CHUNK_PREFIXES", 4)
    with pytest.raises(KeyboardInterrupt):
        play(tmp_path, ["none"], Killed())
    second, third = Player(), Player()
    resumed, again = (play(tmp_path, ["none"], player) for player in (second, third))
    assert [len(call) for call in second.calls] == [4, 4]
    assert (third.calls, third.scored, again.guessing.cached) == ([], [], 24)
    assert resumed.trials == again.trials


def test_a_back_end_that_cannot_score_loses_only_that_measure(tmp_path, helpful):
    class Unscoring(Player):
        def score(self, continuations):
            raise ModelError("no echo")

    [[row]] = score([play(tmp_path, [helpful], Unscoring())])
    assert (row.system["logprob"], row.gain["logprob"]) == (None, None)
    assert row.gain["ew"].value == pytest.approx(EARLIER / 3)


def test_a_back_end_without_probabilities_is_an_error(tmp_path):
    class Mute(Player):
        def generate(self, requests):
            return [Reply(" Veldania")] * len(requests)

    with pytest.raises(ModelError, match="no log-probabilities"):
        play(tmp_path, ["none"], Mute())


def test_the_papers_positions_are_the_ends_of_names(tmp_path):
    run = play(tmp_path, ["none"], rules="paper", positions=None)
    assert run.items[0].positions == [5, 23]


def test_sets_pool_in_the_english_task_if_they_were_played_alike(tmp_path, helpful, caplog):
    es, pl = (play(tmp_path, [helpful], lang=lang) for lang in ("es", "pl"))
    *_, [pooled] = score([es, pl])
    assert (pooled.title, pooled.n) == ("XQB-es + XQB-pl, English task", 6)
    assert pooled.gain["ew"].value == pytest.approx(EARLIER / 3)
    assert pooled.gain["ew"].high < EARLIER
    pl.signature.guesser = "another"
    assert len(score([es, pl])) == 2
    assert "helpful is not pooled" in caplog.text


def row(**fields):
    return json.dumps({"id": "1", "translation": QUESTIONS[0][1], "edits": []} | fields)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (row(translation="Other words"), "line 1: translation is not the text of question 1"),
        (row(text="Other words"), "does not give text"),
        (row(edits=None), "needs edits or text"),
        (row(edits=[{"start": 9, "end": 99, "text": ""}]), "out of order or range"),
        (row(id="9"), "no row whose id is a question"),
        (f"{row()}\n{row()}", "line 2: a second row"),
        ("{", "line 1: Invalid JSON"),
    ],
)
def test_bad_outputs_are_refused_before_any_model_runs(tmp_path, content, message):
    (tmp_path / "out.jsonl").write_text(content)
    player = Player()
    with pytest.raises(InputError, match=message):
        play(tmp_path, ["plain", str(tmp_path / "out.jsonl")], player)
    assert player.calls == []


def test_outputs_may_give_only_the_new_text(tmp_path):
    (tmp_path / "out.jsonl").write_text(row(edits=None, text="Tarno river flows north there"))
    expected = write_outputs(tmp_path / "edits.jsonl", {"1": " river"})
    [[diffed, edited]] = score([play(tmp_path, [str(tmp_path / "out.jsonl"), expected])])
    assert diffed.system["accuracy"] == edited.system["accuracy"]
    assert diffed.glosses == edited.glosses
