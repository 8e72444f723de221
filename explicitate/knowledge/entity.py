"""An entity, as stored, and as written in a knowledge pack."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

INSTANCE_OF = "P31"
SUBCLASS_OF = "P279"
OCCUPATION = "P106"
POSITION_HELD = "P39"
LOCATED_IN = "P131"
COUNTRY = "P17"
CITIZENSHIP = "P27"
COUNTRY_OF_ORIGIN = "P495"
HUMAN = "Q5"

COUNTRY_PROPERTIES = (COUNTRY, CITIZENSHIP, COUNTRY_OF_ORIGIN)

_TYPICAL_EDITIONS = 25
_MARKS = re.compile("[\u0300-\u036f.\u00ad\u200b-\u200f]")
_SEPARATORS = re.compile(r"[\s\-‐-―_'’‘`ʼ]+")
# Letters with a stroke, and the like, which Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans("łøđħıð", "lodhid")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The form under which a name is indexed: no case, accents, stops or hyphens."""
    letters = _MARKS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return _SEPARATORS.sub(" ", letters.translate(_PLAIN_LETTERS)).strip()


class Name(NamedTuple):
    """A name as it is spelt in one language."""

    text: str
    language: str


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Summary(_Record):
    """The opening of an article."""

    text: str
    source: str = "wikipedia"
    url: str | None = None
    revision: int | None = None


class Office(_Record):
    """A position held. `status` is `None` where the source does not tell."""

    id: str
    start: int | None = None
    end: int | None = None
    status: Literal["former", "current"] | None = None


class Entity(_Record):
    """Every field but `id` may be missing. Mappings are by language, `mul` standing for all."""

    # Factories, since pydantic would deep-copy a literal default for every entity that it reads.
    id: str = Field(min_length=1)
    source: str = "pack"
    url: str | None = None
    labels: dict[str, str] = Field(default_factory=dict)
    aliases: dict[str, list[str]] = Field(default_factory=dict)
    descriptions: dict[str, str] = Field(default_factory=dict)
    titles: dict[str, str] = Field(default_factory=dict)
    redirects: dict[str, list[str]] = Field(default_factory=dict)
    """Titles that lead here. They are not its names: many are a relative's, or a sequel's."""
    summaries: dict[str, Summary] = Field(default_factory=dict)
    claims: dict[str, list[str]] = Field(default_factory=dict)
    offices: list[Office] = Field(default_factory=list)
    country_code: str | None = None
    """ISO 3166-1 alpha-2, if this entity is a country."""
    population: int | None = None
    sitelinks: int | None = None
    """The number of Wikipedia editions with an article."""
    article_bytes: dict[str, int] = Field(default_factory=dict)
    incoming_links: dict[str, int] = Field(default_factory=dict)

    @property
    def is_class(self) -> bool:
        """Whether it is a kind of thing. Wikidata labels those in lower case in English."""
        return self.labels.get("en", "")[:1].islower() and HUMAN not in self.claims.get(
            INSTANCE_OF, []
        )

    @property
    def fame(self) -> float:
        """The logarithm of its Wikipedia editions: guessed for a town, and typical if unknown."""
        if self.sitelinks is not None:
            return math.log1p(self.sitelinks)
        return math.log1p(math.sqrt(self.population) / 8 if self.population else _TYPICAL_EDITIONS)

    def label(self, language: str) -> str | None:
        return self.labels.get(language) or self.labels.get("mul")

    def names(self) -> Iterator[str]:
        """Every spelling, in every language."""
        yield from self.labels.values()
        yield from self.titles.values()
        for aliases in self.aliases.values():
            yield from aliases

    def is_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names())

    def links(self) -> set[str]:
        """The ids of the entities that this one's facts mention."""
        return {id for ids in self.claims.values() for id in ids} | {o.id for o in self.offices}

    def merged(self, newer: "Entity") -> "Entity":
        """This entity, updated by what `newer` says. Texts merge language by language."""
        update = {}
        for field in newer.model_fields_set:
            old, new = getattr(self, field), getattr(newer, field)
            # Claims go whole, so that one withdrawn at the source does not live on.
            by_language = isinstance(new, Mapping) and field != "claims"
            update[field] = {**old, **new} if by_language else new
        return self.model_copy(update=update)
