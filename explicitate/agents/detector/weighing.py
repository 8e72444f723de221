"""Adding up the evidence on an addition, as log-odds. The weights are chosen, not fitted."""

import math
from collections.abc import Mapping

from explicitate.agents.detector.asking import Opinion, Sort
from explicitate.core.taxonomy import MEASUREMENT_TYPES, EditType
from explicitate.detection.aligned import is_short_form
from explicitate.detection.clues import Clue
from explicitate.detection.findings import Finding
from explicitate.detection.kinds import ENTITY_TYPES, kind_of

_PRIOR = -1.2
# The model can only lower the odds, so it is not asked where they are below even already.
_UNASKED = -1.5
_MODEL_WEIGHT = 1.5
_EXPLAINS: Mapping[str, float] = {
    Sort.PLACE: 1,
    Sort.NATIONALITY: 1,
    Sort.INSTITUTION: 1,
    Sort.TITLE: 0.7,
    Sort.KIND: 0.7,
    Sort.SOMEBODY: 0.15,
    Sort.OTHER: 0.1,
    Sort.ACTION: 0.03,
}
_DESCRIBING = {EditType.DESCRIPTION, EditType.HYPERNYM, EditType.SPECIFICATION}


def is_open(clue: Clue) -> bool:
    """Whether the tools point to an explanation of a name, which the model must confirm."""
    return kind_of(clue) in ENTITY_TYPES and _odds(clue) > 0


def weigh(clue: Clue, opinion: Opinion | None) -> Finding:
    odds, kind = _odds(clue), kind_of(clue)
    if opinion:
        odds += _MODEL_WEIGHT * math.log(sum(_EXPLAINS[sort] * p for sort, p in opinion.items()))
        kind = _retyped(clue, kind, max(opinion, key=opinion.__getitem__))
    elif not (clue.addition.is_aside or kind in MEASUREMENT_TYPES):
        odds += _UNASKED
    return Finding(clue, odds, kind, model_failed=opinion == {})


def _odds(clue: Clue) -> float:
    addition, name = clue.addition, clue.addition.name
    text, is_inserted = addition.aligned, not addition.replaced
    evidence = [
        # Alignment: what sort of place the words fill.
        (4, addition.is_conversion),
        (3, addition.acronym is not None and addition.content[0].is_capitalised),
        (1.2, addition.is_aside),
        (1, addition.is_aside and kind_of(clue) not in ENTITY_TYPES),
        (1.5, addition.is_beside_quantity and is_inserted),
        (1, any(map(is_short_form, addition.content))),
        (0.7, name is not None),
        (-1, addition.replaced_share),
        (-1, addition.is_clausal and not addition.is_aside),
        (-1, addition.places.start <= 1 and not addition.is_aside),
        (-1.5, 1 - text.fidelity),
        # Knowledge: whether they say what or where the name is.
        (1.5, clue.adds_homeland),
        (1.5, clue.is_address),
        (1, name is not None and clue.names_kind and is_inserted),
        (0.7, clue.is_fact),
        (0.7, clue.points_home),
        # Distance: whether these readers would need that.
        (1, clue.is_local),
        (0.3, clue.gap),
        (-1, name is not None and text.lang.is_common_name(name.text)),
    ]
    return _PRIOR + sum(weight * value for weight, value in evidence)


def _retyped(clue: Clue, kind: EditType, sort: str) -> EditType:
    """The model knows more nouns than the word lists do."""
    if kind not in _DESCRIBING or sort in {Sort.INSTITUTION, Sort.ACTION, Sort.OTHER}:
        return kind
    if sort in {Sort.KIND, Sort.TITLE}:
        return EditType.HYPERNYM if len(clue.addition.content) == 1 else EditType.DESCRIPTION
    return kind if clue.names_kind else EditType.SPECIFICATION
