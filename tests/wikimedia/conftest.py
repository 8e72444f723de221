from contextlib import ExitStack, closing

import pytest

from explicitate.core.settings import Settings
from explicitate.knowledge.store import Store
from explicitate.knowledge.wikimedia import client, throttle
from explicitate.knowledge.wikimedia.live import Wikimedia
from tests.wikimedia.standin import StandIn, item, statement

WORLD = [
    item("Q5", "human"),
    item("Q10", {"en": "Ruritania", "fr": "Ruritanie"}, "kingdom", P297="RR", P17="Q10"),
    item("Q11", "Graustark", P297="GK"),
    item("Q12", {"en": "river", "fr": "rivière"}, "watercourse", P279="Q13"),
    item("Q14", {"en": "Chancellor", "fr": "chancelier", "de": "Kanzler"}),
    item(
        "Q20",
        {"mul": "Ada Quill"},
        {"en": "Ruritanian politician", "fr": "femme politique", "de": "Politikerin"},
        titles={"en": "Ada Quill", "fr": "Ada Quill", "de": "Ada Quill"},
        leads={"en": "Ada Quill ( ; born 1953) is a politician.", "fr": "Ada Quill est élue."},
        editions=12,
        P31="Q5",
        P27="Q10",
        P39=statement("Q14", P580="+2005-05-31", P582="+2007-05-17"),
    ),
    item("Q21", "Ada Quill", "painter", titles="Ada Quill (painter)", P31="Q5", P19="Q32"),
    item("Q30", "Vell", "disambiguation page", editions=30, P31="Q4167410"),
    item("Q31", "Vell", "river", titles="Vell (river)", editions=9, P31="Q12", P17="Q10"),
    item("Q32", "Vell Town", "town", aliases="Vell", editions=3, P131="Q33"),
    item("Q33", "Upper Vell", "province", P17="Q10"),
    item("Q34", "Vell", "paper", titles={}, P31="Q13442814"),
    item("Q35", "List of rivers", P31="Q13406463"),
    item("Q36", "Category:Vell", P31="Q4167836"),
    item("Q40", 'The "Zenda" Post', "newspaper", P159="Q21"),
]
REDIRECTS = {"en": {"Madam Quill": "Ada Quill", "Vell Bridge": "Vell Town#Sights"}}


@pytest.fixture
def wiki():
    with StandIn(WORLD, redirects=REDIRECTS) as wiki:
        yield wiki


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store.db")) as store:
        yield store


@pytest.fixture
def connect(store, tmp_path):
    """Start a run against a stand-in; runs share the store."""
    with ExitStack() as stack:

        def connect(wiki, **overrides):
            settings = Settings.load(home=tmp_path, **wiki.settings | overrides)
            return stack.enter_context(closing(Wikimedia(settings, store)))

        yield connect


@pytest.fixture
def live(connect, wiki):
    return connect(wiki)


class Clock:
    """Time that passes only in `sleep`."""

    def __init__(self):
        self.now, self.pauses = 0, []

    def monotonic(self):
        return self.now

    time = monotonic

    def sleep(self, seconds):
        self.now += seconds
        if seconds:
            self.pauses.append(seconds)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in (client, throttle, client.tenacity):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr("explicitate.knowledge.wikimedia.sparql.time", clock)
    return clock
