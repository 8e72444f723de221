"""Step 4: the probability that a candidate is the referent. Where none is likely, none is it.

The prior needs no language model. Where it leaves doubt, a model's reading of the mention is held
against each entry.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from explicitate.knowledge.entity import name_key
from explicitate.languages import language
from explicitate.languages.phrases import Phrase, parse
from explicitate.llm.encoder import Encoder, Encoding, Vectors
from explicitate.llm.heads import HEADS
from explicitate.pipeline.candidates import Candidates, stems
from explicitate.pipeline.document import YEAR
from explicitate.pipeline.site import Site
from explicitate.tools.search import Sense, bears
from explicitate.tools.spot import is_acronym

LIKELY = 0.75
"""From this probability up, a link may become a gloss."""
CERTAIN = 0.9
"""From this prior up, a reading is not worth the model's time."""

Signals = dict[str, float]


@dataclass(frozen=True, slots=True)
class Link:
    sense: Sense
    probability: float


class Reading(NamedTuple):
    """What a model took a mention for, with no entry in sight."""

    name: str
    description: str


def link(
    found: Mapping[Site, Candidates], readings: Mapping[Site, Reading | None], encoder: Encoder
) -> dict[Site, list[Link]]:
    """Each site's candidates that the sources describe, the likeliest first."""
    read = [reading.description for reading in readings.values() if reading]
    vectors = encoded([*outlines(found), *read], encoder)
    links = {}
    for site, candidates in found.items():
        rows = prior_signals(site, candidates, vectors)
        head = "prior"
        if reading := readings.get(site):
            head, rows = "link", reading_signals(site, candidates, rows, reading, vectors)
        own = map(Link, described(candidates), expit(scores(head, rows)).tolist())
        links[site] = sorted(own, key=lambda link: -link.probability)
    return links


def is_certain(links: Sequence[Link]) -> bool:
    """Whether the first is right, and no other."""
    first, second, *_ = [*(link.probability for link in links), 0, 0]
    return first * (1 - second) >= CERTAIN


def scores(head: str, rows: Sequence[Signals]) -> list[float]:
    """The log-odds of each row."""
    return [float(yes - no) for no, yes in HEADS[head]([list(row.values()) for row in rows])]


def described(candidates: Candidates) -> list[Sense]:
    return [sense for sense in candidates.senses if sense.outline]


def outlines(found: Mapping[Site, Candidates]) -> list[str]:
    return [sense.outline for candidates in found.values() for sense in described(candidates)]


def encoded(texts: Iterable[str], encoder: Encoder) -> dict[str, Encoding]:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, encoder.encode(distinct), strict=True))


def prior_signals(
    site: Site, candidates: Candidates, vectors: Mapping[str, Encoding]
) -> list[Signals]:
    """A row for each described candidate. None depends on where an entry came from."""
    mention = _unit(HEADS["mention"](site.mention.vectors.ravel())[0])
    rows = [
        _of_spelling(site, sense, candidates.source_name)
        | _of_setting(site, sense)
        | {"affinity": float(mention @ _projected(vectors[sense.outline]))}
        for sense in described(candidates)
    ]
    # A weak match counts for less beside a strong one.
    leading = ("exact", "affinity", "matching fame")
    best = {name: max((row[name] for row in rows), default=0) for name in leading}
    namesakes = math.log1p(sum(row["exact"] for row in rows))
    return [
        row | {f"{n} lead": row[n] - top for n, top in best.items()} | {"namesakes": namesakes}
        for row in rows
    ]


def reading_signals(
    site: Site,
    candidates: Candidates,
    priors: Sequence[Signals],
    reading: Reading,
    vectors: Mapping[str, Encoding],
) -> list[Signals]:
    read, said = vectors[reading.description], parse(reading.description, "en")
    is_new = name_key(reading.name) != name_key(site.name)
    senses, odds = described(candidates), np.array(scores("prior", priors))
    kinds = np.array([_projected(vectors[sense.outline]) for sense in senses])
    labels = np.array([name_key(sense.label) for sense in senses])
    rows = []
    for at, (sense, prior) in enumerate(zip(senses, priors, strict=True)):
        stated, likeness = _stated(sense), _likeness(reading.name, sense.entity.names())
        is_proposed, is_spelt = is_new and likeness == 1, prior["exact"] or prior["part"]
        kind = float(_projected(read) @ kinds[at])
        own = {
            "prior": max(float(odds[at]), -4),
            "rival": float((expit(odds) * (1 - kinds @ kinds[at])).max()),
            "namesake": max(others := expit(odds[labels != labels[at]]), default=0),
            "namesakes in all": sum(others),
            "proposed": is_proposed,
            "only proposed": is_proposed and not is_spelt,
            "proposed for initials": is_proposed and prior["acronym"],
            "proposed of a kind": is_proposed * kind,
            "proposed likeness": is_new * (likeness - 0.7),
            "read as a character": "character" in said.keys,
            "same noun": any(head.key in stated for head in said.heads),
            "same words": len(said.keys & stated) / max(len(said.keys), 1),
            "same country": bool(said.countries & sense.countries),
            "other country": _are_apart(said.countries, sense.countries),
            "same kind": kind,
        }
        rows.append(prior | own)
    best = {n: max((row[n] for row in rows), default=0) for n in ("prior", "proposed", "same kind")}
    return [row | {f"{n} lead": row[n] - top for n, top in best.items()} for row in rows]


