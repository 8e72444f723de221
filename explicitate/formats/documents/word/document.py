"""A Word document as one document of paragraphs."""

import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from docx.document import Document

from explicitate.core.result import Result
from explicitate.formats.base import Defaults
from explicitate.formats.documents.embedded import protect_code
from explicitate.formats.documents.original import prose
from explicitate.formats.documents.passage import Passage, Piece, Role
from explicitate.formats.documents.word.package import open_document, order_footnotes
from explicitate.formats.documents.word.paragraphs import Content, paragraphs
from explicitate.formats.documents.word.revisions import ChangeTracker
from explicitate.formats.documents.wording import is_writable


class WordDocument:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        self._path = path
        _, found = self._parsed
        self.segments = [prose(passage, path, defaults) for _, passage in found]

    @cached_property
    def _parsed(self) -> tuple[Document, list[tuple[list[Content], Passage]]]:
        """The document, and those of its paragraphs that have words."""
        document = open_document(self._path)
        found = ((contents, _passage(contents)) for contents in paragraphs(document))
        return document, [(contents, passage) for contents, passage in found if passage.has_words]

    def write(self, results: Iterable[Result], draft: Path) -> None:
        edits = [
            [edit for edit in result.edits if is_writable(edit, segment.protected)]
            for segment, result in zip(self.segments, results, strict=True)
        ]
        if not any(edits):
            shutil.copyfile(self._path, draft)
            return
        document, found = self._parsed
        del self._parsed  # Writing changes the tree, so another write starts from the file.
        tracker = ChangeTracker(document)
        for (contents, _), own in zip(found, edits, strict=True):
            if own:
                tracker.write(contents, own)
        if any(edit.note for own in edits for edit in own):
            order_footnotes(document)
            tracker.renumber_comments()
        document.save(str(draft))


def _passage(contents: list[Content]) -> Passage:
    """Edits are written to the tree, so this needs no offsets into the file."""
    pieces = (Piece(0, 0, c.reading, Role.CODE if c.is_protected else Role.TEXT) for c in contents)
    return protect_code(Passage(pieces))
