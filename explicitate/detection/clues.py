"""What the knowledge and distance tools can tell about added words, and the name beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from explicitate.core.pair import Pair
from explicitate.core.segment import Span
from explicitate.detection.additions import Addition, find_additions
from explicitate.detection.aligned import AlignedPair, stem
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.languages.phrases import Phrase, parse
from explicitate.tools.distance import Distance, measure_distance
from explicitate.tools.search import Sense, look_up

_SENSES = 2
_WIDEST_GAP = 2


@dataclass(frozen=True, eq=False)
class Clue:
    addition: Addition
    senses: Sequence[Sense]
    """What the name beside it most likely means."""
    distance: Distance | None
    """That name's."""
    named: Sequence[Sense]
    """The entities that the added words name themselves."""
    lookup_failed: bool

    @property
    def pair(self) -> Pair:
        return self.addition.aligned.pair

    @cached_property
    def phrase(self) -> Phrase:
        return parse(self.addition.text, self.pair.audience.language)

    @property
    def is_fact(self) -> bool:
        """Whether the knowledge says some of these words of the name."""
        said = (fact.phrase.keys for sense in self.senses for fact in sense.facts)
        return any(self.phrase.keys & keys for keys in said)

    @property
    def gap(self) -> float:
        """How much commoner the name is for the source's readers, in powers of ten."""
        return _clipped(self.distance)

    @property
    def own_gap(self) -> float:
        """The same for the added words: the widest among those with a capital."""
        pair, names = self.pair, (w.text for w in self.addition.content if w.is_capitalised)
        distances = (measure_distance(name, pair.audience, pair.source_locale) for name in names)
        return max(map(_clipped, distances), default=0)

    @property
    def is_local(self) -> bool:
        """Whether the name belongs to a country of the source's readers."""
        return any(s.countries & self.pair.source_locale.countries for s in self.senses[:1])

    @property
    def points_home(self) -> bool:
        """Whether the added words name such a country, or something in it."""
        countries = self.phrase.countries.union(*(sense.countries for sense in self.named))
        return bool(countries & self.pair.source_locale.countries)

    @property
    def adds_homeland(self) -> bool:
        """As in "the French Senate", where the source has no word like "French"."""
        stems = self.addition.aligned.source_stems
        is_cognate = any(stem(word) in stems for word in self.addition.content)
        return bool(self.phrase.countries & self.pair.source_locale.countries) and not is_cognate

    @property
    def is_address(self) -> bool:
        """As in "Vell, Ruritania" and "Vell in Ruritania"."""
        addition, name = self.addition, self.addition.name
        follows = name is not None and name.span.end <= addition.span.start
        is_linked = addition.before.text in {",", *self.phrase.lang.grammar.locatives}
        is_set_off = addition.is_aside or (is_linked and addition.after.is_punctuation)
        return follows and is_set_off and self.names_place

    @property
    def names_place(self) -> bool:
        return any(map(_is_place, self.named)) or bool(self.phrase.countries)

    @property
    def names_kind(self) -> bool:
        """Whether they hold a noun such as "river" or "poet", or the sources' for the name."""
        grammar = self.phrase.lang.grammar
        nouns = grammar.kinds | grammar.roles | grammar.named_by_genitive
        lemmas = {self.phrase.lang.lemma(word.lower) for word in self.addition.content}
        return bool(lemmas & nouns) or any(self.phrase.keys & s.nouns for s in self.senses)


def gather_clues(texts: Sequence[AlignedPair], knowledge: KnowledgeBase) -> list[list[Clue]]:
    """A clue for each addition in each text, with one round of requests for them all."""
    additions = [find_additions(text) for text in texts]
    names = {n for found in additions for one in found for n in (*_anchor(one), *_inside(one))}
    failed = knowledge.fetch(names, {name.language for name in names})
    return [[_clue(one, knowledge, failed) for one in found] for found in additions]


def _clue(addition: Addition, knowledge: KnowledgeBase, failed: set[Name]) -> Clue:
    pair, anchor, inside = addition.aligned.pair, _anchor(addition), _inside(addition)

    def senses(*names: Name) -> list[Sense]:
        spellings = dict.fromkeys(name.text for name in names)
        return look_up(knowledge, spellings, pair.audience, pair.source_locale)

    meant, distance = senses(*anchor)[:_SENSES], None
    if anchor:
        _, kept, original = anchor
        sense = next(iter(meant), None)
        distance = measure_distance(
            kept.text, pair.audience, pair.source_locale, sense, source_name=original.text
        )
    named = [sense for name in inside for sense in senses(name)[:1]]
    return Clue(addition, meant, distance, named, not failed.isdisjoint([*anchor, *inside]))


def _is_place(sense: Sense) -> bool:
    """Whether it is a town or a region, such as an address gives."""
    outline = parse(sense.outline, sense.fullest.language_code)
    is_called_so = any(head.key in outline.lang.grammar.named_by_genitive for head in outline.heads)
    return is_called_so or bool(sense.entity.population)


def _clipped(distance: Distance | None) -> float:
    return max(-_WIDEST_GAP, min(distance.gap, _WIDEST_GAP)) if distance else 0


def _anchor(addition: Addition) -> tuple[Name, ...]:
    """The name in full, the part of it that the source has, and the source's spelling."""
    if (name := addition.name) is None:
        return ()
    text, code = addition.aligned, addition.aligned.lang.code
    places = text.within(name.span)
    old = [text.target[j] for j in places if not text.is_new[j]]
    kept = Span(old[0].start, old[-1].end).of(text.pair.translation)
    # Only names may be sent to Wikimedia, and a link can lead to any word.
    origins = [text.source[i] for i in text.source_of(places) if text.source[i].is_capitalised]
    original = " ".join(word.text for word in origins) or kept
    return Name(name.text, code), Name(kept, code), Name(original, text.source_lang.code)


def _inside(addition: Addition) -> list[Name]:
    text = addition.aligned
    names = dict.fromkeys(text.names[j].text for j in addition.places if j in text.names)
    return [Name(name, text.lang.code) for name in names]
