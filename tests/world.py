"""An invented world, and scripted stand-ins for the models."""

import json
import re
from pathlib import Path

from explicitate import Explicitator
from explicitate.llm.protocol import Reply, Token, Usage

SHARED = Path(__file__).parents[2] / "shared"


def entity(id, label, description=None, **fields):
    descriptions = {"descriptions": {"en": description}} if description else {}
    return {"id": id, "labels": {"en": label}, **descriptions, **fields}


PERSON = {"P31": ["Q5"]}
ENTITIES = [
    entity("Q142", "France", country_code="FR"),
    entity(
        "Q901",
        "Odile Varnac",
        "French painter and engraver",
        claims=PERSON,
        aliases={"en": ["Varnac"]},
        titles={"en": "Odile Varnac"},
        summaries={
            "en": {
                "text": "Odile Varnac (French: [ɔdil]; 1840–1911) was a French painter. "
                "She painted harbours. She was also a noted engra"
            }
        },
    ),
    entity(
        "Q902",
        "Vourze",
        "river in eastern France",
        claims={"P17": ["Q142"]},
        aliases={"en": ["Vourze River"]},
    ),
    entity(
        "Q903",
        "Brenac",
        "capital of Haute-Vourze, France",
        claims={"P17": ["Q142"], "P31": ["Q515"], "P131": ["Q907"]},
        aliases={"fr": ["Brenacum"]},
    ),
    entity("Q904", "Brenac FC", "French football club", aliases={"en": ["Brenac"]}),
    entity("Q905", "La Vigie", "French weekly newspaper"),
    entity("Q906", "Union of Rural Doctors", "French trade union", aliases={"fr": ["UMRF"]}),
    entity("Q907", "Haute-Vourze", "former department of France"),
    entity("Q908", "Zenith Falls", "town in Ohio, United States"),
    entity("Q909", "Ormesse", claims=PERSON),
    entity("Q515", "city"),
]

# The same, with descriptions that leave nothing to cut or to choose.
_TERSE = {"Q901": "French painter", "Q903": "city in France"}
TERSE = [
    one | {"descriptions": {"en": _TERSE[one["id"]]}} if one["id"] in _TERSE else one
    for one in ENTITIES
]

READINGS = {
    "Odile Varnac": "French painter",
    "Varnac": "French painter",
    "Vourze": "river in France",
    "Brenac": "city in France",
    "Haute-Vourze": "department in France",
    "La Vigie": "French newspaper",
    "UMRF": "French trade union",
}


def sure(text):
    """The reply of a model that has no doubt."""
    return Reply(text, tokens=(Token(text, 0.0),))


class ScriptedModel:
    """Reads names as `readings` and `full_names` say, and words by `glosses` or as described."""

    name = "scripted"

    def __init__(
        self,
        readings=None,
        glosses=None,
        full_names=None,
        reply=None,
        translations=None,
        profile=None,
        known_to_experts=(),
        means="none",
    ):
        self.translations = translations or {}
        self.profile = profile or {}
        self.known_to_experts = known_to_experts
        self.means = means
        self.readings = READINGS | (readings or {})
        self.glosses = glosses or {}
        self.full_names = full_names or {}
        self.reply = reply
        self.requests = []
        self.usage = Usage()

    def generate(self, requests):
        self.requests += requests
        replies = [(self.reply or self.answer)(request) for request in requests]
        return [reply if isinstance(reply, Reply) else sure(reply) for reply in replies]

    def answer(self, request):
        fields, question = request.schema.get("properties", {}), request.prompt[-1].content
        if "translation" in fields:
            text = question.partition(": ")[2]
            return json.dumps({"translation": self.translations.get(text, text)})
        if "knowledge" in fields:
            return json.dumps(self.profile)
        if "belongs" in fields:
            return json.dumps({"belongs": any(name in question for name in self.known_to_experts)})
        if "means" in fields:
            return json.dumps({"means": self.means})
        if "is" in fields:
            name = re.search('What is "(.*)" here', question)[1]
            reading = self.readings.get(name, "thing")
            return json.dumps({"name": self.full_names.get(name, name), "is": reading})
        name, entry = re.search(r'^"(.*?)": (.*)', question, re.MULTILINE).groups()
        texts = entry.split("; ")
        described = next((text for text in texts if not text.split()[-1].istitle()), texts[-1])
        return json.dumps({"gloss": self.glosses.get(name, described)})

    def close(self):
        pass


class SpellingAligner:
    """Links words that begin alike."""

    def align(self, pairs):
        return [
            {(i, j) for i, a in enumerate(source) for j, b in enumerate(target) if a[:3] == b[:3]}
            for source, target in pairs
        ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def explicitator(home, model=None, entities=ENTITIES, **settings):
    return Explicitator(
        language_model=model or ScriptedModel(),
        word_aligner=SpellingAligner(),
        **{"source_locale": "fr", "knowledge": [write_rows(home / "pack.jsonl", entities)]}
        | settings,
    )


def reasons(result):
    return {result.translation[skip.start : skip.end]: skip.reason for skip in result.skipped}


def explained(result):
    return [result.translation[edit.start : edit.end] for edit in result.edits]


def document(agent, *texts):
    """The results for passages of one document."""
    return agent.run([{"translation": text, "doc": "a"} for text in texts])
