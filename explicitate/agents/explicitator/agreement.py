"""Comparing the model's own reading of a name with the entries for it.

Shown an entry, a small model takes it for the right one: asked about a footballer, it accepts the
writer of that surname. Asked with no entry in sight, it says "footballer". So a short name is
glossed only where that first reading and an entry agree.
"""

from enum import IntEnum

from explicitate.tools.categories import PERSON, categories, domains
from explicitate.tools.lookup import Sense
from explicitate.tools.phrases import parse


class Agreement(IntEnum):
    CONFLICT = 0
    POSSIBLE = 1
    """Nothing speaks against the entry, and nothing for it."""
    SAME_KIND = 2
    SAME_KIND_AND_COUNTRY = 3


def agreement(reading: str, sense: Sense) -> Agreement:
    phrase = parse(reading, "en")
    said = {key for fact in sense.outline for key in fact.phrase.keys}
    countries = sense.countries | {key for key in said if key.isupper()}
    if phrase.countries and countries and not phrase.countries & countries:
        return Agreement.CONFLICT
    read, listed = categories([phrase]), sense.categories
    nouns = {head.key for fact in sense.outline for head in fact.phrase.heads}
    if not (read & listed or nouns & {head.key for head in phrase.heads}):
        is_other = read and (listed - {PERSON} or (listed and not domains(read) & listed))
        return Agreement.CONFLICT if is_other else Agreement.POSSIBLE
    origins = {term.key for term in phrase.content if term.is_proper}
    if origins & (countries | said):
        return Agreement.SAME_KIND_AND_COUNTRY
    # A "king of Greece" is not the Roman emperor of the same name.
    return Agreement.POSSIBLE if origins and sense.is_person else Agreement.SAME_KIND
