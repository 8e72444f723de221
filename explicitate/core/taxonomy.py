"""The closed vocabularies of results and settings."""

from enum import StrEnum


class EditType(StrEnum):
    """Kinds of explicitation, named as in PETra (Osmelak et al., arXiv 2511.02721)."""

    DESCRIPTION = "ENT-DESC"
    HYPERNYM = "ENT-HYP"
    SPECIFICATION = "ENT-SPEC"
    ACRONYM = "ENT-ACR"
    OTHER_NAME = "ENT-REP"
    CONVERSION = "MEAS-CONV"
    DIMENSION = "MEAS-DIM"
    UNIT = "MEAS-SPEC"
    EQUIVALENT = "SYS-CONV"
    SYSTEM = "SYS-DESC"
    TRANSLATION = "TRANS"
    WORDPLAY = "LING-EXPL"
    BROADER_TERM = "HYPER"
    NARROWER_TERM = "HYPO-SPEC"
    TERM_ACRONYM = "ACR"
    BACKGROUND = "ADD-INF"
    REFERENT = "CLEAR"
    DEIXIS = "DEIX"


MEASUREMENT_TYPES = frozenset({EditType.CONVERSION, EditType.DIMENSION, EditType.UNIT})

# The others missed the bar for precision with the default model: see docs/types.md.
DEFAULT_TYPES = frozenset(EditType) - {
    EditType.WORDPLAY,
    EditType.NARROWER_TERM,
    EditType.REFERENT,
}


class Style(StrEnum):
    ADD = "add"
    REPLACE = "replace"


class Length(StrEnum):
    """How much a gloss says, after Han et al. (arXiv 2312.01308)."""

    AUTO = "auto"
    SHORT = "short"
    MID = "mid"
    LONG = "long"


class Amount(StrEnum):
    """How readily things are explained."""

    SPARING = "sparing"
    NORMAL = "normal"
    GENEROUS = "generous"

    @property
    def bias(self) -> float:
        """What it adds to the log-odds that a gloss is wanted."""
        return {"sparing": -1.2, "normal": 0.0, "generous": 1.2}[self]


class Placement(StrEnum):
    PREMODIFIER = "premodifier"
    HEAD_NOUN = "head-noun"
    APPOSITIVE = "appositive"
    PARENTHESIS = "parenthesis"
    FOOTNOTE = "footnote"


INLINE = frozenset(Placement) - {Placement.FOOTNOTE}


class SkipReason(StrEnum):
    """Why a name, term or quantity was left alone."""

    FAMILIAR = "familiar"
    ALREADY_EXPLAINED = "already-explained"
    MINOR = "minor"
    FICTION = "fiction"
    IN_LIST = "in-list"
    INSIDE_GLOSS = "inside-gloss"
    REPEAT = "repeat"
    GLOSSARY = "glossary"
    PROTECTED = "protected"
    NOT_FOUND = "not-found"
    LOOKUP_FAILED = "lookup-failed"
    UNSURE = "unsure"
    NO_EVIDENCE = "no-evidence"
    OVER_BUDGET = "over-budget"
    NO_PLACE = "no-place"
    TYPE_OFF = "type-off"
    REJECTED = "rejected"
    MODEL_FAILED = "model-failed"

    @property
    def is_settled(self) -> bool:
        """For the other reasons, readers may still need what could not be added."""
        return self in {
            SkipReason.FAMILIAR,
            SkipReason.ALREADY_EXPLAINED,
            SkipReason.MINOR,
            SkipReason.FICTION,
            SkipReason.INSIDE_GLOSS,
            SkipReason.REPEAT,
            SkipReason.GLOSSARY,
        }

    @property
    def lacks_source(self) -> bool:
        """Whether the readers need a gloss that no source could give."""
        return self in {SkipReason.NOT_FOUND, SkipReason.UNSURE, SkipReason.NO_EVIDENCE}

    @property
    def is_failure(self) -> bool:
        """Whether another run might do better."""
        return self in {SkipReason.LOOKUP_FAILED, SkipReason.MODEL_FAILED}
