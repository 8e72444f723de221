"""A Word document as one document of paragraphs."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from explicitate.core.result import Result
from explicitate.formats.base import Defaults
from explicitate.formats.documents.embedded import protect_code
from explicitate.formats.documents.original import prose
from explicitate.formats.documents.passage import Passage, Piece, Role
from explicitate.formats.documents.scripts import shifted
from explicitate.formats.documents.word.package import open_document, order_footnotes
from explicitate.formats.documents.word.paragraphs import Content, paragraphs
from explicitate.formats.documents.word.revisions import Reviser
from explicitate.formats.documents.wording import is_writable


class WordDocument:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        self._path = path
        passages = map(_passage, paragraphs(open_document(path)))
        self.segments = [prose(p, path, defaults) for p in passages if p.has_words]

    def write(self, results: Iterable[Result], draft: Path) -> None:
        edits = [
            [edit for edit in result.edits if is_writable(edit, segment.protected)]
            for segment, result in zip(self.segments, results, strict=True)
        ]
        if not any(edits):
            shutil.copyfile(self._path, draft)
            return
        document = open_document(self._path)
        found = [contents for contents in paragraphs(document) if _passage(contents).has_words]
        reviser = Reviser(document)
        for contents, own in zip(found, edits, strict=True):
            if own:
                reviser.revise(contents, own)
        if any(edit.note for own in edits for edit in own):
            order_footnotes(document)
        document.save(str(draft))


def _passage(contents: list[Content]) -> Passage:
    """Edits are written to the tree, so this needs no offsets into the file."""
    pieces = (
        Piece(0, 0, shifted(c.text, c.script), Role.CODE if c.is_protected else Role.TEXT)
        for c in contents
    )
    return protect_code(Passage(pieces))
