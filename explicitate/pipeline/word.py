"""Step 5: glosses from a model's wording or straight from the evidence, and cuts of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from explicitate.core.result import Evidence
from explicitate.core.taxonomy import EditType, Length, SkipReason
from explicitate.knowledge.entity import name_key
from explicitate.languages import language
from explicitate.languages.phrases import Phrase, parse
from explicitate.llm.encoder import Encoder
from explicitate.pipeline.check import RejectedError, check, is_finished
from explicitate.pipeline.gloss import MAX_WORDS, NAMES, Gloss
from explicitate.pipeline.site import Site
from explicitate.tools.read import Kind, lead_evidence
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_NOTE_WORDS = 70
# PETra's types for a term, by the type that the same gloss has on a name.
_IN_A_SYSTEM = {EditType.ACRONYM: EditType.TERM_ACRONYM, EditType.TRANSLATION: EditType.EQUIVALENT}
_ELSEWHERE = {
    EditType.ACRONYM: EditType.TERM_ACRONYM,
    EditType.TRANSLATION: EditType.TRANSLATION,
    EditType.HYPERNYM: EditType.BROADER_TERM,
}


def evidence_for(sense: Sense) -> Sense:
    """The sources' own words in the readers' language, which no translation betters; or others."""
    return sense if sense.descriptions else sense.fullest


def passing(
    wordings: Iterable[str], sense: Sense, site: Site, max_words: int, encoder: Encoder
) -> Iterator[Gloss]:
    """Each wording's cuts that pass the checks, the longest first. No limit cuts a full name."""
    code = sense.language_code
    former = language(code).grammar.former
    names = {name_key(fact.text) for fact in sense.of_kind(Kind.NAME)}
    for wording in wordings:
        is_name = name_key(wording) in names
        for cut in [wording] if is_name else _cuts(wording, code):
            if " " not in cut and cut != wording and max_words > MAX_WORDS[Length.SHORT]:
                continue  # A bare noun will do only where no more is wanted.
            # An office that has ended passes once it says so.
            for text in [cut, f"{former} {cut}"] if former and sense.is_person else [cut]:
                with suppress(RejectedError):
                    if is_name or len(text.split()) <= max_words:
                        yield check(text, sense, site, encoder)
                        break


def from_evidence(sense: Sense, site: Site, max_words: int, encoder: Encoder) -> Iterator[Gloss]:
    """With no model: an acronym's full name, the descriptions, and last just where it is."""
    facts = sense.descriptions
    classes = [fact for fact in facts if fact.kind is Kind.CLASS]
    # Classes come in no order, so one of several may be the least of them.
    wordings = [f.text for f in facts if f not in classes or len(classes) == 1]
    if (is_acronym(site.name) or not wordings) and not sense.is_person:
        wordings.insert(0, sense.label)
    yield from passing(wordings, sense, site, max_words, encoder)
    if sense.entity.population and (places := sense.of_kind(Kind.PLACE)[::-1]):
        evidence = tuple(dict.fromkeys(fact.evidence for fact in places))
        yield Gloss(", ".join(fact.text for fact in places), EditType.SPECIFICATION, evidence)


def other_name(sense: Sense, site: Site, encoder: Encoder) -> Gloss | None:
    """The name by which the readers know a town, or a title in their words. It says enough."""
    lang, label = site.lang, sense.entity.label(site.lang.code)
    if not (label and sense.entity.is_called(site.name)) or site.mention.is_term:
        return None
    gloss = next(passing([label], sense, site, 0, encoder), None)
    if gloss and gloss.type is EditType.OTHER_NAME:
        return gloss if (lang.zipf(label) or 0) > (lang.zipf(site.name) or 0) else None
    own, other = (all(map(lang.is_common_word, name.split())) for name in (site.name, label))
    is_translated = gloss and gloss.type is EditType.TRANSLATION and other and not own
    return gloss if is_translated and " " in site.name else None


def ready(sense: Sense, site: Site, length: Length, encoder: Encoder) -> Gloss | None:
    """The gloss for this length that needs no wording, if there is one."""
    if length is Length.LONG:
        return from_article(sense)
    return other_name(sense, site, encoder) if length is Length.AUTO else None


def plain(sense: Sense, site: Site, length: Length, encoder: Encoder) -> Gloss | SkipReason:
    """The best gloss that can be had with no model."""
    glosses = from_evidence(sense, site, MAX_WORDS[length], encoder)
    return ready(sense, site, length, encoder) or next(glosses, SkipReason.NO_EVIDENCE)


