"""What must be known of a language to fit words into its sentences."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


@dataclass(frozen=True, slots=True)
class Grammar:
    """Closed word classes, in lower case. With none, glosses go in parentheses or footnotes."""

    is_head_first: bool = False
    """Whether a noun precedes its adjectives."""
    capitalises_nouns: bool = False
    aside: tuple[str, str] | None = None
    """The marks around an appositive that needs neither article nor case."""
    definite_article: str | None = None
    indefinite_article: Callable[[str], str] | None = None
    """The article for a phrase that begins with this word."""
    articles: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    genitives: frozenset[str] = frozenset()
    """The prepositions that tie a noun to its complement, rather than locate it."""
    locatives: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    relatives: frozenset[str] = frozenset()
    restrictives: frozenset[str] = frozenset()
    """The relatives that no comma may precede."""
    pro_nouns: frozenset[str] = frozenset()
    """They stand for a noun: "the red one"."""
    copulas: frozenset[str] = frozenset()
    auxiliaries: frozenset[str] = frozenset()
    is_verb_form: Callable[[str], bool] = lambda word: False
    """Whether a word can only be a verb."""
    infinitives: tuple[str, ...] = ()
    """The endings by which a lemma shows a verb."""
    agree: Callable[[str], str] = lambda phrase: phrase
    """Mends the adjectives of a noun phrase that has no article."""
    is_participle: Callable[[str], bool] = lambda word: False
    is_adverb: Callable[[str], bool] = lambda word: False
    is_proper_adjective: Callable[[str], bool] = lambda word: False
    """Whether a word that the dictionary has in lower case should keep its capital."""
    naming: frozenset[str] = frozenset()
    """After these, a name is quoted rather than used: "called X"."""
    honorifics: frozenset[str] = frozenset()
    """They precede a name and say nothing about its bearer."""
    roles: frozenset[str] = frozenset()
    """Nouns that, next to a name, say who its bearer is."""
    kinds: frozenset[str] = frozenset()
    """Nouns that, in or next to a name, say what kind of thing it is."""
    named_by_genitive: frozenset[str] = frozenset()
    """The kinds that take their own name as a complement: "the city of X"."""
    head_nouns: frozenset[str] = frozenset()
    """The kinds that can follow a name as its head."""
    unique: frozenset[str] = frozenset()
    """Words that single out one referent within some scope, and are false in a wider one."""
    offices: frozenset[str] = frozenset()
    """Nouns for what someone is only for a term, as keys: without accents."""
    posts: frozenset[str] = frozenset()
    """Nouns that are offices only with a complement: "leader of the Senate"."""
    bygone: frozenset[str] = frozenset()
    """Words that say that the term is over."""
    institutions: frozenset[str] = frozenset()
    """Nouns for what each country arranges in its own way."""
    plain: Callable[[str], str] = lambda description: description
    """Puts everyday words for a catalogue's."""
    qualifiers: frozenset[str] = frozenset()
    """Words that a description is false without."""
    vacuous: frozenset[str] = frozenset()
    """Classes too wide to tell a reader anything."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Words that may stand for each other in any description."""
    former: str | None = None
    demonyms: Mapping[str, str] = field(default_factory=dict)
    """Countries' adjectives and informal names, to ISO 3166 codes."""
    pronouns: frozenset[str] = frozenset()
    """Subjects in the third person singular that stand for people."""
    here: frozenset[str] = frozenset()
    """Phrases for the speaker's town or country. A bare "here" more often means a slide."""
    years: Mapping[str, int] = field(default_factory=dict)
    """Phrases for a year, by how far it is from the speaker's."""
    generic: frozenset[str] = frozenset()
    """Definite phrases that take up something named more exactly before."""
    original_note: str | None = None
    """A note that quotes the source's `words`, with their `literal` meaning."""

    def singles_out(self, word: str) -> bool:
        """Whether it is a `unique` word, or an ordinal in figures."""
        return word.lower() in self.unique or bool(re.fullmatch(r"\d{1,2}[a-z]{2}", word))
