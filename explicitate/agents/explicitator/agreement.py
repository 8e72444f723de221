"""Whether the model's first reading of a name and an entry describe the same thing."""

from enum import IntEnum

from explicitate.core.taxonomy import SkipReason
from explicitate.languages import language
from explicitate.languages.phrases import parse
from explicitate.survey.case import Case
from explicitate.survey.namesakes import is_distinctive, is_namesake, is_regnal
from explicitate.tools.categories import (
    SETTLEMENT,
    VEHICLE,
    WORK,
    are_compatible,
    categories,
    domains,
)
from explicitate.tools.search import Sense

_RARE_ZIPF = 2.4


class Agreement(IntEnum):
    CONFLICT = 0
    DOUBTFUL = 1
    """The reading differs, but the model may just not know this rare name."""
    POSSIBLE = 2
    """Nothing speaks against the entry, and little for it."""
    SAME_KIND = 3
    CONFIRMED = 4
    """The same kind of thing, from the same place."""


def narrow(case: Case) -> bool:
    """Keep the senses that agree best with the reading. False if none can be meant."""
    scores = [agreement(case, sense) for sense in case.senses]
    kept = [s for s, score in zip(case.senses, scores, strict=True) if score == max(scores)]
    if max(scores) is Agreement.CONFLICT:
        case.leave(SkipReason.UNSURE, "read", "no entry agrees with the reading")
    elif _overlooks_home_town(case, kept):
        case.leave(SkipReason.UNSURE, "read", "the source's country has a town of this name too")
    case.senses = kept
    return case.skip is None


def agreement(case: Case, sense: Sense) -> Agreement:
    if is_namesake(case, sense):
        return Agreement.CONFLICT
    found = _compare(case, sense)
    # Any words may be a film's title too.
    if domains(sense.categories) == {WORK} and found < Agreement.SAME_KIND and _is_plain(case.name):
        return Agreement.CONFLICT
    # Navies reuse even the rarest names.
    if is_distinctive(case) and VEHICLE not in domains(sense.categories):
        return max(found, Agreement.DOUBTFUL)
    if sense.is_person and (" " not in case.name or is_regnal(case.name)):
        # Many bear a surname or a title, and the sources hold only some of them.
        is_foreign = is_regnal(case.name) and sense.countries and not case.is_near(sense)
        if is_foreign or found < Agreement.SAME_KIND:
            return Agreement.CONFLICT
    return found


def _is_plain(name: str) -> bool:
    return all(map(language("en").is_common_word, name.split()))


def _compare(case: Case, sense: Sense) -> Agreement:
    reading = parse(case.reading or "", "en")
    read, listed = categories(reading.heads), sense.categories
    nouns = {head.key for fact in sense.outline for head in fact.phrase.heads}
    is_same_kind = bool(read & listed or nouns & {head.key for head in reading.heads})
    stated = {key for fact in sense.outline for key in fact.phrase.keys} | sense.countries
    countries = {key for key in stated if key.isupper()}
    if reading.countries and countries and not reading.countries & countries:
        # People move, so a composer with a rare name is that composer, whatever the country.
        is_rare = (case.distance().audience.zipf or 0) < _RARE_ZIPF and not is_regnal(case.name)
        return (
            Agreement.SAME_KIND
            if is_same_kind and is_rare and sense.is_person
            else Agreement.CONFLICT
        )
    if not is_same_kind:
        return Agreement.POSSIBLE if are_compatible(read, listed) else Agreement.CONFLICT
    origins = {term.key for term in reading.content if term.is_proper}
    if origins & stated or (not reading.countries and case.is_near(sense) and not sense.is_person):
        return Agreement.CONFIRMED
    # A "king of Greece" is not the Roman emperor of the same name.
    return Agreement.POSSIBLE if origins and sense.is_person else Agreement.SAME_KIND


def _overlooks_home_town(case: Case, kept: list[Sense]) -> bool:
    """Lacking any clue, the model picks the bigger town; a writer more often means the nearer."""
    source = case.segment.source_locale
    countries = {country for sense in kept for country in sense.countries}
    if source is None or source.country in countries or SETTLEMENT not in kept[0].categories:
        return False
    has_clue = countries & parse(case.excerpt(24, 24), case.context.lang.code).countries
    return not has_clue and any(
        source.country in sense.countries and sense.gazetteer_kind for sense in case.senses
    )
