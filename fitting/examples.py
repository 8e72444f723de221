"""The sites that the pipeline finds in the labelled documents, each with its mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from explicitate.core.settings import Settings
from explicitate.llm.encoder import Encoder
from explicitate.pipeline.candidates import Candidates, find_candidates
from explicitate.pipeline.document import with_documents
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import spot
from explicitate.tools.align import EmbeddingAligner
from fitting.corpus import Corpus, Mark
from fitting.folds import Folds


@dataclass(frozen=True, eq=False)
class Example:
    corpus: Corpus
    fold: int
    site: Site
    mark: Mark | None
    candidates: Candidates

    @property
    def referents(self) -> frozenset[str]:
        """An entry on a story's own character is about the story, and no gloss within it."""
        return self.mark.entities if self.mark and self.mark.need != "fiction" else frozenset()

    @property
    def has_known_referent(self) -> bool:
        """Whether the labels tell. They do not list the entries of countries."""
        return self.mark is not None and (bool(self.referents) or self.mark.need != "known")

    def thinned(self, candidates: Candidates) -> Candidates:
        """As they would be if the sources lacked the right entry."""
        senses = [sense for sense in candidates.senses if sense.entity.id not in self.referents]
        return replace(candidates, senses=senses)


def examples(corpora: Sequence[Corpus], encoder: Encoder, folds: Folds) -> Iterator[Example]:
    settings, aligner = Settings.load(), EmbeddingAligner()
    for fold in folds:
        for corpus in corpora:
            rows = [row for row in corpus.rows if row.fold == fold]
            (batch,) = with_documents((row.segment for row in rows), len(rows))
            marks = {
                site: next((mark for mark in row.marks if mark.span.overlaps(site.span)), None)
                for row, own in zip(
                    rows, spot(batch, corpus.knowledge, encoder, settings), strict=True
                )
                for site in own.sites
                if not site.is_repeat
            }
            for site, found in find_candidates(list(marks), corpus.knowledge, aligner).items():
                yield Example(corpus, fold, site, marks[site], found)
