"""Telling whether the text already says what an entry would."""

from itertools import dropwhile, takewhile

from explicitate.glosses.context import STOPS, Context
from explicitate.languages.phrases import parse
from explicitate.languages.words import Word
from explicitate.tools.categories import BORDER_CROSSING, PLACE, SETTLEMENT, domains
from explicitate.tools.search import Sense

_NEAR = 4
_LIST_REACH = 14
_COUNTRY_REACH = 250


def is_described(context: Context, sense: Sense) -> bool:
    """Whether the words in or next to the name say what this entity is, or where."""
    if sense.nouns & _nearby(context):
        return True
    if _names_its_kind(context, sense) and not (
        PLACE in domains(sense.categories) and sense.countries
    ):
        return True
    if sense.is_person:
        return _is_introduced(context)
    # "A boat called X".
    if context.word(-1).text in context.grammar.naming and context.is_nominal(context.word(-2)):
        return context.lang.is_verb(context.word(-1).text)
    place = following_place(context)
    where = parse(place, context.lang.code)
    if where.countries or not where.keys or context.lang.is_common_name(place):
        return bool(where.countries)
    is_within = PLACE in domains(sense.categories - BORDER_CROSSING) and context.word(1).text != ","
    return is_within or any(where.keys <= fact.phrase.keys for fact in sense.descriptions)


def _is_introduced(context: Context) -> bool:
    """As in "the senator for Vell, X" and "X, of the Vell Bank". Such a person may be anyone."""
    grammar, links = context.grammar, context.grammar.genitives | context.grammar.toward
    is_set_off = context.word(1).text == "," and context.word(2).text in links
    if is_set_off and context.word(3).text not in grammar.relatives:
        return True
    phrase = takewhile(lambda w: w.text not in STOPS | grammar.conjunctions, context.left[1:6])
    is_apposed = context.word(-1).text == "," and context.word(1).text in {*STOPS, ""}
    return is_apposed and any(context.lang.lemma(word.lower) in grammar.roles for word in phrase)


def following_place(context: Context) -> str:
    """The Y of "X, Y", "X in Y" and "X, in the Y"."""
    links = {",", *context.grammar.locatives}
    if context.word(1).text not in links:
        return ""
    fillers = context.grammar.articles | context.grammar.locatives
    rest = dropwhile(lambda word: word.text in fillers, context.right[1 : _NEAR + 2])
    return " ".join(word.text for word in takewhile(lambda word: word.is_capitalised, rest))


def is_said(context: Context, gloss: str) -> bool:
    """Whether a gloss's noun is in the name, or beside it."""
    code = context.lang.code
    nouns = {head.key for head in parse(gloss, code).heads}
    return bool(nouns & (_nearby(context) | parse(context.name, code).keys))


def _nearby(context: Context) -> set[str]:
    # "Its provinces include X, Y and Z".
    plurals = [word for word in context.left[:_LIST_REACH] if context.is_inflected(word)]
    near = " ".join(word.text for word in [*_neighbours(context), *plurals])
    return parse(near, context.lang.code).keys


def is_located(context: Context, sense: Sense, text: str) -> bool:
    """Whether it is a place whose country the text has just named, which is all its gloss says."""
    if SETTLEMENT not in sense.categories and not _names_its_kind(context, sense):
        return False
    earlier = parse(
        text[max(context.span.start - _COUNTRY_REACH, 0) : context.span.start], context.lang.code
    )
    adjectives = context.grammar.demonyms
    return any(t.key in sense.countries and t.text.lower() not in adjectives for t in earlier.terms)


def _names_its_kind(context: Context, sense: Sense) -> bool:
    own = parse(context.name, context.lang.code).keys
    return " " in context.name and bool(own & (sense.nouns | context.grammar.kinds))


def _neighbours(context: Context) -> list[Word]:
    """The words that might describe the name: a few on each side, within its phrase."""
    grammar = context.grammar
    breaks = grammar.conjunctions | (grammar.prepositions - grammar.genitives - grammar.naming)

    def describes(word: Word) -> bool:
        is_verb = context.lang.is_verb(word.text) and word.text not in grammar.naming
        return word.text not in breaks and not is_verb

    reach = 2 * _NEAR if context.word(1).text == "," else 1
    return [
        *takewhile(describes, context.left[:_NEAR]),
        *takewhile(describes, context.right[:reach]),
    ]
