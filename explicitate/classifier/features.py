"""An addition as numbers: what the aligner, the knowledge and word frequencies say of it."""

import math
from collections.abc import Callable
from statistics import fmean

from explicitate.detection.aligned import is_short_form, stem
from explicitate.detection.clues import Clue
from explicitate.languages.words import Word

_LONG_TEXT = 80


def features(clue: Clue) -> dict[str, float]:
    return _wording(clue) | _alignment(clue) | _background(clue)


def _wording(clue: Clue) -> dict[str, float]:
    addition = clue.addition
    lang = addition.aligned.lang
    neighbours = {addition.before.lower, addition.after.lower}
    return {
        "aside": addition.is_aside,
        "note": addition.is_aside and ":" in addition.text,
        "words": math.log(len(addition.content)),
        "clause": addition.is_clausal,
        "capitalised": _share(clue, lambda word: word.is_capitalised),
        "figures": _share(clue, lambda word: word.text[0].isdigit()),
        "stop words": _share(clue, lambda word: word.lower in lang.stop_words),
        "gives acronym": any(map(is_short_form, addition.content)),
        "opens text": addition.places.start <= 1,
        "coordinated": bool(neighbours & lang.grammar.conjunctions),
        "conversion": addition.is_conversion,
        "beside quantity": addition.is_beside_quantity,
    }


def _alignment(clue: Clue) -> dict[str, float]:
    addition, text = clue.addition, clue.addition.aligned
    left, right = addition.gap
    return {
        "replaces": addition.replaced_share,
        "inserted": abs(right - left) <= 1,
        "spells out": addition.acronym is not None,
        "spells out name": addition.acronym is not None and addition.content[0].is_capitalised,
        "in source": _share(clue, lambda word: stem(word) in text.source_stems),
        "fidelity": text.fidelity,
        "sentence length": math.log(min(len(text.target), _LONG_TEXT)),
    }


def _background(clue: Clue) -> dict[str, float]:
    addition, text, name = clue.addition, clue.addition.aligned, clue.addition.name
    return {
        "beside name": name is not None,
        "before name": name is not None and addition.span.end < name.span.end,
        "common name": name is not None and text.lang.is_common_name(name.text),
        "local name": clue.is_local,
        "name's gap": clue.gap,
        "own gap": clue.own_gap,
        "fact": clue.is_fact,
        "points home": clue.points_home,
        "country": bool(clue.phrase.countries),
        "place": clue.names_place and not addition.replaced,
        "homeland": clue.adds_homeland,
        "address": clue.is_address,
        "kind inserted": name is not None and clue.names_kind and not addition.replaced,
        "kind": clue.names_kind,
        "kind of name": name is not None and clue.names_kind,
    }


def _share(clue: Clue, test: Callable[[Word], bool]) -> float:
    return fmean(map(test, clue.addition.content))
