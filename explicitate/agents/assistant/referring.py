"""What a user's words point at in a passage: "Vell", "the river", "the second one", "it"."""

import re
from difflib import SequenceMatcher

from explicitate.agents.reviser.meanings import with_synonyms
from explicitate.agents.reviser.subject import span_of
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Span
from explicitate.core.taxonomy import MEASUREMENT_TYPES, SkipReason
from explicitate.knowledge.entity import name_key
from explicitate.languages import language
from explicitate.languages.grammar import words
from explicitate.languages.phrases import parse

_FILLER = words("""
    it its that this one ones he him his she her the a an s of on for about to you your please just
    gloss glosses explanation explanations note notes footnote footnotes edit edits addition
    additions description descriptions bit part thing name names word words wording text again
    there here parenthesis parentheses brackets added change anyway too also instead back
""")
_PLURALS = words("them they these those")
_ALL = words("all both every everything each everyone anything lot")
_OTHERS = words("other others rest else")
_MEASURES = words("conversion conversions measurement measurements unit units number numbers")
_ORDINALS = {
    word: index
    for index, forms in enumerate(
        ["first 1st 1", "second 2nd 2", "third 3rd 3", "fourth 4th 4", "fifth 5th 5", "sixth 6th 6"]
    )
    for word in forms.split()
} | {"last": -1, "final": -1, "latter": -1, "former": 0}
_PLURAL = re.compile(r"\b(?:them|they|these|those|glosses|\w*(?:note|tion|edit)s)\b", re.I)
_AND = re.compile(r",| and | & ")
_ALIKE = 0.8


def is_vague(phrase: str) -> bool:
    """Whether it means just what is being talked about."""
    return _tokens(phrase) <= _PLURALS


def is_chatter(phrase: str) -> bool:
    """Whether it names nothing, as when a model has taken "this time" or "longer" for a name."""
    lang, found = language("en"), re.findall(r"\w+", phrase)
    is_plain = all(lang.is_common_word(word) or word.lower() in _FILLER for word in found)
    has_name = any(word.istitle() and word.lower() not in lang.stop_words for word in found)
    nouns = lang.grammar.kinds | lang.grammar.roles
    is_thing = parse(phrase, "en").keys & nouns or _tokens(phrase) & {*_MEASURES, *_ORDINALS}
    return is_plain and not has_name and not is_thing


def is_plural(phrase: str) -> bool:
    return bool(_PLURAL.search(phrase))


def ordinal(phrase: str) -> int | None:
    (token, *more) = _tokens(phrase) - {"number", "no"} or {""}
    return None if more else _ORDINALS.get(token)


def name_at(span: Span, result: Result) -> str:
    return re.sub("['’]s$", "", " ".join(span.of(result.translation).split()))


def refer(phrase: str, result: Result, focus: tuple[Span, ...]) -> list[Span]:
    """The edits, skipped names or other words that are meant. Without a focus, "it" is all."""
    edits, tokens = [span_of(edit) for edit in result.edits], _tokens(phrase)
    notes = [span_of(edit) for edit in result.edits if edit.note and "footnote" in phrase.lower()]
    if notes and tokens <= _ALL and (is_plural(phrase) or len(notes) == 1):
        return notes
    if is_vague(phrase):
        return list(focus) if len(focus) > is_plural(phrase) else edits
    if found := named(phrase, result):
        return found
    if len(parts := _AND.split(phrase)) > 1:
        return [span for part in parts if part.strip() for span in refer(part, result, focus)]
    if tokens & _OTHERS and tokens <= _OTHERS | _ALL:
        return [span for span in edits if not any(map(span.overlaps, focus))]
    if tokens <= _ALL | _PLURALS | {"two", "three"}:
        return edits or list(focus)
    if (index := ordinal(phrase)) is not None:
        return (notes or edits)[index:][:1]
    described = [span_of(edit) for edit in result.edits if _is_described(edit, tokens - _ALL)]
    return described or _literal(phrase, result)


def named(phrase: str, result: Result) -> list[Span]:
    """The name that the phrase gives in whole or part, at the mention that has its edit."""
    spans = [*map(span_of, result.edits), *map(span_of, result.skipped)]
    names = {span: name_at(span, result) for span in spans}
    tokens = _tokens(phrase)
    if not tokens:
        return []
    # "Vell" is "Ada de Vell", if that is what has the edit.
    partly = [span for span, name in names.items() if tokens <= _tokens(name)]
    exactly = [span for span in partly if tokens == _tokens(names[span])]
    reasons = {span_of(skip): skip.reason for skip in result.skipped}
    exactly = [span for span in exactly if reasons.get(span) is not SkipReason.REPEAT]
    within = [span for span, name in names.items() if _has_kind(tokens, _tokens(name))]
    alike = [span for span, name in names.items() if _is_misspelt(tokens, _tokens(name))]
    return (exactly or partly or within or alike)[:1]


def mentioned(text: str, result: Result) -> list[str]:
    """The passage's names that a text has a telling word of."""
    spans = [*map(span_of, result.edits), *map(span_of, result.skipped)]
    names = dict.fromkeys(name_at(span, result) for span in spans)
    tokens = _tokens(text)
    return [name for name in names if name_key(name).rpartition(" ")[2] in tokens]


def _tokens(phrase: str) -> frozenset[str]:
    found = re.findall(r"\w+", phrase)
    return frozenset(name_key(w) for w in found if w.lower() not in _FILLER)


def _has_kind(tokens: frozenset[str], name: frozenset[str]) -> bool:
    """As "the Vell river" has, though not "Vell Street Market"."""
    return bool(name) and name < tokens and len(tokens - name) == 1


def _is_misspelt(tokens: frozenset[str], name: frozenset[str]) -> bool:
    return all(
        len(token) > 4 and any(SequenceMatcher(None, token, own).ratio() >= _ALIKE for own in name)
        for token in tokens
    )


def _is_described(edit: Edit, tokens: frozenset[str]) -> bool:
    if tokens & _MEASURES:
        return edit.type in MEASUREMENT_TYPES
    wanted = parse(" ".join(sorted(tokens)), "en")
    said = parse(edit.gloss or "", "en")
    nouns = {head.key for head in said.heads}
    nouns = with_synonyms(nouns, is_person=bool(nouns & said.lang.grammar.roles))
    return wanted.keys <= said.keys | nouns or tokens <= _tokens(edit.gloss or "")


def _literal(phrase: str, result: Result) -> list[Span]:
    bare = re.sub(r"^(?:the|an?) (?:(?:word|term) )?", "", phrase, flags=re.IGNORECASE)
    pattern = r"\s+".join(map(re.escape, bare.split()))
    found = re.search(rf"(?<!\w){pattern}(?!\w)", result.translation, re.IGNORECASE)
    return [Span(*found.span())] if found else []
