import hashlib

import pytest

from explicitate import prompts
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.eval import downloads
from explicitate.eval.choices import Split
from explicitate.eval.outputs import read_outputs
from explicitate.eval.questions import SETS, Question, locate, read_questions, select
from tests.eval.quiz import write_set
from tests.model_server import serving
from tests.world import SHARED

DATA = SHARED / "data"
needs_data = pytest.mark.skipif(not DATA.exists(), reason="needs XQB in ../shared/data")


def test_a_set_is_downloaded_once_and_must_have_its_hash(tmp_path, home, monkeypatch):
    content = write_set(tmp_path).read_text()
    with serving(lambda path, _: (200 if "es" in path else 404, content)) as (url, seen):
        monkeypatch.setattr(downloads, "HOST", url)
        with pytest.raises(InputError, match="has changed"):
            locate("es", None, home)
        with pytest.raises(ExplicitateError, match=r"cannot download .* pass --data"):
            locate("pl", None, home)
        pinned = SETS["es"]._replace(sha256=hashlib.sha256(content.encode()).hexdigest())
        seen.clear()
        assert len(read_questions(pinned.fetch(home))) == 3
        assert pinned.fetch(home).read_text() == content
    assert [path for path, *_ in seen] == [f"/h-j-han/simqa/{pinned.commit}/xqb/xqb_es.json"]


def test_halves_are_apart_and_samples_nest():
    questions = [Question(xqb_id=n, source="a", reference="a", target_page="a") for n in range(99)]
    tune, test = (set(select(questions, split, None, 0)) for split in (Split.TUNE, Split.TEST))
    assert tune ^ test == set(questions)
    assert 35 < len(tune) < 65
    assert set(select(questions[:50], Split.TUNE, None, 7)) <= tune
    few, more, other = (set(select(questions, Split.ALL, *a)) for a in [(5, 0), (9, 0), (5, 1)])
    assert few < more
    assert few != other


@needs_data
def test_the_pins_are_upstreams():
    lines = (DATA / "upstream.tsv").read_text().splitlines()
    assert all("\t".join(pinned) in lines for pinned in SETS.values())


@needs_data
@pytest.mark.parametrize("lang", SETS)
def test_no_prompt_example_comes_from_xqb(lang):
    text = locate(lang, DATA, DATA).read_text()
    answers = [shot["answer"] for e in prompts.examples("guess") for shot in e["examples"]]
    assert [answer for answer in answers if answer in text] == []


@needs_data
@pytest.mark.parametrize("language", ["en", "es"])
def test_the_papers_outputs_match_the_questions(language):
    texts = {q.xqb_id: q.text(language) for q in read_questions(locate("es", DATA, DATA))}
    assert read_outputs(DATA / f"xqb/han2023/mid.{language}.jsonl", texts).keys() <= texts.keys()
