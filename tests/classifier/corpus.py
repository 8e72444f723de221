"""Invented pairs, whose sources are spelt like their translations so that stand-ins align them."""

import json
from itertools import product

EXPLAINED = ("They crossed the Vourze at dawn.", "They crossed the Vourze river at dawn.")
LITERAL = ("They crossed the Vourze at dawn.", "They crossed the Vourze at dawn.")
NO_NAME = ("They ate at dawn.", "They ate bread at dawn.")
FAR = ("Varnac sang and danced all night.", "Varnac sang and danced all night with a painter.")
NO_NOUN = ("They crossed the Vourze at dawn.", "They crossed the Vourze quickly at dawn.")
AT_HOME = ("They left Zenith Falls at dawn.", "They left the town Zenith Falls at dawn.")
BITEXT = [EXPLAINED, LITERAL, NO_NAME, FAR, NO_NOUN, AT_HOME]

_PARTS = product(
    ["They", "We", "Soldiers", "Pilgrims"],
    ["crossed", "saw", "left", "reached", "followed"],
    ["Vourze", "Ormesse", "Brenac"],
)
ROWS = [
    {
        "source": f"{who} {did} the {name} at dawn.",
        "translation": f"{who} {did} the {name}{' river' * (n % 4 == 0)} at dawn.",
        "label": n % 4 == 0,
    }
    for n, (who, did, name) in enumerate(_PARTS)
]

PLACES = ["Vourze", "Ormesse", "Brenac"]
THINGS = ["river", "town", "bread", "horse", "tree", "stone", "boat", "road", "hill", "field"]


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
