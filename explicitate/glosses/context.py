"""A name in its sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from explicitate.core.segment import Span
from explicitate.languages import Language
from explicitate.languages.enclosures import is_in_quotation
from explicitate.languages.grammar import Grammar, words
from explicitate.languages.words import Word
from explicitate.tools.spot import Mention

QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»", "„": "“”"}
STOPS = words(", . ; : ! ? ( ) — …")
EDGE = Word("", -1, -1)


@dataclass(frozen=True, slots=True)
class Context:
    """Quotation marks around just the name count as part of it."""

    name: str
    lang: Language
    span: Span
    left: Sequence[Word]
    """The words before the name, nearest first."""
    right: Sequence[Word]
    is_quoted: bool
    is_in_quotation: bool
    is_term: bool

    @classmethod
    def of(cls, mention: Mention, lang: Language, text: str) -> Self:
        left, right, span = mention.before[::-1], mention.after, mention.span
        if left and right and right[0].text in QUOTES.get(left[0].text, ""):
            span, left, right = Span(left[0].start, right[0].end), left[1:], right[1:]
        quoting = span != mention.span, is_in_quotation(text, span)
        return cls(mention.text, lang, span, left, right, *quoting, mention.is_term)

    @property
    def grammar(self) -> Grammar:
        return self.lang.grammar

    def word(self, offset: int) -> Word:
        """The word so many places before (negative) or after (positive) the name."""
        side = self.right if offset > 0 else self.left
        return side[abs(offset) - 1] if abs(offset) <= len(side) else EDGE

    def window(self, before: int, after: int) -> Span:
        """The name, with up to so many words of its sentence on each side."""
        left, right = self.left[:before], self.right[:after]
        return Span(
            left[-1].start if left else self.span.start, right[-1].end if right else self.span.end
        )

    def is_nominal(self, word: Word) -> bool:
        """Whether a word may be a common noun or an adjective."""
        if self.grammar.capitalises_nouns:
            # The first word of a sentence has its capital anyway.
            opens = word in self.left[-1:] and self.lang.is_common_word(word.text)
            is_role = word.lower in self.grammar.roles or word.lower in self.grammar.kinds
            is_other = word.lower in self.lang.stop_words or (opens and not is_role)
            return self.lang.is_noun(word.text) and not is_other
        if word.is_capitalised:
            return word.lower in self.grammar.demonyms
        is_other = word.text in self.lang.stop_words or self.grammar.is_adverb(word.text)
        return word.text.isalpha() and not is_other and not self.lang.is_verb(word.text)

    def is_inflected(self, word: Word) -> bool:
        return self.lang.is_inflected(word.text)

    def is_determined(self) -> bool:
        """Whether the name ends a phrase that a determiner opens: "the X", "her young X"."""
        opener = next((word for word in self.left if not self.is_nominal(word)), EDGE)
        return opener.lower in self.grammar.determiners | self.grammar.possessives

    def is_possessor(self) -> bool:
        following = self.word(1).text
        closes_quotation = len(following) == 1 and not self.name.endswith("s")
        return following in self.grammar.possessives and not closes_quotation

    def is_subject(self) -> bool:
        """Whether it opens a clause."""
        opens = not self.left or self.word(-1).lower in self.grammar.relatives
        return (
            opens
            and self.word(1).text[:1].islower()
            and self.word(1).text not in self.grammar.conjunctions
        )

    def is_listed(self) -> bool:
        """Whether it is one of several things in a row, from which commas set nothing off."""
        conjunctions = self.grammar.conjunctions
        before = next((w for w in self.left if w.text not in self.grammar.articles), EDGE)
        after = next((w for w in self.right[1:] if w.text not in self.grammar.articles), EDGE)
        if before.text in conjunctions or self.word(1).text in conjunctions:
            return True
        follows_name = before.text == "," and self.word(-2).is_capitalised
        return follows_name or (self.word(1).text == "," and after.is_capitalised)

    def is_in_brackets(self) -> bool:
        return next((word.text for word in self.left if word.text in "()"), None) == "("

    def ends_opening_phrase(self) -> bool:
        """As in "In the heart of X, ...", where the comma belongs to the sentence."""
        clause = list(takewhile(lambda word: word.text not in STOPS, self.left))
        openers = self.grammar.prepositions | self.grammar.relatives
        return bool(clause) and clause[-1].lower in openers
