"""Which of a name's senses a reviewer means."""

import re
from collections.abc import Iterable, Sequence

from explicitate.agents.reviser.research import Research
from explicitate.languages.grammar import words
from explicitate.languages.phrases import parse
from explicitate.pipeline.check import is_among
from explicitate.pipeline.link import Link
from explicitate.pipeline.site import Site
from explicitate.tools.search import Sense

_DENIAL = re.compile(r"\b(?:not|rather than|instead of)\b[^,;]*?(?=[,;]|\bbut\b|$)", re.IGNORECASE)
_FILLER = words("one mean i it thing")
_LISTED = 4
_NAME_WORDS = 8
_PERSON = words("person man woman guy")
# People point at a thing by any of these, whichever its entry has.
_SYNONYMS = (
    words("place city town village capital commune municipality"),
    words("region province department county state"),
    words("club team"),
    words("company firm business"),
    words("newspaper paper magazine"),
    words("writer author novelist poet playwright"),
    words("artist painter sculptor"),
)


def meant(meaning: str, links: Sequence[Link], name: str) -> list[Link]:
    """Those that fit words such as "the city, not the club" best, or that have this id."""
    if named := [link for link in links if link.sense.entity.id == meaning.strip()]:
        return named
    wanted, denied = _DENIAL.sub("", meaning), " ".join(_DENIAL.findall(meaning))
    if not parse(wanted, "en").keys - _FILLER:
        return [link for link in links if not _fit(denied, link.sense, name)]
    fits = [_fit(wanted, link.sense, name) for link in links]
    return [link for link, fit in zip(links, fits, strict=True) if 0 < fit == max(fits)]


def searched(meaning: str, site: Site, research: Research) -> list[Link]:
    """The entries that go by the reviewer's words, as when a street stands for a ministry."""
    name = re.sub("^(?:the|an?) ", "", _DENIAL.sub("", meaning).strip(" ,;."), flags=re.IGNORECASE)
    # A sentence must not leave the machine, and one plain noun names a kind.
    if not (2 if name.islower() else 1) <= len(name.split()) <= _NAME_WORDS:
        return []
    source, links = site.segment.source_locale, research.called(name, site)
    home = site.context.countries | parse(name, "en").countries
    home |= source.countries if source else frozenset()

    def is_near(sense: Sense) -> bool:
        """Every country has its own ministry of this or that."""
        is_name = not (sense.countries or name.islower())
        return sense.is_person or is_name or bool(home & sense.countries)

    return [link for link in links if is_near(link.sense) and not link.sense.entity.is_class]


def listed(links: Sequence[Link], name: str) -> str:
    return " or ".join(f"“{link.sense.entry(name)}”" for link in links[:_LISTED])


def with_synonyms(keys: Iterable[str], *, is_person: bool) -> set[str]:
    own = set(keys)
    return own.union(*(group for group in _SYNONYMS if group & own), _PERSON if is_person else ())


def _fit(text: str, sense: Sense, name: str) -> int:
    """0 for another kind of thing, or one from another country."""
    phrase, known = parse(text, "en"), _FILLER | parse(name, "en").keys
    stated = with_synonyms(sense.nouns | sense.fullest.nouns, is_person=sense.is_person)
    stated |= {key for fact in (*sense.facts, *sense.fullest.facts) for key in fact.phrase.keys}
    stated |= parse(sense.label, "en").keys | sense.countries
    terms = [term for term in phrase.content if term.key not in known]
    needed = [term for term in terms if term.is_country or term in phrase.heads]
    return all(is_among(t, stated) for t in needed) * sum(is_among(t, stated) for t in terms)