def from_article(sense: Sense) -> Gloss | None:
    """Up to three whole sentences from the opening of the article."""
    for sentences in (3, 2, 1):
        lead = lead_evidence(sense.entity, sense.language_code, sentences)
        is_whole = lead and lead.text[0].isupper() and lead.text.endswith((".", "!", "?"))
        if lead and is_whole and (sentences == 1 or len(lead.text.split()) <= _NOTE_WORDS):
            return Gloss(lead.text, EditType.DESCRIPTION, (lead,), is_verbatim=True)
    return None


def given(wording: str, source: str) -> Gloss:
    """A person's own wording, of which they are the source."""
    evidence = Evidence(source=source, text=wording)
    return Gloss(wording, EditType.DESCRIPTION, (evidence,), is_verbatim=True)


def shortened(gloss: Gloss, code: str, encoder: Encoder) -> Iterator[Gloss]:
    """The same gloss in ever fewer words, each still true."""
    if gloss.is_verbatim or gloss.type in NAMES:
        return
    whole = parse(gloss.text, code)
    for cut in list(_cuts(gloss.text, code))[1:]:
        if _keeps_sense(phrase := parse(cut, code), whole) and is_finished(phrase, cut, encoder):
            yield replace(gloss, text=cut, type=gloss.type if " " in cut else EditType.HYPERNYM)


def as_noun(gloss: Gloss, code: str) -> Gloss:
    """The gloss cut down to its noun, which may join the name: "the Vell river"."""
    heads = [] if gloss.is_verbatim or gloss.type in NAMES else parse(gloss.text, code).heads
    return replace(gloss, text=heads[0].text, type=EditType.HYPERNYM) if heads else gloss


def typed(gloss: Gloss, sense: Sense, site: Site) -> Gloss:
    """The gloss, retyped if it explains a kind of thing rather than one thing."""
    if not (site.mention.is_term or sense.entity.is_class) or gloss.is_verbatim:
        return gloss
    if not gloss.type.startswith("ENT-") and gloss.type is not EditType.TRANSLATION:
        return gloss
    outline = parse(sense.outline, sense.fullest.language_code)
    if outline.keys & outline.lang.grammar.institutions:
        return replace(gloss, type=_IN_A_SYSTEM.get(gloss.type, EditType.SYSTEM))
    return replace(gloss, type=_ELSEWHERE.get(gloss.type, EditType.BACKGROUND))


def _cuts(text: str, code: str) -> Iterator[str]:
    """The whole phrase; up to each later phrase or clause; up to each noun of its core; a noun."""
    words = text.partition(";")[0].rstrip(" .,").split()
    phrase = parse(" ".join(words), code)
    lang, grammar = phrase.lang, phrase.lang.grammar
    # A genitive completes its noun, and half a list would be false.
    openers = (grammar.prepositions - grammar.genitives) | grammar.relatives
    heads = set() if grammar.is_head_first else {head.text for head in phrase.heads}
    core = len(" ".join(term.text for term in phrase.core if term.text != ",").split())
    opening = next((at for at, word in enumerate(words) if at and word in openers), 0)
    for end in range(len(words), 0, -1):
        last, following = words[end - 1], " ".join(words[end : end + 1])
        is_address = last.endswith(",") and bool(parse(" ".join(words[end:]), code).countries)
        opens = following in openers or lang.is_verb(following) or grammar.is_participle(following)
        # Later on, what follows a common noun may be what the noun needs: "for people on welfare".
        is_early = end <= (opening or end) or (last[0].isupper() and not grammar.capitalises_nouns)
        is_loose = opens and is_early and grammar.relatives.isdisjoint(words[:end])
        is_noun = last.rstrip(",") in heads and end <= core
        is_noun &= following not in grammar.genitives or last in grammar.kinds | grammar.roles
        if not following or is_loose or is_address or is_noun:
            yield " ".join(words[:end]).rstrip(",")
    if heads and core > 1 and phrase.heads[0].key in grammar.kinds | grammar.roles:
        yield phrase.heads[0].text


def _keeps_sense(cut: Phrase, whole: Phrase) -> bool:
    """A former capital is no capital, and the largest town in a province not the largest town."""
    grammar = whole.lang.grammar
    lost = whole.keys - cut.keys
    is_scoped = any(grammar.singles_out(term.text) for term in cut.terms if term not in cut.heads)
    return not is_scoped and not lost & grammar.qualifiers & {term.key for term in whole.core}
