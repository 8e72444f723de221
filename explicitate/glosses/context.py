"""Reading a name's surroundings: is it explained already, and is there room for a gloss?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

from explicitate.core.segment import Span
from explicitate.languages import Language
from explicitate.languages.grammar import Grammar, words
from explicitate.tools.facts import Kind
from explicitate.tools.lookup import Sense
from explicitate.tools.mentions import Mention, Word
from explicitate.tools.phrases import parse

_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»", "„": "“”"}
_GLUE = words("- ‐ ‑ – / + @ _ = #")
_STOPS = words(", . ; : ! ? ( ) — …")
_NEAR = 4
_EDGE = Word("", -1, -1)


@dataclass(frozen=True, slots=True)
class Context:
    """A mention in its sentence. Quotation marks around just the name count as part of it."""

    mention: Mention
    tongue: Language
    span: Span
    before: Sequence[Word]
    after: Sequence[Word]

    @classmethod
    def of(cls, mention: Mention, tongue: Language) -> "Context":
        before, after = mention.before, mention.after
        if before and after and after[0].text in _QUOTES.get(before[-1].text, ""):
            return cls(mention, tongue, Span(before[-1].start, after[0].end), before[:-1], after[1:])
        return cls(mention, tongue, mention.span, before, after)

    @property
    def grammar(self) -> Grammar:
        return self.tongue.grammar

    def word(self, offset: int) -> Word:
        """The word so many places before (negative) or after (positive) the name."""
        side, index = (self.after, offset - 1) if offset > 0 else (self.before[::-1], -offset - 1)
        return side[index] if index < len(side) else _EDGE

    # Whether the text explains the name

    def explains(self) -> bool:
        """Whether the name has, or is, a description, whichever entity it means."""
        return (
            self._describes_itself()
            or self._has_aside()
            or self._has_descriptor()
            or self._has_appositive()
            or self._is_defined()
        )

    def states(self, sense: Sense) -> bool:
        """Whether the words in or next to the name say what this entity is, or where."""
        own = [*self.mention.text.split()[:1], *self.mention.text.split()[1:][-1:]]
        near = own * (" " in self.mention.text) + [word.text for word in self._neighbours()]
        if sense.nouns & parse(" ".join(near), self.tongue.code).keys:
            return True
        if self.word(1).text not in {",", *self.grammar.prepositions} or sense.is_person:
            return False
        places = [f for f in sense.facts if f.kind is not Kind.NAME]
        where = " ".join(word.text for word in self._place_after())
        named = parse(where, self.tongue.code).keys
        return bool(named) and any(named <= fact.phrase.keys for fact in places)

    def is_added_to(self, unaligned: Collection[int]) -> bool:
        """Whether the translator put a word next to it. `unaligned` holds such words' starts."""
        return any(w.start in unaligned and self._is_nominal(w) for w in map(self.word, (-1, 1)))

    def aside(self) -> Span | None:
        """The parenthesis or appositive that follows, in which nothing may be glossed."""
        if self.word(1).text == "(":
            inside = list(takewhile(lambda word: word.text != ")", self.after))
        elif self._has_appositive():
            inside = [self.after[0], *takewhile(lambda w: w.text not in _STOPS, self.after[1:])]
        else:
            return None
        return Span(inside[0].start, inside[-1].end)

    def _describes_itself(self) -> bool:
        """As "Lake Vell" and "President Vell" do."""
        own = self.mention.text.lower().split()
        nouns = self.grammar.kinds | self.grammar.roles
        return len(own) > 1 and any(word in nouns or self.tongue.lemma(word) in nouns for word in own)

    def _has_aside(self) -> bool:
        opener, first = self.word(1).text, self.word(2).text
        if opener.startswith("["):
            return True
        inside = takewhile(lambda word: word.text != ")", self.after[1:])
        return opener == "(" and bool(first) and any(word.text[0].isalpha() for word in inside)

    def _has_descriptor(self) -> bool:
        """As in "the young striker X", "singer X" and "the island of X"."""
        nouns = self.grammar.kinds | self.grammar.roles
        previous = self.word(-1)
        if previous.text in self.grammar.genitives:
            return self.tongue.lemma(self.word(-2).text) in self.grammar.named_by_genitive
        if self.word(1).text in self.grammar.kinds or self.tongue.lemma(previous.text) in nouns:
            return not self.tongue.is_verb(previous.text)
        modifiers = list(takewhile(self._is_nominal, self.before[::-1][:_NEAR]))
        opener = self.word(-len(modifiers) - 1)
        is_phrase = opener.lower in self.grammar.determiners | self.grammar.possessives
        # "The club signs X": a plural before a name is more often a verb than a descriptor.
        is_inflected = self.tongue.lemma(previous.text) != previous.lower
        return bool(modifiers) and is_phrase and not is_inflected

    def _has_appositive(self) -> bool:
        """As in "X, a poet", but not "In X, a poet died" or "X, the Hague and Y"."""
        article, first = self.word(2), self.word(3)
        if self.word(1).text != "," or article.text not in self.grammar.articles:
            return False
        return article.text != self.grammar.definite_article or not (
            self._ends_opening_phrase() or first.is_capitalised
        )

    def _is_defined(self) -> bool:
        is_subject = self.word(-1).lower not in self.grammar.prepositions
        is_equated = self.word(1).text in self.grammar.copulas
        return is_subject and is_equated and self.word(2).text in self.grammar.articles

    def _neighbours(self) -> list[Word]:
        """The words that might describe the name: a few on each side, up to a verb or a name."""

        def describes(word: Word) -> bool:
            return word.text not in self.grammar.conjunctions and not self.tongue.is_verb(word.text)

        reach = 2 * _NEAR if self.word(1).text == "," else 2
        return [
            *takewhile(describes, self.before[::-1][:_NEAR]),
            *takewhile(describes, self.after[:reach]),
        ]

    def _place_after(self) -> list[Word]:
        rest = [word for word in self.after[1:_NEAR] if word.text not in self.grammar.articles]
        return list(takewhile(lambda word: word.is_capitalised, rest))

    def _ends_opening_phrase(self) -> bool:
        clause = list(takewhile(lambda word: word.text not in _STOPS, self.before[::-1]))
        return bool(clause) and clause[-1].lower in self.grammar.prepositions

    # Whether, and where, words can be added

    def has_room(self) -> bool:
        """False where a gloss would split a longer name, a title or a compound."""
        previous, following = self.word(-1), self.word(1)
        touching = [
            word.text
            for word in (previous, following)
            if self.span.start == word.end or self.span.end == word.start
        ]
        if any(text in _GLUE or text[0].isalnum() for text in touching):
            return False
        has_epithet = following.text == self.grammar.definite_article and self.word(2).is_capitalised
        is_numbered = following.text[:1].isdigit() and len(following.text) < 3 and self.word(2).is_punctuation
        return not (has_epithet or is_numbered or self._is_in_title() or self.is_attributive())

    def is_attributive(self) -> bool:
        """As in "the Vell tram network", where a gloss would seem to be about the network."""
        if self.mention.is_acronym or not self._is_nominal(self.word(1)):
            return self.word(1).is_capitalised
        opener = next((w for w in self.before[::-1] if not self._is_nominal(w)), _EDGE)
        governed = self.grammar.determiners | self.grammar.possessives
        is_plain_noun = self.tongue.lemma(self.word(1).text) == self.word(1).text
        return (
            opener.lower in governed or self.word(-1).lower in self.grammar.prepositions or is_plain_noun
        ) and bool(self.grammar.determiners)

    def is_possessor(self) -> bool:
        following = self.word(1)
        is_quotation_end = len(following.text) == 1 and not self.mention.text.endswith("s")
        return following.text in self.grammar.possessives and not is_quotation_end

    def is_listed(self) -> bool:
        """Whether it is one of several names in a row, which commas cannot set a gloss off from."""
        links = self.grammar.conjunctions | {","}
        skipped = self.grammar.articles | self.grammar.conjunctions
        left = [word for word in self.before[::-1] if word.text not in self.grammar.articles]
        right = [word for word in self.after[1:] if word.text not in skipped]
        return (bool(left) and left[0].text in self.grammar.conjunctions) or any(
            link.text in links and bool(rest) and rest[0].is_capitalised
            for link, rest in ((left[0] if left else _EDGE, left[1:]), (self.word(1), right))
        )

    def is_in_brackets(self) -> bool:
        brackets = [word.text for word in self.before if word.text in "()"]
        return brackets[-1:] == ["("]

    def _is_in_title(self) -> bool:
        """Whether it is part of a short quotation."""
        opened = [at for at, word in enumerate(self.before[::-1][:_NEAR]) if word.text in _QUOTES]
        if not opened or self.before[-1 - opened[0]].text in "'‘":
            return False
        closers = _QUOTES[self.before[-1 - opened[0]].text]
        return any(word.text in closers for word in self.after[: _NEAR + 1])

    def _is_nominal(self, word: Word) -> bool:
        """Whether it may be a noun or an adjective."""
        if word.is_capitalised:
            return word.lower in self.grammar.demonyms
        is_other = word.text in self.tongue.stop_words or self.grammar.is_adverb(word.text)
        return word.text.isalpha() and not is_other and not self.tongue.is_verb(word.text)
