"""From added words to a span with its type and style, by the rules of PETra's guidelines."""

from explicitate.core.pair import Mark
from explicitate.core.segment import Span
from explicitate.core.taxonomy import EditType, Style
from explicitate.detection.additions import Addition
from explicitate.detection.aligned import is_short_form
from explicitate.detection.clues import Clue
from explicitate.languages.grammar import words

ENTITY_TYPES = frozenset(kind for kind in EditType if kind.startswith("ENT-"))
NOTE_TYPES = frozenset(kind for kind in EditType if kind.startswith("MEAS-")) | {
    EditType.TRANSLATION,
    EditType.WORDPLAY,
    EditType.TERM_ACRONYM,
    EditType.BACKGROUND,
    EditType.REFERENT,
}
"""Those that say nothing about a name."""
_DEICTICS = words("here hier ici aquí acá qui aqui tutaj tu här")
_QUOTES = "\"'“”„«»"


def mark(clue: Clue, kind: EditType) -> Mark:
    addition, span = clue.addition, clue.addition.span
    # The aligner links a part of a spelt-out name, such as "of Poland", to other words.
    if addition.acronym and addition.name and addition.name.span.overlaps(span):
        whole = addition.name.span
        span = Span(min(span.start, whole.start), max(span.end, whole.end))
    text = span.of(clue.pair.translation)
    return Mark(start=span.start, end=span.end, text=text, type=kind, style=_style(addition))


def kind_of(clue: Clue) -> EditType:
    rules = (_of_quantity, _of_note, _of_acronym, _of_translation, _of_name)
    return next(filter(None, (rule(clue) for rule in rules)), None) or _of_term(clue)


def _style(addition: Addition) -> Style:
    if addition.is_aside:
        return Style.ADD
    if addition.is_conversion:
        text = addition.aligned
        units = {quantity.unit for quantity in text.source_quantities}
        is_kept = any(
            q.unit in units for j, q in text.quantities.items() if j not in text.converted
        )
        return Style.ADD if is_kept else Style.REPLACE
    return Style.REPLACE if addition.replaced else Style.ADD


def _of_quantity(clue: Clue) -> EditType | None:
    addition = clue.addition
    has_figures = any(word.text[0].isdigit() for word in addition.content)
    if addition.is_conversion or (has_figures and addition.aligned.source_quantities):
        return EditType.CONVERSION
    if not addition.is_beside_quantity:
        return None
    is_within = any(j in addition.aligned.quantities for j in addition.places)
    return EditType.UNIT if is_within or clue.phrase.countries else EditType.DIMENSION


def _of_note(clue: Clue) -> EditType | None:
    """Translators' notes on wording begin with a label, such as "lit.:"."""
    return EditType.WORDPLAY if clue.addition.is_aside and ":" in clue.addition.text else None


def _of_acronym(clue: Clue) -> EditType | None:
    addition, before = clue.addition, clue.addition.before
    if clue.phrase.countries and len(clue.phrase.content) == 1:
        return EditType.OTHER_NAME if addition.acronym else None
    follows_acronym = is_short_form(before) and len(addition.content) > 1
    initials = {word.lower[0] for word in addition.content}
    if addition.acronym or (follows_acronym and len(initials & set(before.lower)) > 1):
        is_name = any(word.is_capitalised for word in addition.content)
    elif addition.is_aside and all(map(is_short_form, addition.content)):
        is_name = addition.name is not None
    else:
        return None
    return EditType.ACRONYM if is_name else EditType.TERM_ACRONYM


def _of_translation(clue: Clue) -> EditType | None:
    """An aside with the source's words, or one as long as the untranslated words before it."""
    addition, source = clue.addition, clue.pair.source.lower()
    if not addition.is_aside:
        return None
    kept = (addition.name.text if addition.name else addition.before.text).lower()
    is_ordinary = all(map(addition.aligned.source_lang.is_common_word, kept.split()))
    is_as_long = abs(len(addition.content) - len(kept.split())) <= 1
    is_doubled = kept in source and is_ordinary and is_as_long and not clue.names_place
    is_quoted = any(
        word.text and word.text in _QUOTES for word in (addition.before, addition.words[1])
    )
    is_original = all(word.lower in source for word in addition.content)
    return EditType.TRANSLATION if is_original or is_doubled or is_quoted else None


def _of_name(clue: Clue) -> EditType | None:
    addition = clue.addition
    is_proper = all(word.is_capitalised for word in addition.content)
    if addition.name is None:
        if not clue.names_place:
            return None
        left, right = addition.gap
        near = addition.aligned.source[max(left, 0) : right + 1]
        return (
            EditType.DEIXIS if any(w.lower in _DEICTICS for w in near) else EditType.SPECIFICATION
        )
    is_noun = clue.names_kind or not (is_proper or addition.is_aside)
    if len(addition.content) == 1 and is_noun and not clue.names_place:
        return EditType.HYPERNYM
    return EditType.SPECIFICATION if is_proper and not clue.names_kind else EditType.DESCRIPTION


def _of_term(clue: Clue) -> EditType:
    addition = clue.addition
    if addition.is_aside:
        return EditType.REFERENT if addition.text.startswith("[") else EditType.BACKGROUND
    if addition.replaced:
        is_longer = len(addition.content) > len(addition.replaced)
        return EditType.SYSTEM if is_longer else EditType.EQUIVALENT
    if len(addition.content) > 1:
        return EditType.BACKGROUND
    return EditType.BROADER_TERM if clue.names_kind else EditType.NARROWER_TERM
