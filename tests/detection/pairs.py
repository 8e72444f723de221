"""Invented pairs, with an aligner and a model that know just their words."""

import json

from explicitate import Explicitator
from explicitate.knowledge.entity import name_key
from tests.world import ENTITIES, ScriptedModel, write_rows

_SAME = """
    l':the la:the le:the il:he elle:she franchit:crossed rencontra:met vit:lives à:in dort:sleeps
    armée:army hier:yesterday adhéra:joined mangea:ate marcha:walked du:some lu:read a:has
    we:wir walked:gingen ate:aßen miles:kilometer miles:meilen maison:house grande:big est:is
"""
_DICTIONARY = {tuple(entry.split(":")) for entry in _SAME.split()}
SORTS = {"river": "kind", "French painter": "title", "France": "place"}


class DictionaryAligner:
    """Links each word once, to its like or its translation."""

    def __init__(self, *_):
        pass

    def align(self, pairs):
        return [set(self._links(source, target)) for source, target in pairs]

    @staticmethod
    def _links(source, target):
        free = dict(enumerate(word.lower() for word in target))
        for i, word in enumerate(word.lower() for word in source):
            same = (
                j
                for j, other in free.items()
                if name_key(word) == name_key(other) or (word, other) in _DICTIONARY
            )
            if (j := next(same, None)) is not None:
                del free[j]
                yield i, j


def sorting(sorts=SORTS):
    def reply(request):
        phrase = request.prompt[-1].content.rpartition("Phrase: ")[2]
        return json.dumps({"is": sorts.get(phrase, "institution")})

    return ScriptedModel(reply=reply)


def detector(home, model=None, **settings):
    pack = write_rows(home / "pack.jsonl", ENTITIES)
    settings = {"source_locale": "fr", "knowledge": [pack]} | settings
    return Explicitator(
        language_model=model or sorting(), word_aligner=DictionaryAligner(), **settings
    )


def row(source, translation, **fields):
    return {"source": source, "translation": translation, **fields}


RIVER = row("L'armée franchit la Vourze.", "The army crossed the Vourze river.")
PAINTER = row("Il rencontra Varnac hier.", "He met the French painter Varnac yesterday.")
PLAIN = row("La maison est grande.", "The house is big.")
