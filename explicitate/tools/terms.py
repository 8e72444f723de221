"""Telling culture-bound terms, which have no capital to show them, from ordinary words."""

import re
from dataclasses import dataclass
from typing import Self

from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.languages import language
from explicitate.tools.search import Sense, look_up

_RARE_ZIPF = 3.45
_REGIONAL_ZIPF = 3.9
_LOAN_ZIPF = 2.4
_GAP = 0.8
_SHORTEST = 4
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class TermTest:
    """Whether words are much rarer for the audience than in the source's culture."""

    knowledge: KnowledgeBase
    audience: Locale
    source: Locale
    source_words: frozenset[str]
    """A word that the source lacks is the translator's own."""

    @classmethod
    def of(cls, knowledge: KnowledgeBase, audience: Locale, source: Locale, text: str) -> Self:
        return cls(knowledge, audience, source, frozenset(_WORD.findall(text)))

    def __call__(self, words: str) -> bool:
        term, lang = words.lower(), language(self.audience.language)
        if len(term) < _SHORTEST or not term.replace(" ", "").replace("-", "").isalpha():
            return False
        if self.source.language == self.audience.language:
            return self._is_regional(term)
        # Before the next test, which may have to load the source's dictionary.
        if " " not in term and (lang.zipf(term) or 0) >= _RARE_ZIPF:
            return False
        if not self._is_source_noun(term, has_capital=words != term):
            return False
        if " " in term:
            return all(map(self._is_theirs, term.split())) and self.knowledge.knows(term)
        return (lang.zipf(lang.lemma(term)) or 0) < _RARE_ZIPF and self._is_theirs(term)

    def _is_source_noun(self, term: str, *, has_capital: bool) -> bool:
        """The source shows what German hides: that a word has no capital of its own."""
        origin, parts = language(self.source.language), _WORD.findall(term)
        if not self.source_words:
            return not has_capital or all(map(origin.is_common_word, parts))
        spell = str.title if origin.grammar.capitalises_nouns else str
        return self.source_words.issuperset(map(spell, parts))

    def _is_theirs(self, word: str) -> bool:
        here, there = (language(side.language).zipf(word) for side in (self.audience, self.source))
        is_content = word not in language(self.source.language).stop_words
        return here is not None and there is not None and there - here >= _GAP and is_content

    def _is_regional(self, term: str) -> bool:
        """Within one language frequencies show nothing, so the entry must name the region."""
        if self.source.region in {None, self.audience.country}:
            return False
        is_rare = (language(self.audience.language).zipf(term) or 0) < _REGIONAL_ZIPF
        senses = look_up(self.knowledge, [term], self.audience, term=True) if is_rare else []
        return any(self.source.region in sense.countries for sense in senses)


def is_culture_bound(term: str, sense: Sense, audience: Locale, source: Locale) -> bool:
    """Whether the term means this at its home. A false friend means something else there."""
    origin, lang = language(source.language), language(audience.language)
    forms = {term.lower(), origin.lemma(term.lower())}
    labels = sense.entity.labels
    is_label = labels.get(source.language, "").lower() in forms
    # An alias is often a neighbour of the thing: its holder, its abbreviation, one of its kinds.
    english = f" {labels.get('en', '').lower()} "
    if not is_label and not any(f" {form} " in english for form in forms):
        return False
    if sense.countries:
        return bool(sense.countries & source.countries) and audience.country not in sense.countries
    is_loan = not lang.is_common_word(term) or (lang.zipf(term) or 0) < _LOAN_ZIPF
    return is_loan or is_label
