"""Whether a name stands free enough in its sentence to take any gloss."""

from explicitate.glosses.context import EDGE, QUOTES, Context
from explicitate.languages.grammar import words
from explicitate.tools.spot import PARTICLES, is_acronym

_GLUE = words("- ‐ ‑ – / + @ _ = # & \\")
_TITLE_WORDS = 4


def has_room(context: Context) -> bool:
    """False where any gloss would split a longer name, a title or a compound."""
    previous, following = context.word(-1), context.word(1)
    for word in (previous, following):
        touches = context.span.start == word.end or context.span.end == word.start
        is_elided = word is previous and word.lower in context.lang.function_words
        if touches and (word.text in _GLUE or (word.text[0].isalnum() and not is_elided)):
            return False
    # "... de danse de X" is in a foreign name, and "X F.C." may hold the sentence's last stop.
    is_foreign = previous.text not in context.lang.stop_words and (
        previous.text in PARTICLES or context.lang.is_foreign(previous.text)
    )
    if is_foreign or (context.name.endswith(".") and not following.text.islower()):
        return False
    # "X the Bold", "X of the north", "X 2".
    is_continued = (
        (following.text == context.grammar.definite_article and context.word(2).is_capitalised)
        or (following.text in context.grammar.genitives and not context.is_term)
        or (
            following.text.isdigit()
            and len(following.text) < 3
            and not context.word(2).text[:1].isalnum()
            and context.word(2).text not in _GLUE
            and context.word(2).text != ":"
        )
    )
    return not is_continued and not _is_in_title(context)


def is_attributive(context: Context) -> bool:
    """As in "the Vell tram network", where a gloss would seem to describe the network."""
    following = context.word(1)
    if not context.grammar.determiners or is_acronym(context.name):
        return False
    if not context.is_nominal(following):
        return following.is_capitalised or following.text in context.grammar.pro_nouns
    if context.grammar.is_participle(following.text) and not context.is_determined():
        return False
    # After a bare subject, an inflected word is its verb.
    governors = context.grammar.prepositions | context.grammar.copulas
    is_subject = not context.is_determined() and context.word(-1).lower not in governors
    return not (is_subject and context.is_inflected(following))


def _is_in_title(context: Context) -> bool:
    """Whether the name is part of a short quotation."""
    opener = next((w for w in context.left[:_TITLE_WORDS] if w.text in QUOTES), EDGE)
    closers = QUOTES.get(opener.text, "") if opener.text not in context.grammar.possessives else ""
    return any(word.text in closers for word in context.right[: _TITLE_WORDS + 1])
