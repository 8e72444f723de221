"""Which of a name's senses a reviewer means."""

import re
from collections.abc import Sequence

from explicitate.agents.explicitator.choosing import entry
from explicitate.languages.phrases import parse
from explicitate.tools.categories import categories, domains
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense

_DENIAL = re.compile(r"\b(?:not|rather than|instead of)\b[^,;]*?(?=[,;]|\bbut\b|$)", re.IGNORECASE)
_FILLER = {"one", "mean", "i", "it", "thing"}
_LISTED = 4


def meant(meaning: str, senses: Sequence[Sense]) -> list[Sense]:
    """The senses that fit words such as "the city, not the club" best, or that have this id."""
    if named := [sense for sense in senses if sense.entity.id == meaning.strip()]:
        return named
    wanted, denied = _DENIAL.sub("", meaning), " ".join(_DENIAL.findall(meaning))
    if not parse(wanted, "en").keys - _FILLER:
        return [sense for sense in senses if not _fit(denied, sense)]
    fits = [_fit(wanted, sense) for sense in senses]
    return [sense for sense, fit in zip(senses, fits, strict=True) if 0 < fit == max(fits)]


def listed(senses: Sequence[Sense], name: str) -> str:
    return " or ".join(f"“{entry(sense, name)}”" for sense in senses[:_LISTED])


def _fit(words: str, sense: Sense) -> int:
    """0 for another kind of thing, or one from another country."""
    phrase = parse(words, "en")
    facts = [*sense.outline, *sense.descriptions, *sense.of_kind(Kind.PLACE)]
    stated = {key for fact in facts for key in fact.phrase.keys} | sense.countries
    stated |= parse(sense.label, "en").keys | domains(sense.categories)
    kinds = categories(phrase.heads)
    is_same_kind = bool(kinds & sense.categories) or any(h.key in sense.nouns for h in phrase.heads)
    if (kinds and sense.categories and not is_same_kind) or phrase.countries - stated:
        return 0
    return is_same_kind + len((phrase.keys - _FILLER) & stated)
