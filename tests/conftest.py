import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from explicitate.cli.main import main
from explicitate.knowledge.gazetteer import open_gazetteer
from tests import scores

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("default_model") and not os.environ.get("CI"):
        pytest.skip("runs the 3B default model: set CI=true")


@pytest.fixture(scope="session")
def indexed_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("indexed")
    open_gazetteer(home).close()
    return home


@pytest.fixture(autouse=True)
def home(tmp_path_factory, indexed_home, monkeypatch):
    """No test sees the user's settings or store."""
    for name in [name for name in os.environ if name.startswith("EXPLICITATE_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(indexed_home, home, dirs_exist_ok=True, copy_function=os.link)
    monkeypatch.setenv("EXPLICITATE_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def scripted_scores(request, monkeypatch):
    """Logic is tested apart from the weights of need and link, which a new fit changes."""
    if not any(map(request.node.get_closest_marker, ("fitted", "default_model"))):
        monkeypatch.setattr("explicitate.pipeline.need.judge", scores.need)
        monkeypatch.setattr("explicitate.pipeline.link.scores", scores.link)


@pytest.fixture
def invoke(monkeypatch, capsys, tmp_path):
    """Runs the command line in `tmp_path`, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["explicitate", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return invoke
