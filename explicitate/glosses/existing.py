"""Telling whether the text explains a name already, by its author's hand or by ours."""

from collections.abc import Collection
from itertools import takewhile

from explicitate.core.segment import Span
from explicitate.glosses.context import STOPS, Context
from explicitate.languages.phrases import parse
from explicitate.languages.words import Word
from explicitate.tools.spot import NUMERAL

_NEAR = 4
_RARE_ZIPF = 3.0


def is_explained(context: Context) -> bool:
    """Whether the name has or contains a description, whichever entity it means."""
    tests = [has_aside, _has_appositive, _is_defined]
    tests += [] if context.is_term else [_has_descriptor, _describes_itself]
    return any(test(context) for test in tests)


def is_added_to(context: Context, unaligned: Collection[int]) -> bool:
    """Whether the translator put a noun next to it. `unaligned` holds the added words' starts."""
    return any(
        word.start in unaligned and context.is_nominal(word) and not context.is_inflected(word)
        for word in (context.word(-1), context.word(1))
    )


def has_aside(context: Context) -> bool:
    """Whether a footnote's marker follows, or a parenthesis about it."""
    if context.word(1).text.startswith("[") or (
        context.is_possessor() and context.word(2).text == "["
    ):
        return True
    return _has_parenthesis(context)


def _has_parenthesis(context: Context) -> bool:
    """One with only dates, or one that goes on with the sentence, explains nothing."""
    grammar = context.grammar
    if (
        context.word(1).text != "("
        or context.word(2).text in grammar.conjunctions | grammar.prepositions - grammar.locatives
    ):
        return False
    inside = takewhile(lambda word: word.text != ")", context.right[1:])
    return any(character.isalpha() for word in inside for character in word.text)


def aside(context: Context) -> Span | None:
    """The parenthesis or appositive that follows the name, in which nothing may be glossed."""
    if context.word(1).text == "[" or _has_parenthesis(context):
        inside = list(takewhile(lambda word: word.text not in ")]", context.right))
    elif _has_appositive(context):
        inside = [context.right[0], *takewhile(lambda w: w.text not in STOPS, context.right[1:])]
    else:
        return None
    return Span(inside[0].start, inside[-1].end)


def heads_described_list(context: Context) -> bool:
    """As X does in "the towns of X, Y and Z"."""
    noun = context.word(-2 if context.word(-1).text in context.grammar.genitives else -1)
    return _is_class_noun(context, noun) and context.is_inflected(noun)


def _has_appositive(context: Context) -> bool:
    """As in "X, a poet", but not "In X, a poet died" or "X, the fall of Y and Z"."""
    grammar, article = context.grammar, context.word(2).text
    if grammar.aside and context.word(1).text == grammar.aside[0].strip() != ",":
        return True
    if context.word(1).text == "," and grammar.aside and _is_bare_description(context):
        return True
    if context.word(1).text != "," or article not in grammar.determiners:
        return False
    phrase = list(takewhile(lambda word: word.text not in STOPS, context.right[2:]))
    if article == grammar.definite_article:
        is_name = context.word(3).is_capitalised and context.word(3).lower not in grammar.demonyms
        nouns = (_is_class_noun(context, w) or grammar.singles_out(w.text) for w in phrase[:_NEAR])
        if is_name or not any(nouns):
            return False
    is_clause = any(context.lang.is_verb(w.text) or w.text in grammar.copulas for w in phrase)
    return not (is_clause and context.ends_opening_phrase())


def _is_bare_description(context: Context) -> bool:
    """As in "X, poeta chileno", and in German "X, chilenischer Dichter"."""
    first, second = context.word(2), context.word(3)
    is_adjective = first.text.islower() and first.text not in context.lang.stop_words
    if context.grammar.capitalises_nouns:
        return context.is_nominal(first) or (is_adjective and context.is_nominal(second))
    return is_adjective and (not context.lang.is_verb(first.text) or _is_class_noun(context, first))


def _has_descriptor(context: Context) -> bool:
    """As in "the young striker X", "singer X", "the island of X" and "the X valley"."""
    previous = context.word(-1)
    if previous.text in context.grammar.genitives:
        # "La isla griega de X".
        nouns = context.left[1 : 3 if context.grammar.is_head_first else 2]
        return any(context.lang.lemma(w.lower) in context.grammar.named_by_genitive for w in nouns)
    if _is_class_noun(context, previous) or context.word(1).text in context.grammar.kinds:
        return True
    if context.grammar.capitalises_nouns:
        return context.is_nominal(previous)
    # "The club signs X": an inflected word before a name is more often a verb than a noun.
    is_noun = context.is_nominal(previous) and (
        context.grammar.is_head_first or not context.is_inflected(previous)
    )
    # "In his account X says": the noun ends one phrase, and the name begins the next.
    is_subject = context.ends_opening_phrase() and context.word(1).text.isalpha()
    return (
        is_noun
        and context.is_determined()
        and not (is_subject and _is_verb_like(context, context.word(1)))
    )


def _is_verb_like(context: Context, word: Word) -> bool:
    return context.lang.is_verb(word.text) or context.is_inflected(word)


def _describes_itself(context: Context) -> bool:
    """As "President Vell", "Bank of Vell", "Bolivian Andes" and "Otto II of Denmark" do.

    "Vell Palace" says what it is, but not where, and may still get a gloss if it is rare.
    """
    grammar, own = context.grammar, context.name.split()
    if len(own) == 1:
        return False
    lemmas = {context.lang.lemma(word.lower()) for word in own}
    has_country = bool(parse(context.name, context.lang.code).countries)
    if own[-1] in grammar.kinds:
        return True  # "The Vell river" has its gloss.
    if lemmas & grammar.kinds:
        is_rare = (context.lang.zipf(context.name) or 0) < _RARE_ZIPF
        return has_country or not is_rare or bool(lemmas & (grammar.prepositions | grammar.roles))
    is_ruler = has_country and any(map(NUMERAL.fullmatch, own))
    is_plain = len(own) == 2 and own[0].lower() in grammar.demonyms
    return is_ruler or is_plain or bool(lemmas & grammar.roles)


def _is_defined(context: Context) -> bool:
    """As in "X is a poet"."""
    grammar = context.grammar
    rest = list(context.right)
    if context.word(1).text == "(":
        rest = rest[len(list(takewhile(lambda word: word.text != ")", rest))) + 1 :]
    is_equated = (
        len(rest) > 1 and rest[0].text in grammar.copulas and rest[1].text in grammar.articles
    )
    return is_equated and context.word(-1).lower not in grammar.prepositions


def _is_class_noun(context: Context, word: Word) -> bool:
    forms = {word.lower, context.lang.lemma(word.lower)}
    is_noun = bool(forms & context.grammar.kinds or forms & context.grammar.roles)
    return is_noun and not context.lang.is_verb(word.text)
