"""Step 1: what a reader may stumble on, and what the text alone settles about it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from explicitate.core.locale import Locale
from explicitate.core.offer import Offer
from explicitate.core.segment import Ranges, Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import name_key
from explicitate.knowledge.glossary import Glossary
from explicitate.languages import language
from explicitate.languages.segmenting import is_word
from explicitate.languages.tagger import Passage, tag
from explicitate.languages.words import split_units
from explicitate.llm.encoder import Encoder
from explicitate.measurements.offers import offers
from explicitate.measurements.settling import Quantities
from explicitate.pipeline import syntax
from explicitate.pipeline.document import EARLIER_CHARACTERS, Context, Document
from explicitate.pipeline.gloss import GLOSS_TYPES
from explicitate.pipeline.site import Site
from explicitate.tools.spot import Mention, Spotter, is_acronym

# A footnote, or an editor's words in square brackets.
_NOTE = re.compile(r"^[ \t]*\[\d+\] .*|(?<=\w )\[[^\[\]\n]{1,80}\]", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?…。！？,;][\s\"'”’»」)\]]*$")
_BREAK = re.compile(r"[,.;:]\s|\s\(|^[^(]*\)|\([^)]*$")
_LONGEST_TERM = 16
_STRETCH = 3


@dataclass(frozen=True, slots=True, eq=False)
class Spotted:
    """A segment, with what might be added to it."""

    segment: Segment
    document: Document
    earlier: str
    """The document's text just before it."""
    sites: list[Site]
    offers: list[Offer]
    """For what is no name or term: quantities, referents, notes."""

    def with_offers(self, more: Sequence[Offer]) -> "Spotted":
        return replace(self, offers=[*self.offers, *more])


def spot(
    batch: Sequence[tuple[Segment, Document]],
    knowledge: KnowledgeBase,
    encoder: Encoder,
    settings: Settings,
) -> list[Spotted]:
    wants_names = bool(settings.types & GLOSS_TYPES or knowledge.glossary)
    texts = [segment.translation if wants_names else "" for segment, _ in batch]
    tagged = groupby(tag(texts, encoder), itemgetter(0))
    openers = {name_key(split_units(rule.term)[0].text) for rule in knowledge.glossary}
    spotted = []
    for text, (segment, document) in zip(texts, batch, strict=True):
        notes = Ranges(Span(*note.span()) for note in _NOTE.finditer(segment.translation))
        quantities = Quantities(segment, encoder if settings.system == "agent" else None)
        conversions = [
            Offer(offer.span, skip=SkipReason.INSIDE_GLOSS) if notes.overlaps(offer.span) else offer
            for offer in offers(quantities, settings.types, replace=settings.replace)
        ]
        earlier = f"{document.context.earlier} {document.context.passage}".strip()
        ranges = notes, Ranges(segment.protected), Ranges(q.span for q in quantities.found)
        reader = _Reader(segment, document, knowledge, *ranges, openers)
        passages = (passage for _, passage in next(tagged)[1]) if text else ()
        sites = [site for passage in passages for site in reader.sites(passage)]
        if not wants_names:  # References may still point back to it.
            recent = f"{earlier} {segment.translation}"[-EARLIER_CHARACTERS:]
            document.context = Context(passage=recent.strip())
        spotted.append(Spotted(segment, document, earlier, sites, conversions))
    return _sparing_headlines(spotted)


def site_at(segment: Segment, span: Span, encoder: Encoder) -> Site | None:
    """The words at a span that someone has chosen, whatever the spotter would make of them."""
    context = Context()
    for _, passage in tag([segment.translation], encoder):
        text = passage.span.of(segment.translation)
        context = context.after(text, passage.mean, segment.audience.language)
        if passage.span.overlaps(span) and passage.tokens:
            return Site(segment, Spotter(segment.translation, passage).mention(span), context)
    return None


def is_headline(site: Site) -> bool:
    """Whether it stands in a document's first line, which is no sentence."""
    is_first = site.segment.doc is not None and site.context.passages == 1
    return is_first and not _SENTENCE_END.search(site.context.passage)


def _sparing_headlines(batch: Sequence[Spotted]) -> list[Spotted]:
    """A headline's name waits for the body, if that has it too."""
    body: dict[int, set[str]] = defaultdict(set)
    for spotted in batch:
        for site in spotted.sites:
            if not (is_headline(site) or site.obstacle):
                key, full = name_key(site.name), name_key(site.full_name or "")
                body[id(spotted.document)] |= {key, full, key.rpartition(" ")[2]}

    def spared(site: Site, later: set[str]) -> Site:
        waits = is_headline(site) and not site.obstacle and name_key(site.name) in later
        return replace(site, obstacle=SkipReason.MINOR) if waits else site

    return [
        replace(one, sites=[spared(site, body[id(one.document)]) for site in one.sites])
        for one in batch
    ]


