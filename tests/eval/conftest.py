import sys

import pytest

from explicitate.app.cli import main
from tests.eval.quiz import play, write_outputs


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def cli(line):
        monkeypatch.setattr(sys, "argv", ["explicitate", *line.split()])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return cli


@pytest.fixture
def helpful(tmp_path):
    return write_outputs(tmp_path / "helpful.jsonl", {"1": " (a river)", "2": " (a Baltic poet)"})


@pytest.fixture
def leaky(tmp_path):
    return write_outputs(tmp_path / "leaky.jsonl", {"1": " (in Veldania)", "2": " (a Baltic poet)"})


@pytest.fixture
def saved(tmp_path, helpful, leaky):
    path = tmp_path / "run.json"
    path.write_text(play(tmp_path, [helpful, leaky]).model_dump_json())
    return path
