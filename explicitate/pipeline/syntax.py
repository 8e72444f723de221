"""How a mention stands in its sentence, from its neighbours' parts of speech."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from explicitate.core.segment import Span
from explicitate.languages.grammar import Grammar, words
from explicitate.languages.tagger import Token
from explicitate.llm.encoder import UNSPACED
from explicitate.tools.spot import EDGE, Mention

STOPS = words(", . ; : ! ? ( ) [ ] — – … 。 、 ， ！ ？ （ ）")
NOMINAL = words("NOUN PROPN ADJ NUM")

_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»", "„": "“”", "「": "」", "《": "》"}
_BRACKETS = {"(": ")", "[": "]", "（": "）", "［": "］"}
_APOSTROPHES = words("' ’")
_QUOTED_CRY = re.compile(r"[!?][\"”’'»)]")
_GLUE = words("- ‐ ‑ – / + @ _ = # & \\")


def with_quotes(mention: Mention) -> tuple[Span, Token, Token]:
    """Its span with any quotation marks around just it, and the tokens on either side."""
    before, after = mention.token(-1), mention.token(1)
    if after is not EDGE and after.text in _QUOTES.get(before.text, ""):
        return Span(before.start, after.end), mention.token(-2), mention.token(2)
    return mention.span, before, after


def possessive_end(mention: Mention) -> int | None:
    """Where the "'s" after it ends."""
    span, _, mark = with_quotes(mention)
    if mark.text not in _APOSTROPHES or mark.start != span.end:
        return None
    ending = next((token for token in mention.right if token.start == mark.end), EDGE)
    return ending.end if ending.text == "s" else mark.end if mention.text.endswith("s") else None


def opens_sentence(mention: Mention, text: str) -> bool | None:
    """`None` where it may just as well begin the "he said" after a question or a cry."""
    # From the text, since a passage may begin within a long sentence.
    start = with_quotes(mention)[0].start
    word_end = next((at for at in range(start, 0, -1) if text[at - 1].isalnum()), 0)
    marks = text[word_end:start]
    if not word_end or marks.count("\n") > 1:
        return True
    if "," in marks or not any(stop in marks for stop in ".!?"):
        return False
    return None if _QUOTED_CRY.search(marks) else True


def is_glued(mention: Mention) -> bool:
    """Whether any gloss would split a compound, an address or a longer name."""
    span, before, after = with_quotes(mention)
    if UNSPACED.search(mention.text):
        return False
    touching = [t.text for t in (before, after) if span.start == t.end or span.end == t.start]
    is_dotted = after.text == "." and mention.token(2).start == after.end
    is_dotted &= mention.token(2).text.isalnum()
    is_cut = after.tag == "PROPN" and after.start == span.end + 1 and span == mention.span
    is_cut |= before.text == "of" and mention.token(-2).tag == "PROPN"
    return is_dotted or not _GLUE.isdisjoint(touching) or (is_cut and not mention.is_term)


def is_set_off(mention: Mention) -> bool:
    """Whether it is an aside itself: in apposition, or the one who is spoken to."""
    _, before, after = with_quotes(mention)
    return before.text == "," and (after is EDGE or after.text in STOPS)


def is_attributive(mention: Mention, grammar: Grammar) -> bool:
    """As in "the Vell tram network", where a gloss would seem to describe the network."""
    noun = next(dropwhile(lambda token: token.tag == "ADJ", mention.right), EDGE)
    return bool(grammar.definite_article) and noun.tag == "NOUN" and not mention.is_term


def parenthesis(mention: Mention) -> list[Token]:
    """The brackets that follow it, with what they hold."""
    end = possessive_end(mention) or with_quotes(mention)[0].end
    rest = [token for token in mention.right if token.start >= end]
    if not rest or rest[0].text not in _BRACKETS:
        return []
    return list(takewhile(lambda token: token.text != _BRACKETS[rest[0].text], rest))


def appositive(mention: Mention) -> list[Token]:
    """The noun phrase that is set off after it, if there is one."""
    _, _, mark = with_quotes(mention)
    if mark.text not in {",", "–", "—"}:
        return []
    rest = (token for token in mention.right if token.start >= mark.end)
    phrase = list(takewhile(lambda token: token.text not in STOPS, rest))
    tags = [token.tag for token in phrase]
    core = takewhile(lambda tag: tag in NOMINAL | {"DET", "PUNCT"}, tags)
    is_phrase = "NOUN" in core and tags[0] != "PROPN" and not {"VERB", "AUX"} & set(tags)
    return phrase if is_phrase else []


def neighbours(mention: Mention, grammar: Grammar) -> list[Token]:
    """The words that may describe it: its own phrase, and what is set off beside it."""

    def is_in_phrase(token: Token) -> bool:
        is_link = token.text in grammar.genitives | grammar.naming | {"-", *_QUOTES}
        return token.tag in NOMINAL or is_link

    after = takewhile(lambda token: token.tag in NOMINAL, mention.right)
    before = takewhile(is_in_phrase, mention.left[:12])
    return [*before, *after, *appositive(mention), *parenthesis(mention)]


def series(mentions: Sequence[Mention], grammar: Grammar) -> Iterator[list[Mention]]:
    """The mentions in order, grouped where only commas and a conjunction part them."""
    group: list[Mention] = []
    for mention in mentions:
        end = group[-1].span.end if group else 0
        gap = [token for token in mention.left if token.start >= end]
        links = [token for token in gap if token.text in ",、" or token.tag == "CCONJ"]
        is_listed = links and all(
            t in links or t.tag == "DET" or t.text.lower() in {*_QUOTES, *grammar.honorifics}
            for t in gap
        )
        if group and not is_listed:
            yield group
            group = []
        group.append(mention)
    if group:
        yield group