def obstacle(site: Site) -> SkipReason | None:
    """What in the sentence itself rules a gloss out."""
    mention, wording = site.mention, site.rule and site.rule.gloss
    if wording and name_key(wording) in name_key(site.excerpt(24, 24)):
        return SkipReason.ALREADY_EXPLAINED
    if aside := syntax.parenthesis(mention):
        # Dates, the name's own initials, and words that go on with the sentence explain nothing.
        words = [token for token in aside if token.text[0].isalpha() and not is_acronym(token.text)]
        if aside[0].text == "[" or (words and words[0].tag not in {"CCONJ", "SCONJ", "PRON"}):
            return SkipReason.ALREADY_EXPLAINED
    is_attributive = syntax.is_attributive(mention, site.lang.grammar)
    is_tight = is_attributive and not (site.rule or is_acronym(site.name))
    return SkipReason.NO_PLACE if is_tight or syntax.is_glued(mention) else None


@dataclass(frozen=True, slots=True)
class _Reader:
    """Goes through one segment, and tells its document what has been met."""

    segment: Segment
    document: Document
    knowledge: KnowledgeBase
    notes: Ranges
    protected: Ranges
    quantities: Ranges
    openers: Collection[str]
    """The keys of the first words of the glossary's terms."""

    def sites(self, passage: Passage) -> Iterator[Site]:
        segment, document = self.segment, self.document
        audience, text = segment.audience.locale, passage.span.of(segment.translation)
        document.context = document.context.after(text, passage.mean, audience.language)
        aside_end = 0
        for group in syntax.series(self._mentions(passage), language(audience.language).grammar):
            for mention in group:
                rule = self.knowledge.glossary.rule(mention.text, audience)
                site = Site(segment, mention, document.context, rule)
                site = replace(site, obstacle=self._obstacle(site, aside_end))
                yield self._met(replace(site, series=tuple(member.span for member in group)))
                aside = syntax.parenthesis(mention) or syntax.appositive(mention)
                aside_end = max([aside_end, *(token.end for token in aside)])

    def _mentions(self, passage: Passage) -> list[Mention]:
        text = self.segment.translation
        if not passage.tokens:
            return []
        spotter = Spotter(text, passage)
        found = [self._stretched(spotter.mention(span)) for span in spotter.spans()]
        audience, glossary = self.segment.audience.locale, self.knowledge.glossary
        terms = [
            term
            for term in _listed(text, passage.span, glossary, self.openers, audience)
            if not any(_is_in_longer_name(term, name, text) for name in found)
        ]
        # A unit is no name, though it may have a capital: "Celsius", "US$".
        found = [span for span in found if not self.quantities.overlaps(span)]
        spans = [*terms, *_apart(span for span in found if not any(map(span.overlaps, terms)))]
        return [spotter.mention(span) for span in sorted(spans)]

    def _stretched(self, mention: Mention) -> Span:
        """The longest known name that it begins, where the head stopped short."""
        for token in mention.right[:_STRETCH][::-1]:
            span = Span(mention.span.start, token.end)
            words = span.of(self.segment.translation)
            is_whole = token.tag in syntax.NOMINAL | {"VERB"} and len(token.text) > 1
            is_whole |= token.text.isdigit() or token.text == ")"
            if is_whole and not _BREAK.search(words) and self.knowledge.knows(words):
                return span
        return mention.span

    def _obstacle(self, site: Site, aside_end: int) -> SkipReason | None:
        if site.rule and not site.rule.explain:
            return SkipReason.GLOSSARY
        if self.protected.overlaps(site.span):
            return SkipReason.PROTECTED
        if site.span.start < aside_end or self.notes.overlaps(site.span):
            return SkipReason.INSIDE_GLOSS
        return obstacle(site)

    def _met(self, site: Site) -> Site:
        document, key = self.document, name_key(site.name)
        full_name = document.full_names.get(key)
        site = replace(
            site,
            is_repeat=key in document.met,
            full_name=full_name,
            follows_full_name=name_key(full_name or "") in document.met,
        )
        document.learn(site.name)
        # Where this mention cannot be explained, or should not, the next one may be.
        if site.obstacle is SkipReason.ALREADY_EXPLAINED or not (
            site.obstacle or is_headline(site)
        ):
            document.met.add(key)
        return site


def _listed(
    text: str, passage: Span, glossary: Glossary, openers: Collection[str], audience: Locale
) -> Iterator[Span]:
    """The glossary's terms in a passage: the longest, and apart."""
    units, end = split_units(text, passage) if openers else [], 0
    for at, first in enumerate(units):
        if first.start >= end and name_key(first.text) in openers:
            spans = (Span(first.start, last.end) for last in units[at : at + _LONGEST_TERM][::-1])
            named = (span for span in spans if glossary.rule(span.of(text), audience))
            listed = (span for span in named if is_word(text, span, audience.language))
            # Keys ignore stops and hyphens, so the shortest of equal spans is the term itself.
            keyed = [(len(name_key(s.of(text))), -s.end, s) for s in listed]
            if keyed:
                yield (span := max(keyed)[2])
                end = span.end


def _is_in_longer_name(term: Span, name: Span, text: str) -> bool:
    """A rule for "Vell" is none for "Ada Vell"."""
    rest = text[name.start : term.start] + text[term.end : name.end]
    return name.start <= term.start and term.end <= name.end and any(map(str.isupper, rest))


def _apart(spans: Iterable[Span]) -> Iterator[Span]:
    end = 0
    for span in spans:
        if span.start >= end:
            yield span
            end = span.end
