"""Finding the names in a text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from explicitate.core.segment import Span
from explicitate.languages import Language, language, trained_pipeline
from explicitate.languages.grammar import words
from explicitate.languages.words import Word, split_sentences

# Names keep their particles in any language's text.
PARTICLES = words("""
    of the de del della delle dei degli des du di da do dos das d la le les los las l el al
    von van der den zu ten ter bin ibn ben &
""")
# In their own languages, these more often stand between two names.
_FOREIGN_PARTICLES = words("en sur et y")
_JOINERS = words("- ‐ ‑ – ' ’ / .")
_OPENERS = words("\" ' ( [ : - * > #")
_ENTITY_LABELS = words("PERSON PER ORG GPE LOC FAC EVENT WORK_OF_ART PRODUCT MISC")
NUMERAL = re.compile(r"(?=[IVX])X{0,3}(IX|IV|V?I{0,3})(e|er|\.)?")
_LONGEST_NAME = 12
_LONGEST_TERM = 3
_MAX_CHARACTERS = 300
_CONTEXT_WORDS = 24


@dataclass(frozen=True, slots=True)
class Mention:
    """A name, and the words around it in its sentence."""

    text: str
    span: Span
    before: tuple[Word, ...] = ()
    after: tuple[Word, ...] = ()
    is_term: bool = False
    """Whether it is a common noun from the source's culture."""


def is_acronym(name: str) -> bool:
    capitals = sum(character.isupper() for character in name)
    return " " not in name and capitals >= 2 and 2 * capitals >= len(name)


def find_mentions(
    text: str,
    language_code: str,
    *,
    known: Callable[[str], bool] = lambda name: False,
    listed: Callable[[str], bool] | None = None,
    terms: Callable[[str], bool] | None = None,
    pipeline: str | None = None,
) -> list[Mention]:
    """The names in a text, in order and apart.

    A name is a run of capitalised words with their particles, stretched to the longest `known`
    name that it begins. What is `listed` is found whatever its case, common nouns are found if
    `terms` accepts them, and a trained spaCy `pipeline` adds its entities.
    """
    lang = language(language_code)
    entities = {}
    if pipeline and (nlp := trained_pipeline(pipeline)).lang == language_code:
        entities = {e.start_char: e.end_char for e in nlp(text).ents if e.label_ in _ENTITY_LABELS}
    return [
        mention
        for sentence in split_sentences(text, language_code)
        for mention in _Finder(text, sentence, lang, known, listed, terms, entities)
    ]


def _may_precede_sentence(word: Word) -> bool:
    is_symbol = word.is_punctuation and not word.text.isascii()
    return is_symbol or word.text in _OPENERS or word.text.endswith(".")


