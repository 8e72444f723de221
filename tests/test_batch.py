"""Stopping, resuming and sharing."""

import errno
import json
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate import ExplicitateError, InputError, ModelError, Result, Segment
from explicitate.batch.progress import Progress
from explicitate.batch.summary import Summary
from explicitate.core.sqlite import connect
from explicitate.formats import jsonl
from explicitate.knowledge.base import Unfetched
from explicitate.knowledge.entity import Entity
from explicitate.knowledge.store import Store
from explicitate.languages import Language
from explicitate.llm.protocol import Reply
from tests.model_server import scripted, serving
from tests.world import ENTITIES, ScriptedModel, explicitator, write_rows

TEXTS = ["We met Varnac.", "We saw the Vourze.", "We left Brenac.", "We met Varnac again."]
ROWS = [{"id": n, "doc": n % 6, "translation": TEXTS[n // 6]} for n in range(24)]
NO_MODELS = ["--system", "rules", "--types", "MEAS-CONV"]


@pytest.fixture
def folder(tmp_path):
    write_rows(tmp_path / "in.jsonl", ROWS)
    return tmp_path


@pytest.fixture
def run(home, folder):
    def run(output="out.jsonl", on_result=None, **settings):
        agent = explicitator(home, **{"batch_size": 4, "placement": "footnote"} | settings)
        return agent.run_file(folder / "in.jsonl", folder / output, on_result=on_result)

    return run


def stop(run, after, **settings):
    results = iter(range(after, -1, -1))

    def on_result(_):
        if not next(results):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(on_result=on_result, **settings)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_scattered_rows_of_a_document_keep_their_order_and_their_memory(run, folder):
    summary = run()
    rows = [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]
    assert [row["id"] for row in rows] == list(range(24))
    assert [row["text"] for row in rows[5::6]] == [
        "We met Varnac[1].",
        "We saw the Vourze[2].",
        "We left Brenac[3].",
        "We met Varnac again.",
    ]
    assert (summary.edits, summary.types.total(), summary.skipped["repeat"]) == (18, 18, 6)


@pytest.mark.parametrize(("after", "saved"), [(3, 0), (4, 4), (14, 12), (23, 20)])
def test_a_resumed_run_equals_an_unbroken_one(run, folder, after, saved):
    unbroken = run("unbroken.jsonl")
    stop(run, after)
    assert not (folder / "out.jsonl").exists()
    redone = []
    summary = run(on_result=redone.append, concurrency=2)
    assert (summary.resumed, len(redone)) == (saved, 24 - saved)
    assert (summary.skipped, summary.withheld_names) == (unbroken.skipped, unbroken.withheld_names)
    assert (folder / "out.jsonl").read_bytes() == (folder / "unbroken.jsonl").read_bytes()
    assert names(folder) == ["in.jsonl", "out.jsonl", "unbroken.jsonl"]


def test_progress_is_private(run, folder):
    stop(run, 9)
    assert (folder / ".out.jsonl.resume").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("change", ["input", "setting", "glossary", "pack"])
def test_a_change_starts_anew(run, folder, caplog, change):
    glossary = folder / "glossary.tsv"
    glossary.write_text("term\trule\n")
    stop(run, 9, glossary=glossary)
    if change == "input":
        write_rows(folder / "in.jsonl", ROWS[::-1])
    if change == "glossary":
        glossary.write_text("term\trule\nVarnac\tnever\n")
    others = {"setting": {"length": "short"}, "pack": {"entities": ENTITIES[1:]}}
    assert run(glossary=glossary, **others.get(change, {})).resumed == 0
    assert "have changed" in caplog.text
    assert names(folder) == ["glossary.tsv", "in.jsonl", "out.jsonl"]


def test_a_mistyped_option_loses_no_progress(run):
    stop(run, 9)
    stop(run, 5, length="short")
    assert run().resumed == 8


def test_an_input_that_changes_meanwhile_gives_no_output(run, folder):
    with pytest.raises(InputError, match="changed during the run"):
        run(on_result=lambda _: write_rows(folder / "in.jsonl", ROWS[::-1]))
    assert not (folder / "out.jsonl").exists()


def test_a_second_run_to_the_same_output_is_refused(run):
    def intrude(_):
        with pytest.raises(ExplicitateError, match="another run is writing"):
            run()

    assert run(on_result=intrude).edits == 18


def test_a_dead_model_stops_the_run_and_keeps_its_progress(run):
    model = ScriptedModel()

    def dying(request):
        if len(model.requests) > 7:
            raise ModelError("gone")
        return model.answer(request)

    model.reply = dying
    with pytest.raises(ModelError):
        run(model=model)
    summary = run()
    assert (summary.resumed > 0, summary.edits) == (True, 18)


def test_a_disk_that_fills_while_the_output_is_written_loses_nothing(run, folder, monkeypatch):
    def fill(lines, draft):
        draft.write_text(next(lines))
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(jsonl, "write_text", fill)
        with pytest.raises(OSError, match="No space"):
            run()
    assert names(folder) == [".out.jsonl.resume", "in.jsonl"]
    assert run().resumed == 24


def test_a_disk_that_fills_midway_stops_the_run_cleanly(invoke, folder, home):
    write_rows(folder / "in.jsonl", ROWS * 2 + [{"translation": "Hello."}] * 200)
    command = ["run", "in.jsonl", "-o", "out.jsonl", *NO_MODELS]
    (home / "config.toml").write_text("batch_size = 4")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        status, _, err = invoke(*command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, "Progress is saved" in err, "is the disk full?" in err) == (1, True, True)
    status, _, err = invoke(*command)
    assert (status, "Resuming after" in err, "248 segments" in err) == (0, True, True)


@pytest.mark.fitted  # As the other process is.
def test_a_killed_process_resumes(invoke, folder, home):
    write_rows(folder / "pack.jsonl", ENTITIES)
    (home / "config.toml").write_text("batch_size = 4\ncache = false\nmodel = 'llama'")

    def killing(path, body):
        if len(seen) == 8:
            process.kill()
        return scripted(path, body)

    with serving(killing) as (url, seen):
        command = ["run", "in.jsonl", "--knowledge", "pack.jsonl", "--base-url", url, "-o"]
        process = subprocess.Popen([sys.executable, "-m", "explicitate", *command, "out.jsonl"])
        assert process.wait() == -signal.SIGKILL
        status, _, err = invoke(*command, "out.jsonl")
        invoke(*command, "unbroken.jsonl")
    assert (status, "Resuming after" in err, "Model: " in err) == (0, True, True)
    assert Path("out.jsonl").read_text() == Path("unbroken.jsonl").read_text()


def test_a_store_can_be_created_by_several_at_once(tmp_path):
    together = Barrier(4, timeout=60)

    def create(_):
        for number in range(25):
            together.wait()
            with closing(
                connect(tmp_path / f"{number}", "CREATE TABLE IF NOT EXISTS t (a);", 1)
            ) as db:
                (mode,) = db.execute("PRAGMA journal_mode").fetchone()
        return mode

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(create, range(4))) == ["wal"] * 4


@settings(max_examples=30)
@given(st.lists(st.sampled_from([None, "a", "b", "c"]), max_size=20), st.integers(1, 6))
def test_units_hold_whole_documents_and_every_segment_once(tmp_path_factory, docs, size):
    segments = [Segment(str(number), doc=doc) for number, doc in enumerate(docs)]
    with closing(Progress(tmp_path_factory.mktemp("run") / "progress")) as progress:
        progress.plan(segments, size)
        for unit in reversed(progress.units(done=False)):
            held = list(progress.segments(unit))
            names = {segment.doc for segment in held}
            assert len(held) <= size or len(names) == 1
            for name in names - {None}:
                assert [s for s in held if s.doc == name] == [s for s in segments if s.doc == name]
            results = [Result.of(segment.translation) for segment in held]
            progress.save(unit, results, lambda: Unfetched(set(), set()))
        assert [result.text for result in progress.results()] == [s.translation for s in segments]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "none/out.jsonl"], "cannot write none/out.jsonl"),
        (["-o", "out.jsonl", "--report", "none/a.html"], "cannot write none/a.html"),
        (["-o", "out.jsonl", "--report", "in.jsonl"], "is an input"),
        (["-o", "out.jsonl", "--report", "a.txt"], "must end in .html"),
        (["-o", "out.jsonl", "--workers", "2"], "needs --ray"),
        (["-o", "out.jsonl", "--translation-column", "en"], "no column named en"),
    ],
)
def test_what_would_fail_at_the_end_is_refused_at_the_start(invoke, folder, options, message):
    status, _, err = invoke("run", "in.jsonl", *options)
    assert (status, message in err, names(folder)) == (2, True, ["in.jsonl"])


