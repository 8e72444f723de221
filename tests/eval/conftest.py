import pytest

from tests.eval.quiz import play, write_outputs


@pytest.fixture
def cli(invoke):
    return lambda line: invoke(*line.split())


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
