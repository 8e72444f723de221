"""Just enough syntax to compare short descriptions: their terms, heads and complements."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

from explicitate.knowledge.entity import name_key
from explicitate.knowledge.gazetteer import country_codes
from explicitate.languages import Language, language

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_](?:[^\W_]|[\u0300-\u036f])*|[,;:()]")
_POSSESSIVE = re.compile(r"['’]s\b")
_BRACKETS = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])")
_LONGEST_COUNTRY = 5
_IS_CONTENT = attrgetter("is_content")


class Term(NamedTuple):
    """A word, or a country's name or adjective."""

    text: str
    key: str
    """Equal for the forms of a word. For a country it is the ISO code, in capitals."""
    is_content: bool

    @property
    def is_country(self) -> bool:
        return self.key.isupper()

    @property
    def is_proper(self) -> bool:
        return self.is_content and self.text[0].isupper()


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase such as "capital and largest city of Vell Province, Ruritania"."""

    terms: tuple[Term, ...]
    lang: Language

    @property
    def content(self) -> list[Term]:
        return [term for term in self.terms if term.is_content]

    @property
    def keys(self) -> set[str]:
        return {term.key for term in self.content}

    @property
    def countries(self) -> set[str]:
        return {term.key for term in self.terms if term.is_country}

    @property
    def core(self) -> list[Term]:
        """What the thing is: the terms before any preposition or clause."""
        lang = self.lang
        links = lang.grammar.prepositions | lang.grammar.relatives | {"(", ";", ":"}
        core: list[Term] = []
        for term, following in zip(self.terms, [*self.terms[1:], None], strict=False):
            # "river located in", "poet known for": the participle opens a clause.
            is_clause = core and lang.is_verb(term.text) and not _is_common(following, lang)
            if core and lang.grammar.is_adverb(term.text):
                break
            if term.text in links or is_clause or (core and _takes_object(term, following, lang)):
                break
            core.append(term)
        return core

    @property
    def heads(self) -> list[Term]:
        """The noun of each conjunct of the core: its last word or, in some languages, its first."""
        conjuncts = [list(run) for is_word, run in groupby(self.core, _IS_CONTENT) if is_word]
        return [words[0 if self.lang.grammar.is_head_first else -1] for words in conjuncts]

    def complement(self, index: int) -> list[Term]:
        """The content of the first prepositional phrase after a term."""
        grammar = self.lang.grammar
        rest = list(takewhile(lambda term: term.text not in "(;", self.terms[index + 1 :]))
        for at, term in enumerate(rest):
            if term.text in grammar.prepositions:
                inside = takewhile(
                    lambda t: t.is_content or t.text in grammar.articles, rest[at + 1 :]
                )
                return [term for term in inside if term.is_content]
        return []


def _is_common(term: Term | None, lang: Language) -> bool:
    return term is not None and term.is_content and (not term.is_proper or lang.is_noun(term.text))


def _takes_object(term: Term, following: Term | None, lang: Language) -> bool:
    """As in "strait separating the islands"."""
    if lang.grammar.capitalises_nouns:
        return False
    is_inflected = term.text.islower() and term.is_content and lang.is_inflected(term.text)
    return (
        is_inflected
        and following is not None
        and (following.is_proper or following.text in lang.grammar.articles)
    )


@lru_cache(maxsize=20_000)
def parse(text: str, language_code: str) -> Phrase:
    lang = language(language_code)
    countries = _countries(language_code)
    words = [
        word
        for written in _WORD.findall(_POSSESSIVE.sub("", text))
        for word in lang.grammar.synonyms.get(written, written).split()
    ]
    terms, at = [], 0
    while at < len(words):
        word, size = words[at], 1
        key = name_key(lang.lemma(word.lower()))
        for length in range(_LONGEST_COUNTRY if word[0].isupper() else 0, 0, -1):
            name = " ".join(words[at : at + length])
            if code := countries.get(name_key(name)):
                word, key, size = name, code, length
                break
        is_function = word.lower() in lang.function_words and not word[1:].isupper()
        terms.append(Term(word, key, word[0].isalnum() and not is_function))
        at += size
    return Phrase(tuple(terms), lang)


def without_brackets(text: str) -> str:
    """Without asides, which in leads are mostly dates and pronunciations."""
    for _ in range(3):
        text = _BRACKETS.sub("", text)
    return " ".join(text.split())


def as_common_noun(phrase: str, language_code: str) -> str:
    """Undo the capital that a description has only because it stands alone."""
    lang = language(language_code)
    first, second, *_ = [*phrase.split(), "", ""]
    is_qualifier = first.lower() in lang.grammar.qualifiers
    is_name = (second[:1].isupper() and not is_qualifier) or name_key(first) in _countries(
        language_code
    )
    if (
        is_name
        or lang.is_noun(first)
        or not first.istitle()
        or lang.grammar.is_proper_adjective(first)
    ):
        return phrase
    return phrase[0].lower() + phrase[1:] if lang.is_common_word(first.strip(",")) else phrase


@cache
def _countries(language_code: str) -> dict[str, str]:
    return country_codes(language_code) | dict(language(language_code).grammar.demonyms)
