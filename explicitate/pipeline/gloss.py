"""A gloss that has passed its checks."""

from dataclasses import dataclass

from explicitate.core.result import Evidence
from explicitate.core.taxonomy import EditType, Length

MAX_WORDS = {Length.SHORT: 2, Length.AUTO: 10, Length.MID: 12, Length.LONG: 12}

# The types that a gloss on a name or a term can have.
GLOSS_TYPES = frozenset(kind for kind in EditType if kind.startswith(("ENT-", "SYS-"))) | {
    EditType.TRANSLATION,
    EditType.BROADER_TERM,
    EditType.TERM_ACRONYM,
    EditType.BACKGROUND,
}
# Those of a gloss that is another name, and so takes no article.
NAMES = frozenset(
    {
        EditType.ACRONYM,
        EditType.TERM_ACRONYM,
        EditType.OTHER_NAME,
        EditType.TRANSLATION,
        EditType.EQUIVALENT,
    }
)


@dataclass(frozen=True, slots=True)
class Gloss:
    text: str
    type: EditType
    evidence: tuple[Evidence, ...]
    is_verbatim: bool = False
    """Whether it must stand as it is, with no article: a user's wording, or whole sentences."""

    @property
    def size(self) -> int:
        return len(self.text.split())
