"""The name by which the audience knows a thing, as its gloss."""

from explicitate.core.taxonomy import EditType
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import Gloss
from explicitate.languages.phrases import Phrase, parse
from explicitate.tools.categories import SETTLEMENT, WORK, domains
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_EVERYDAY_ZIPF = 3.6
_KNOWN_PLACE_ZIPF = 3.2
_COMMONER = 0.7
_WORDS = 7


def other_name(sense: Sense, context: Context) -> Gloss | None:
    """A term or title translated, a term's acronym spelt out, or a town's better-known name."""
    lang = context.lang
    label = sense.entity.labels.get(lang.code)
    fact = next((fact for fact in sense.of_kind(Kind.NAME) if fact.text == label), None)
    if fact is None or any(mark in fact.text for mark in "(,"):
        return None
    if is_acronym(context.name):
        # A term's full form says what it is, which an organisation's often does not.
        is_telling = sense.entity.is_class and " " in fact.text and _is_plain(fact.phrase)
        return Gloss(fact.text, EditType.ACRONYM, (fact.evidence,)) if is_telling else None
    own, other = parse(context.name, lang.code), fact.phrase
    if own.keys <= other.keys or other.keys <= own.keys or len(other.terms) > _WORDS:
        return None
    zipf = lang.zipf(fact.text) or 0
    is_commoner = zipf >= (lang.zipf(context.name) or 0) + _COMMONER
    if context.is_term:
        kind = EditType.TRANSLATION if is_commoner and zipf >= _EVERYDAY_ZIPF else None
    elif SETTLEMENT in sense.categories:
        is_known = is_commoner and zipf >= _KNOWN_PLACE_ZIPF and len(other.terms) == 1
        kind = EditType.OTHER_NAME if is_known else None
    else:
        is_title = domains(sense.categories) == {WORK} and len(own.terms) > 1
        kind = EditType.TRANSLATION if is_title and _is_plain(other) > _is_plain(own) else None
    return Gloss(fact.text, kind, (fact.evidence,)) if kind else None


def _is_plain(phrase: Phrase) -> bool:
    """Whether all of it is in the audience's own words."""
    lang = phrase.lang
    return all(lang.is_common_word(t.text) or lang.is_noun(t.text) for t in phrase.content)