@dataclass(frozen=True, slots=True)
class _Finder:
    text: str
    words: Sequence[Word]
    lang: Language
    known: Callable[[str], bool]
    listed: Callable[[str], bool] | None
    terms: Callable[[str], bool] | None
    entities: dict[int, int]

    def __iter__(self) -> Iterator[Mention]:
        start = 0
        while start < len(self.words):
            end, term_end = self._name_end(start), self._term_end(start)
            is_term = term_end > start and term_end >= end
            end = max(end, term_end)
            if end > start and self.words[end - 1].end - self.words[start].start <= _MAX_CHARACTERS:
                yield Mention(
                    self._spelling(start, end),
                    Span(self.words[start].start, self.words[end - 1].end),
                    tuple(self.words[max(start - _CONTEXT_WORDS, 0) : start]),
                    tuple(self.words[end : end + _CONTEXT_WORDS]),
                    is_term,
                )
            start = max(end, start + 1)

    def _name_end(self, start: int) -> int:
        """Where the name that begins at `start` ends; `start` itself if none does."""
        first = self.words[start]
        if first.is_punctuation:
            return start
        end = start
        if first.is_capitalised and not self._is_address(first):
            run = self._run_end(start)
            end = self._longest(start, run, self.known) or run
            if self._is_ordinary_word(start, end):
                end = start
        elif stop := self.entities.get(first.start):
            end = start + sum(w.end <= stop for w in self.words[start : start + _LONGEST_NAME])
        if self.listed:
            end = self._longest(start, max(end - 1, start), self.listed) or end
        return end

    def _term_end(self, start: int) -> int:
        first = self.words[start]
        # Where nouns have capitals, the dictionary of the source's language tells them from names.
        if self.terms and (first.text.islower() or self.lang.grammar.capitalises_nouns):
            for end in range(min(start + _LONGEST_TERM, len(self.words)), start, -1):
                if self.terms(self._spelling(start, end)):
                    return end
        return start

    def _run_end(self, start: int) -> int:
        end = start + 1
        while (following := self._continuation(end)) is not None:
            end = following + 1
        return end

    def _continuation(self, index: int) -> int | None:
        """The next capitalised word, if only particles and joiners lead to it."""
        for at in range(index, min(index + 4, len(self.words))):
            word, previous = self.words[at], self.words[at - 1]
            if word.is_capitalised:
                dangles = previous.text in _JOINERS and previous.end != word.start
                after_article = previous.text in self.lang.grammar.articles | {"the"}
                after_article = after_article and at == index + 1
                # The stop of "World War I." also ends the sentence.
                opens = previous.text.endswith(".") and word.lower in self.lang.stop_words
                opens = opens and word.text.istitle() and len(word.text) > 1
                return None if dangles or after_article or opens or self._is_address(word) else at
            joins = word.text in _JOINERS and (
                previous.end == word.start or len(previous.text) == 1
            )
            is_foreign = word.text in _FOREIGN_PARTICLES and word.text not in self.lang.stop_words
            if not (joins or is_foreign or word.text.rstrip("'’") in PARTICLES):
                return None
        return None

    def _longest(self, start: int, end: int, accepts: Callable[[str], bool]) -> int | None:
        """The furthest end beyond `end` at which the words are an accepted name."""
        longest = None
        for stop in range(end + 1, min(start + _LONGEST_NAME, end + 6, len(self.words)) + 1):
            last = self.words[stop - 1]
            if last.text in {",", "(", ";"}:
                break
            is_whole = not last.is_capitalised or self._continuation(stop) is None
            is_content = not last.is_punctuation and last.text not in self.lang.function_words
            if is_whole and is_content and accepts(self._spelling(start, stop)):
                longest = stop
        return longest

    def _is_ordinary_word(self, start: int, end: int) -> bool:
        """Whether the first word is capitalised for some other reason than being in a name."""
        word = self.words[start]
        if word.lower.rstrip(".") in self.lang.grammar.honorifics:
            return True
        if end == start + 1 and (len(word.text.rstrip(".")) == 1 or NUMERAL.fullmatch(word.text)):
            return True
        if self.lang.is_noun(word.text):
            return end == start + 1 or not self.known(self._spelling(start, end))
        previous = self.words[start - 1] if start else None
        if previous and not _may_precede_sentence(previous):
            return False
        if end == start + 1:
            is_word = word.lower in self.lang.stop_words or self.lang.is_common_word(word.text)
            return is_word and not is_acronym(word.text)
        opens_clause = (
            word.lower in self.lang.stop_words
            or self.lang.is_verb(word.lower)
            or (
                self.lang.grammar.is_adverb(word.lower)
                and self.known(self._spelling(start + 1, end))
            )
            or (self.words[start + 1].text in PARTICLES and self.lang.is_inflected(word.text))
        ) and (self.lang.is_common_word(word.text) or word.lower in self.lang.stop_words)
        is_article = word.lower in self.lang.grammar.articles
        return opens_clause and (is_article or not self.known(self._spelling(start, end)))

    def _spelling(self, start: int, end: int) -> str:
        return " ".join(self.text[self.words[start].start : self.words[end - 1].end].split())

    @staticmethod
    def _is_address(word: Word) -> bool:
        return "@" in word.text or "://" in word.text
