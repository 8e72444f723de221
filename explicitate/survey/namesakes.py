"""Signs in the sentence that an entry only shares its name with what is meant."""

from explicitate.languages import language
from explicitate.languages.phrases import parse
from explicitate.survey.case import Case
from explicitate.tools.categories import BUILDING, PERSON, PLACE, SETTLEMENT, domains
from explicitate.tools.search import Sense
from explicitate.tools.spot import NUMERAL, is_acronym

_COMMON_WORDS_ZIPF = 3.4


def is_namesake(case: Case, sense: Sense) -> bool:
    is_addressed = case.context.word(-1).lower.rstrip(".") in case.context.grammar.honorifics
    if is_addressed and not sense.is_person:
        return True
    return _is_named_after(case, sense) or _is_one_of_many(case, sense)


def is_distinctive(case: Case) -> bool:
    """Whether few things can bear the name: it is rare, and a term or of several words."""
    # English words are rare in other languages, and yet name any number of things.
    english = 0 if case.context.is_term else language("en").zipf(case.name)
    is_rare = max(case.distance().audience.zipf or 0, english or 0) < _COMMON_WORDS_ZIPF
    # "St. Anne's" is short for a church, a school or a parish.
    is_specific = (
        " " in case.name and not case.name.endswith(("'s", "’s"))
    ) or case.context.is_term
    return is_specific and is_rare and not is_regnal(case.name) and not case.has_many_senses


def is_regnal(name: str) -> bool:
    words = name.split()
    return len(words) == 2 and bool(NUMERAL.fullmatch(words[1]))


def _is_named_after(case: Case, sense: Sense) -> bool:
    """Places and people stand in no quotation marks, and a town seldom does things."""
    context = case.context
    if context.is_quoted:
        return bool(domains(sense.categories) & {PERSON, PLACE})
    if SETTLEMENT not in sense.categories or not context.is_subject():
        return False
    is_obscure = not case.is_near(sense) and sense.gazetteer_kind != "city"
    acts = context.word(1).text not in context.grammar.auxiliaries
    return is_obscure or (acts and any(other.is_person for other in case.senses))


def _is_one_of_many(case: Case, sense: Sense) -> bool:
    """Whether the entry is "National Museum in Vell", and the text says nothing of Vell."""
    if BUILDING not in sense.categories or is_acronym(case.name):
        return False
    grammar, code = case.context.grammar, case.context.lang.code
    *_, link, place = ["", "", *sense.label.split()]
    is_qualified = link in grammar.locatives | grammar.genitives
    return is_qualified and not parse(place, code).keys <= parse(case.excerpt(24, 24), code).keys