def test_bad_rows_are_named_and_give_status_3(invoke, folder):
    with (folder / "in.jsonl").open("a") as file:
        file.write("oops\n" * 25)
    status, _, err = invoke("run", "in.jsonl", "-o", "out.jsonl", *NO_MODELS)
    assert (status, len(Path("out.jsonl").read_text().splitlines())) == (3, 49)
    assert "25 segments could not be processed.\n  line 25: not JSON" in err
    assert err.endswith("and 5 more\n")


def test_a_segment_that_the_model_fails_on_is_named(run, folder):
    write_rows(folder / "in.jsonl", [{"translation": "Hello."}, {"source": "Bonjour."}])
    summary = run(model=ScriptedModel(reply=lambda _: Reply("", "overflow")))
    assert summary.problems == ["segment 2: the model gave no translation"]


def test_the_report_shows_the_evidence(home, folder):
    explicitator(home).run_file(folder / "in.jsonl", folder / "out.jsonl", report=folder / "a.html")
    assert "French painter and engraver" in (folder / "a.html").read_text()


def test_every_option_reaches_its_setting(invoke, monkeypatch):
    given = {"context": "A gala", "amount": "sparing", "max_words": 3, "line_length": 30}
    seen = []
    monkeypatch.setattr("explicitate.api.run_job", lambda job, *_: seen.append(job) or Summary())
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    invoke("run", "a.csv", "-o", "b.csv", *flags, "--replace", "--types=ent-desc", "--doc-column=x")
    defaults = seen[0].defaults
    assert defaults.settings.model_dump(include=set(given)) == given
    assert (defaults.settings.replace, defaults.settings.types) == (True, {"ENT-DESC"})
    assert (defaults.layout.columns, defaults.audience_is_given) == ({"doc": "x"}, False)


def test_a_copy_of_a_store_can_follow_it(tmp_path):
    store, copy = Store(tmp_path / "store"), Store()
    store.put([Entity(id="a"), Entity(id="b")])
    store.back_up(tmp_path / "backup")
    mark = copy.restore(tmp_path / "backup")
    assert list(copy) == list(store)
    store.put([Entity(id="b", sitelinks=3)])
    assert [json.loads(data) for _, data in store.changes(mark)] == [{"id": "b", "sitelinks": 3}]


def test_the_tokenizer_does_not_remember_every_word(monkeypatch):
    monkeypatch.setattr("explicitate.languages._WORDS_KEPT", 2000)
    english = Language("en")
    english.tokens(" ".join(f"w{number}" for number in range(2001)))
    assert [token.text for token in english.tokens("It's new.")] == ["It", "'s", "new", "."]
    assert len(english.nlp.vocab) < 2000
