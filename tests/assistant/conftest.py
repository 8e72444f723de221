import json
import re

import pytest

from explicitate.agents.assistant.events import Text
from tests.world import ENTITIES, ScriptedModel, explicitator

PASSAGE = "She met Odile Varnac in Brenac. They crossed the Vourze and flew to Paris."
# With no comma in its description, the town's gloss can stand anywhere.
WORLD = [
    one | {"descriptions": {"en": "city in France"}} if one["id"] == "Q903" else one
    for one in ENTITIES
]


class Listener(ScriptedModel):
    """Routes the requests that it has been told of, and takes all else for text."""

    def __init__(self):
        super().__init__()
        self.routes = {}
        self.translation = "She met Odile Varnac."

    def answer(self, request):
        asked = request.prompt[-1].content
        if request.schema is None:
            return self.translation
        if "parts" in request.schema.get("properties", {}):
            parts = re.findall(r"^\d\. (.*)", asked, re.MULTILINE)
            labels = [any(part in known for known in self.routes) for part in parts]
            return json.dumps({"parts": ["request" if label else "text" for label in labels]})
        if "calls" in request.schema.get("properties", {}):
            return json.dumps({"calls": self.routes.get(asked, [{"tool": "help"}])})
        if "knowledge" in request.schema.get("properties", {}):
            return json.dumps({"knowledge": "average", "field": "none"})
        return super().answer(request)


class Talk:
    def __init__(self, home, entities=WORLD, **settings):
        self.model = Listener()
        self.explicitator = explicitator(home, self.model, entities, **settings)
        self.conversation = self.explicitator.assistant.start()

    def say(self, message, tool=None, **arguments):
        if tool:
            self.model.routes[message] = [{"tool": tool, **arguments}]
        events = self.conversation.send(message)
        return "".join(event.text for event in events if isinstance(event, Text))

    @property
    def result(self):
        return self.conversation.current.result

    @property
    def glossed(self):
        return [self.result.translation[edit.start : edit.end] for edit in self.result.edits]


@pytest.fixture
def fresh(home):
    return Talk(home)


@pytest.fixture
def talk(fresh):
    fresh.say(PASSAGE)
    return fresh
