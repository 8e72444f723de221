"""An invented set, and a guesser that knows it by its clues."""

import json
import math

from explicitate.core.settings import Settings
from explicitate.eval.xqb import Experiment, evaluate
from explicitate.llm.protocol import Reply, Token, Usage
from tests.world import write_rows

# Four words of one length, so that four positions fall on their ends: 5, 11, 17 and 23.
QUESTIONS = [
    ("1", "Tarno flows north there", "Tarno fluye hacia norte", "Veldania"),
    ("2", "Ilvek wrote about those", "Ilvek habla sobre estos", "Quillfish (animal)"),
    ("3", "Plain words stand alone", "Solas estas pocas voces", "Orsk Abbey"),
]
CLUES = {"there": "Veldania", "river": "Veldania", "Veldania": "Veldania", "those": "quillfish"}


class Player:
    """Right with probability 0.8 once it has read a clue; until then, wrong with 0.2."""

    name = "player"

    def __init__(self):
        self.usage = Usage()
        self.calls = []
        self.scored = []

    @staticmethod
    def known(prompt):
        prefix = prompt.splitlines()[-2]
        return next((answer for clue, answer in CLUES.items() if clue in prefix), None)

    def generate(self, requests):
        self.calls.append([request.prompt for request in requests])
        self.usage.requests += len(requests)
        answers = [self.known(request.prompt) for request in requests]
        tokens = [Token(f" {a or 'Nobody'}", math.log(0.8 if a else 0.2)) for a in answers]
        return [Reply(token.text, tokens=(token, Token("\n", -1.0))) for token in tokens]

    def score(self, continuations):
        self.scored += continuations
        self.usage.requests += len(continuations)
        return [-1.0 if self.known(prompt) else -5.0 for prompt, _ in continuations]

    def close(self):
        pass


def write_set(folder, lang="es"):
    keys = ("xqb_id", "reference", "source", "target_page")
    path = folder / "xqb" / f"xqb_{lang}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"questions": [dict(zip(keys, q, strict=True)) for q in QUESTIONS]}))
    return path


def write_outputs(path, glosses):
    """Outputs that gloss the first word of some questions, by id."""
    rows = [
        {"id": id, "translation": text, "edits": [{"start": 0, "end": 5, "text": text[:5] + gloss}]}
        for id, text, *_ in QUESTIONS
        if (gloss := glosses.get(id))
    ]
    write_rows(path, rows)
    return str(path)


def play(folder, systems, player=None, *, system_model=None, settings=None, lang="es", **options):
    write_set(folder, lang)
    experiment = Experiment(lang=lang, data=folder, systems=systems, **{"positions": 4} | options)
    player = player or Player()
    return evaluate(experiment, settings or Settings.load(), system_model or player, player)
