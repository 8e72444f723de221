"""The manual's links lead somewhere, and its recipes for extending the package work."""

import re
from pathlib import Path

import pytest

from explicitate.agents.explicitator import graph
from explicitate.core.settings import Settings
from explicitate.formats.base import Defaults
from explicitate.llm.protocol import Request
from tests.world import ScriptedModel, explicitator

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(scope="module")
def recipes():
    names = {}
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_a_title_and_its_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert text.startswith("# ")
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_recipe_for_a_format_explains_values_and_leaves_keys(recipes, home, tmp_path):
    (given := tmp_path / "a.properties").write_text("Brenac=We left.\nnext=He met Varnac.\n")
    file = recipes["KeyValues"](given, Defaults.of(Settings.load(source_locale="fr")))
    file.write(explicitator(home).run(file.segments), written := tmp_path / "b.properties")
    assert (
        written.read_text()
        == "Brenac=We left.\nnext=He met the French painter and engraver Varnac.\n"
    )


def test_the_recipe_for_a_tool_works_as_a_step(recipes, home, monkeypatch):
    def step(agent, found):
        return recipes["spare_local_names"](found, lambda name, audience: name == "Varnac")

    monkeypatch.setattr(graph.ExplicitatorAgent, "_refer", step)
    result = explicitator(home).text("He met Varnac.")
    assert (result.edits, result.skipped[0].reason) == ([], "familiar")


def test_the_recipe_for_a_model_runs_the_agent(recipes, home):
    def complete(prompt, schema):
        return ScriptedModel().answer(Request(prompt, 64, schema))

    agent = explicitator(home, recipes["FunctionModel"]("mine", complete))
    assert agent.text("He met Varnac.").text == "He met the French painter and engraver Varnac."
