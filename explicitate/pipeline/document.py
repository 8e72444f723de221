"""What a document has told its readers so far."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from explicitate.core.locale import Audience
from explicitate.core.segment import Segment, batches
from explicitate.knowledge.entity import name_key
from explicitate.languages.phrases import parse
from explicitate.llm.encoder import Vectors

if TYPE_CHECKING:
    from explicitate.pipeline.findings import Verdict

YEAR = re.compile(r"(?<![\d.,])(?:1\d|20)\d\d(?![.,]?\d)")

EARLIER_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Context:
    """A document up to the end of one passage."""

    passage: str = ""
    earlier: str = ""
    """What came just before. It grows by passages, so that prompts share their beginnings."""
    passages: int = 0
    subject: Vectors = field(default_factory=lambda: np.zeros(1, np.float32), repr=False)
    """The mean of the passages' vectors."""
    countries: frozenset[str] = frozenset()
    years: frozenset[int] = frozenset()

    def after(self, passage: str, vector: Vectors, language: str) -> Self:
        earlier = f"{self.earlier} {self.passage}".strip()
        if len(earlier) > EARLIER_CHARACTERS:
            earlier = self.passage if len(self.passage) <= EARLIER_CHARACTERS else ""
        return replace(
            self,
            passage=" ".join(passage.split()),
            earlier=earlier,
            passages=self.passages + 1,
            subject=(self.subject * self.passages + vector) / (self.passages + 1),
            countries=self.countries | parse(passage, language).countries,
            years=self.years.union(map(int, YEAR.findall(passage))),
        )


@dataclass(slots=True)
class Document:
    """Its memory from segment to segment. Spotting writes the first half, and placing the rest."""

    context: Context = field(default_factory=Context)
    met: set[str] = field(default_factory=set)
    """The keys of the names that stood where they could be explained."""
    full_names: dict[str, str] = field(default_factory=dict)
    """Every name so far, by the keys of its short forms."""

    topics: set[str] = field(default_factory=set)
    """What has been explained: entities by their ids, and other offers' topics."""
    owed: dict[str, "Verdict"] = field(default_factory=dict)
    """Glosses that found no room, by the keys of their names."""
    footnotes: int = 0
    words: int = 0

    def learn(self, name: str) -> None:
        """Whoever has read "Ada de Vell" knows "Vell", and with "Vell Water Board", "VWB"."""
        words = name.split()
        forms = [" ".join(words[at:]) for at in range(1, len(words))]
        if len(words) > 1:
            forms += [words[0], "".join(word[0] for word in words if word[0].isupper())]
        self.full_names |= dict.fromkeys(map(name_key, forms), name)


def with_documents(
    segments: Iterable[Segment], size: int
) -> Iterator[list[tuple[Segment, Document]]]:
    """Batches of segments, each with its document."""
    documents: dict[tuple[str, Audience], Document] = defaultdict(Document)
    for batch in batches(segments, size):
        yield [(s, Document() if s.doc is None else documents[s.doc, s.audience]) for s in batch]