def _of_spelling(site: Site, sense: Sense, source_name: str | None) -> Signals:
    entity, key, words = sense.entity, name_key(site.name), name_key(site.name).split()
    keys = {name_key(name) for name in entity.names()}
    labels = {name_key(n.partition(" (")[0]) for n in [sense.label, *entity.labels.values()]}
    is_exact, is_short = key in keys | labels, is_acronym(site.name)
    is_part = not is_exact and any(f" {key} " in f" {label} " for label in labels)
    zipf = max(site.lang.zipf(site.name) or 0, language("en").zipf(site.name) or 0)
    rare = max(4 - zipf, 0) / 4
    initials = {"".join(w[0] for w in k.split() if len(w) > 3) for k in keys}
    return {
        "exact": is_exact,
        "label": key in labels,
        "other case": not bears(entity, site.name),
        "source spelling": name_key(source_name or "") in keys,
        "full name": name_key(site.full_name or "") in keys,
        "has full name": site.full_name is not None,
        "inflected": not is_exact and any(_is_form_of(words, k.split()) for k in keys),
        "likeness": _likeness(site.name, entity.names()),
        "part": is_part,
        "surname": is_part and sense.is_person and any(k.endswith(f" {key}") for k in labels),
        "rare part": is_part * rare,
        "famous part": is_part * (entity.fame - 3),
        "initials": is_short and key in initials,
        "acronym": is_short,
        "rare": rare,
        "rare and exact": is_exact * rare,
        "long and exact": is_exact and len(words) > 1,
        "person by one word": sense.is_person and len(words) == 1,
        "term": site.mention.is_term,
        "class for a term": site.mention.is_term and entity.is_class,
        "class for a name": not site.mention.is_term and entity.is_class,
        "common noun": site.lang.is_common_word(site.name) and not site.name.islower(),
        "fame": entity.fame,
        "matching fame": (is_exact or is_part) * entity.fame,
        "fictional": sense.is_fictional,
    }


def _of_setting(site: Site, sense: Sense) -> Signals:
    """How the entry suits the document's country, period and words."""
    context, source, code = site.context, site.segment.source_locale, site.lang.code
    home = source.countries if source else frozenset()
    told = parse(context.passage, code).keys | parse(context.earlier, code).keys
    shared = (told - parse(site.name, code).keys) & _stated(sense)
    dates = [int(y) for f in sense.fullest.descriptions for y in YEAR.findall(f.evidence.text)]
    years = min((abs(date - year) for date in dates for year in context.years), default=None)
    is_abroad = _are_apart(sense.countries, home) and sense.countries.isdisjoint(context.countries)
    return {
        "source's country": bool(source and source.country in sense.countries),
        "source's language": bool(home & sense.countries),
        "named country": bool(sense.countries & context.countries),
        "abroad": is_abroad,
        "famous abroad": is_abroad * (sense.entity.fame - 3),
        "shared words": math.log1p(sum(not key.isupper() for key in shared)),
        "period": 0 if years is None else 3.5 - math.log(10 + years),
    }


def _stated(sense: Sense) -> set[str]:
    phrases: list[Phrase] = [f.phrase for f in (*sense.facts, *sense.fullest.facts)]
    return {key for phrase in phrases for key in phrase.keys}


def _is_form_of(words: list[str], others: list[str]) -> bool:
    return len(words) == len(others) and all(
        other.startswith(stem) for stem, other in zip(stems(" ".join(words)), others, strict=True)
    )


def _likeness(name: str, others: Iterable[str]) -> float:
    matcher, best = SequenceMatcher(None, b=name_key(name)), 0.0
    for other in set(map(name_key, others)):
        matcher.set_seq1(other)
        if matcher.real_quick_ratio() > best and matcher.quick_ratio() > best:
            best = max(best, matcher.ratio())
    return best


def _are_apart(these: Iterable[str], those: Iterable[str]) -> bool:
    """Whether both are known, and share nothing."""
    return bool((own := set(these)) and (other := set(those)) and own.isdisjoint(other))


def _projected(description: Encoding) -> Vectors:
    return _unit(HEADS["entry"](description.mean)[0])


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))
