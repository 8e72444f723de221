import json
import re
import subprocess
import sys

import pytest

from explicitate.llm.protocol import Request
from tests.eval.quiz import Player, play, write_outputs, write_set
from tests.model_server import serving


def guessing(path, body):
    """A server that guesses, but does not score prompts."""
    if path.endswith("/models"):
        return 200, {"data": [{"id": "llama"}]}
    if body.get("echo"):
        return 400, "echo is not supported"
    [reply] = Player().generate([Request(body["prompt"], 1)])
    texts, logprobs, _ = zip(*reply.tokens, strict=True)
    choice = {"text": reply.text, "logprobs": {"tokens": texts, "token_logprobs": logprobs}}
    return 200, {"choices": [choice]}


def test_eval_prints_one_object_and_keeps_the_two_models_apart(cli, tmp_path):
    def rewriting(path, body):
        content = body["messages"][-1]["content"].replace("Tarno", "Tarno river")
        return 200, {"choices": [{"message": {"content": content}}]}

    write_set(tmp_path)
    with serving(guessing) as (guesser, guessed), serving(rewriting) as (system, rewritten):
        status, out, err = cli(
            f"eval xqb --data . --lang es --system plain --json --base-url {guesser} "
            f"--system-base-url {system} --system-model writer"
        )
    result = json.loads(out)
    assert (status, result["n"]) == (0, 3)
    assert result["system"]["ew"] > result["baseline"]["ew"]
    gain = result["gain"]["leak_free"]
    assert gain["low"] < gain["value"] < gain["high"]
    assert {body["model"] for *_, body in guessed if body} == {"llama"}
    assert {body["model"] for *_, body in rewritten} == {"writer"}
    assert "without the right answer's log-probability" in err


def test_compare_evaluates_systems_too(cli, tmp_path, helpful):
    write_set(tmp_path)
    with serving(guessing) as (url, _):
        status, out, err = cli(
            f"compare --data . --system {helpful} --system irrelevant --base-url {url}"
        )
    assert status == 0
    assert re.search(r"\| irrelevant +\| +2 \| +5 \|", out)
    assert "helpful lacks 1 of 3 questions, which count as unedited" in err
    assert "irrelevant" in (tmp_path / "report.html").read_text()


def test_compare_on_saved_runs_imports_no_model(saved, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "explicitate", "compare", saved, "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [json.loads(line)["name"] for line in done.stdout.splitlines()] == ["helpful", "leaky"]
    assert not re.search(r"\| +(torch|transformers|spacy)$", done.stderr, re.MULTILINE)


def test_saved_runs_are_rescored_by_half_and_under_other_rules(cli, saved):
    def first(options):
        return json.loads(cli(f"compare {saved} --json {options}")[1].splitlines()[0])

    assert first("--split tune")["n"] + first("--split test")["n"] == 3
    assert first("--rules paper")["baseline"]["ewo"] == pytest.approx(0.3806)


def test_the_report_stands_alone_and_shows_markup_as_text(cli, tmp_path):
    outputs = write_outputs(tmp_path / "<img>.jsonl", {"1": " </script><img src=x>"})
    (tmp_path / "run.json").write_text(play(tmp_path, [outputs]).model_dump_json())
    assert cli("compare run.json -o out.html")[0] == 0
    page = (tmp_path / "out.html").read_text()
    assert "&lt;img&gt;" in page
    assert not re.search(r"<img|https?://|<link|@import", page)
    assert page.count("</script>") == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval xqb --data nowhere -o out", "cannot read nowhere/xqb/xqb_es.json"),
        ("eval xqb --data . --lang pl -o out", "is not an XQB set"),
        ("eval xqb --data . --system agnet -o out", "neither a file nor one of agent"),
        ("eval xqb --data . --system irrelevant -o out", "from another --system"),
        ("eval xqb --data . --system none --system none -o out", "two systems are named none"),
        ("eval xqb --data . --system leaky.jsonl --task source -o out", "--lang and --task"),
        ("eval xqb --data . --system leaky.jsonl -o leaky.jsonl", "is an input"),
        ("eval xqb --data . -o nowhere/out", "cannot write"),
        ("compare -o out", "give runs"),
        ("compare leaky.jsonl -o out", "is not a run"),
        ("compare newer.json -o out", "newer explicitate"),
        ("compare run.json --against agent -o out", "no system named agent"),
        ("compare run.json --limit 2 -o out", "need --system"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(cli, saved, tmp_path, line, message):
    (tmp_path / "xqb/xqb_pl.json").write_text('{"questions": [{"source": "?"}]}')
    (tmp_path / "newer.json").write_text('{"format": 99}')
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.glob("*out"))
