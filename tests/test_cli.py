import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from tests.model_server import serving
from tests.wikimedia.standin import StandIn, item
from tests.world import ENTITIES, SHARED, write_rows

ROOT = Path(__file__).parents[1]


@pytest.fixture
def cli(invoke, tmp_path):
    write_rows(tmp_path / "pack.jsonl", ENTITIES)
    return invoke


@pytest.fixture
def served(monkeypatch):
    with serving() as (url, _):
        monkeypatch.setenv("EXPLICITATE_BASE_URL", url)
        yield


def test_text_goes_to_stdout_and_sources_and_notices_to_stderr(cli, served):
    status, out, err = cli(
        "text", "[b]We met Varnac.", "--from", "FR", "--knowledge", "pack.jsonl", "--trace"
    )
    assert (status, out) == (0, "[b]We met the French painter and engraver Varnac.\n")
    assert "Varnac: French painter and engraver (pack https://www.wikidata.org/wiki/Q901)" in err
    assert "Varnac | read |" in err
    assert "--online would look up 1 name" in err


def test_import_run_export_and_replay(cli, served, monkeypatch, tmp_path):
    write_rows(tmp_path / "in.jsonl", [{"translation": "We left Brenac.", "from": "fr"}])
    assert cli("kb", "import", "pack.jsonl")[0] == 0
    assert json.loads(cli("kb", "show", "Varnac")[1])["id"] == "Q901"
    status, _, err = cli("run", "in.jsonl", "-o", "out.jsonl")
    assert (status, "1 edit in 1 segment" in err) == (0, True)
    assert cli("kb", "export", "used.jsonl", "--for", "in.jsonl")[0] == 0
    used = {json.loads(line)["id"] for line in Path("used.jsonl").read_text().splitlines()}
    assert used == {"Q903", "Q904", "Q142", "Q515", "Q907"}
    monkeypatch.setenv("EXPLICITATE_HOME", str(tmp_path / "elsewhere"))
    cli("run", "in.jsonl", "-o", "again.jsonl", "--knowledge", "used.jsonl")
    assert Path("again.jsonl").read_text() == Path("out.jsonl").read_text()


def test_a_dump_is_imported_through_its_filters(cli):
    items = [item("Q1", "Vell", "river", editions=9), item("Q2", "Quorvath", "hill", editions=1)]
    Path("dump.json").write_text("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")
    assert cli("kb", "import", "dump.json", "--languages", "en,fr", "--min-sitelinks", "5")[0] == 0
    assert [bool(cli("kb", "show", name)[1]) for name in ("Vell", "Quorvath")] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["text", "a", "--from", "french"], "unknown language 'french'"),
        (["text", "a", "--audience", "en-XY"], "unknown region in 'en-XY'"),
        (["text", "a", "--base-url", "localhost:8000"], "is not an http"),
        (["text", "a", "--knowledge", "none.jsonl"], "cannot read none.jsonl"),
        (["text", "a", "--glossary", "none.tsv"], "cannot read none.tsv"),
        (["text"], "give a passage"),
        (["run", "none.txt", "-o", "out.txt"], "cannot read none.txt"),
        (["run", "pack.jsonl", "-o", "./pack.jsonl"], "is the input"),
        (["run", "pack.jsonl", "-o", "out.jsonl"], "pack.jsonl, line 1"),
        (["kb", "import", "none.jsonl"], "none.jsonl"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n"), message in err) == (2, "", 1, True)
    assert os.listdir() == ["pack.jsonl"]  # noqa: PTH208


def test_an_unreachable_model_server_gets_one_line_and_status_1(cli):
    with serving() as (url, _):
        pass
    status, out, err = cli("text", "We met Varnac.", "--knowledge", "pack.jsonl", "--base-url", url)
    assert (status, out) == (1, "")
    assert err.splitlines()[-1].startswith(f"error: cannot reach the model server at {url}/v1")


def test_a_failed_look_up_is_counted_and_exits_3(cli, served, monkeypatch):
    with StandIn([]) as wiki:
        for name, value in wiki.settings.items():
            if name != "contact":
                monkeypatch.setenv(f"EXPLICITATE_{name.upper()}", str(value))
        for service in ("wikidata", "wikipedia", "sparql"):
            wiki.fail(service, "503")
        status, out, err = cli(
            "text", "Varnac met Quorvath.", "--knowledge", "pack.jsonl", "--json"
        )
    result = json.loads(out)
    assert (status, result["skipped"][0]["reason"], len(result["edits"])) == (3, "lookup-failed", 1)
    assert "2 names could not be looked up" in err
    assert "EXPLICITATE_CONTACT" in err


def test_a_terminal_is_asked_for_consent_once(home):
    def in_terminal(typed):
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        command = [sys.executable, "-m", "explicitate", "text", "it rained"]
        subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=120)
        shown = os.read(ours, 10_000).decode()
        os.close(ours), os.close(theirs)
        return shown

    assert "Look names up online?" in in_terminal(b"n\n")
    assert (home / "config.toml").read_text() == "online = false\n"
    assert "online" not in in_terminal(b"")


def test_converting_alone_imports_no_model_and_leaves_torch_importable():
    code = """if True:
        import contextlib, importlib.util, sys
        from explicitate.cli.main import main
        with contextlib.suppress(SystemExit):
            main()
        assert not {"torch", "transformers", "spacy.lang.fr"} & set(sys.modules)
        assert importlib.util.find_spec("torch")
    """
    text = ["She ran 10 km to Paris, on the route.", "--source", "Elle a couru 10 km à Paris."]
    command = [sys.executable, "-c", code, "text", *text, "--from", "fr", "--offline"]
    command += ["--types", "MEAS-CONV"]
    assert "10 km (6.2 miles)" in subprocess.check_output(command, text=True)


def test_help_imports_nothing_heavy():
    heavy = {"torch", "spacy", "pydantic", "langgraph"}
    code = f"import sys, explicitate.cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.default_model
def test_the_default_model_end_to_end(cli, tmp_path):
    import re

    passage = (ROOT / "examples" / "passage.txt").read_text().strip()
    patterns = {
        "Castres": "France",
        "Jaurès": "socialist",
        "Garonne": "river",
        "Humanité": "newspaper",
    }
    rows = [{"from": "fr", "translation": passage, "explain": patterns, "leave": ["Paris"]}]
    packs = ["--knowledge", ROOT / "examples" / "pack.jsonl"]
    if SHARED.exists():
        cases = map(json.loads, (SHARED / "cases" / "names.jsonl").read_text().splitlines())
        rows += cases
        packs += ["--knowledge", SHARED / "data" / "knowledge.jsonl.gz"]
    assert (
        cli("run", write_rows(tmp_path / "in.jsonl", rows), "-o", "out.jsonl", "--offline", *packs)[
            0
        ]
        == 0
    )
    for row in map(json.loads, Path("out.jsonl").read_text().splitlines()):
        edited = {
            row["translation"][edit["start"] : edit["end"]]: edit["text"] for edit in row["edits"]
        }
        for words, pattern in row.get("explain", {}).items():
            assert any(
                words in span and re.search(pattern, text, re.I) for span, text in edited.items()
            ), row
        assert not any(words in span for words in row.get("leave", []) for span in edited), row
        assert not re.search(row.get("never", "(?!)"), row["text"]), row
