"""What the package knows of each language. Any language works; those with a grammar work best."""

import re
import unicodedata
from collections.abc import Container
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

import babel
import simplemma
import wordfreq
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from explicitate.knowledge.entity import name_key
from explicitate.languages.english import ENGLISH
from explicitate.languages.french import FRENCH
from explicitate.languages.german import GERMAN
from explicitate.languages.grammar import Grammar
from explicitate.languages.italian import ITALIAN
from explicitate.languages.pipelines import blank_pipeline, stop_list
from explicitate.languages.portuguese import PORTUGUESE
from explicitate.languages.spanish import SPANISH

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

__all__ = ["GRAMMARS", "Language", "language"]

GRAMMARS = {
    "en": ENGLISH,
    "de": GERMAN,
    "es": SPANISH,
    "fr": FRENCH,
    "it": ITALIAN,
    "pt": PORTUGUESE,
}
# wordfreq and spaCy split these with further packages.
_NEED_SEGMENTER = {"ja", "ko", "th", "vi", "zh"}
_NATIVE_ZIPF = 2.5
_EVERYDAY_ZIPF = 3.5
_WORDS_KEPT = wordfreq.CACHE_SIZE = 20_000
"""In each cache, so that memory stays flat over a long run."""


class Language:
    """Tokens, lemmas and word frequencies; each resource loads when first used."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.grammar = GRAMMARS.get(code, Grammar())
        self.lemma = lru_cache(maxsize=_WORDS_KEPT)(self._lemma)
        self.is_noun = lru_cache(maxsize=_WORDS_KEPT)(self._is_noun)

    @cached_property
    def nlp(self) -> "Pipeline":
        nlp = blank_pipeline("xx" if self.code in _NEED_SEGMENTER else self.code)
        self._most_words = len(nlp.vocab) + _WORDS_KEPT
        return nlp

    def tokens(self, text: str) -> "Doc":
        # spaCy remembers every word that it has met, so a long run starts afresh now and then.
        if len(self.nlp.vocab) > self._most_words:
            vars(self).pop("nlp", None)
        return self.nlp(text)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if self.code in GRAMMARS:
            return self._closed_classes | stop_list(self.code)
        return frozenset(self.nlp.Defaults.stop_words)

    @cached_property
    def function_words(self) -> frozenset[str]:
        """The words that state no fact. Stop lists are wider: they hold "former" and "first"."""
        return self._closed_classes or self.stop_words

    @property
    def _closed_classes(self) -> frozenset[str]:
        g = self.grammar
        return g.determiners | g.prepositions | g.conjunctions | g.relatives | g.auxiliaries

    @cached_property
    def _common_names(self) -> frozenset[str]:
        """Months, weekdays, major languages, continents and countries: all readers know them."""
        if not babel.localedata.exists(self.code):
            return frozenset()
        locale = babel.Locale(self.code)
        calendar = [locale.months["format"]["wide"], locale.days["format"]["wide"]]
        spoken = {code: name for code, name in locale.languages.items() if len(code) == 2}
        tables = [*calendar, spoken, locale.territories]
        names = [name for table in tables for name in table.values()]
        return frozenset(map(name_key, [*names, *self.grammar.demonyms]))

    def is_common_name(self, name: str) -> bool:
        """Whether it is a date, or a common name in any of its forms."""
        key = name_key(re.sub(r"\d", "", name))
        return key in self._common_names or self.lemma(key) in self._common_names

    def zipf(self, text: str) -> float | None:
        """Frequency on the Zipf scale (3 is once in a million words), if this language has one.

        For several words it is an upper bound, set by the rarest.
        """
        if self.code in _NEED_SEGMENTER or self.code not in _frequency_lists():
            return None
        return _zipf(text, self.code)

    def is_common_word(self, word: str) -> bool:
        """Whether the dictionary has it in lower case."""
        return word.lower() in self._dictionary

    def is_foreign(self, word: str) -> bool:
        """Whether a lower-case word is both rare and missing from the dictionary."""
        if not (word.islower() and word.isalpha() and self.code in SUPPORTED_LANGUAGES):
            return False
        return not self.is_common_word(word) and self.zipf(word) == 0

    def is_verb(self, word: str) -> bool:
        grammar = self.grammar
        if grammar.infinitives and word.islower():
            is_noun = word in grammar.roles or word in grammar.kinds
            return self.lemma(word).endswith(grammar.infinitives) and not is_noun
        return word.islower() and grammar.is_verb_form(word)

    def is_inflected(self, word: str) -> bool:
        """Whether it has an ending. A lemma may also differ just by British spelling."""
        return len(word) > len(self.lemma(word.lower()))

    def _is_noun(self, word: str) -> bool:
        """Whether a capital marks just a common noun, as in German.

        Foreign names are about as frequent in English as here, and nouns are not. Names from home
        pass for nouns, which is no loss: they need no gloss.
        """
        word = word.rpartition("-")[2]
        if not (self.grammar.capitalises_nouns and word.istitle()):
            return False
        english = language("en")
        here, abroad = self.zipf(word) or 0, english.zipf(word) or 0
        if here >= _NATIVE_ZIPF and here - abroad >= 1:
            return True
        if abroad:
            is_name = word in english._dictionary
            is_shared = english.is_common_word(word) and word in self._dictionary and not is_name
            return is_shared and here >= _EVERYDAY_ZIPF
        tails = (word[at:].title() for at in range(3, min(len(word) - 3, 40)))
        return word in self._dictionary or any(
            (self.zipf(tail) or 0) >= _EVERYDAY_ZIPF and tail in self._dictionary for tail in tails
        )

    @cached_property
    def _dictionary(self) -> Container[str]:
        if self.code not in SUPPORTED_LANGUAGES:
            return ()
        # The lemmatiser's own copy. Packed, Polish loads in half the time and a tenth of the space.
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(self.code)

    def _lemma(self, word: str) -> str:
        word = unicodedata.normalize("NFC", word)
        if not word or self.code not in SUPPORTED_LANGUAGES:
            return word.lower()
        return simplemma.lemmatize(word, self.code, low_memory=True).lower()


@cache
def language(code: str) -> Language:
    return Language(code)


@lru_cache(maxsize=_WORDS_KEPT)
def _zipf(text: str, code: str) -> float:
    return float(wordfreq.zipf_frequency(text, code))


@cache
def _frequency_lists() -> frozenset[str]:
    return frozenset(wordfreq.available_languages())
