"""A text file that is written back by splicing, so that every other byte stays as it was."""

import codecs
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from explicitate.core.errors import InputError
from explicitate.core.files import TextFile, opened
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.base import Defaults, Unreadable
from explicitate.formats.documents.passage import Passage, Splice, spliced

MAX_BYTES = 50_000_000
LINE_END = r"\r\n?|\n"


def prose(passage: Passage, path: Path, defaults: Defaults) -> Segment:
    """A passage of a file in one language. The file is one document."""
    return Segment(
        passage.text,
        defaults.audience,
        source_locale=defaults.source_locale,
        doc=path.name,
        protected=passage.protected,
    )


class Original(ABC):
    declaration: ClassVar[re.Pattern[bytes] | None] = None
    """Finds the encoding that a file of this format names for itself."""
    has_references: ClassVar[bool] = False
    """Whether `&#322;` can stand for a letter that the encoding lacks."""

    def __init__(self, path: Path, defaults: Defaults) -> None:
        self.path, self.defaults = path, defaults
        self.raw, self.encoding, self.bom = self._decode()
        self.newline = match[0] if (match := re.search(LINE_END, self.raw)) else "\n"
        try:
            self.segments = list(self.read())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    @abstractmethod
    def read(self) -> Iterable[Segment | Unreadable]: ...

    @abstractmethod
    def splices(self, results: Iterable[Result]) -> Iterable[Splice]: ...

    def write(self, results: Iterable[Result], draft: Path) -> None:
        text = spliced(self.raw, self.splices(results))
        if text == self.raw:  # Some code pages have two codes for one character.
            shutil.copyfile(self.path, draft)
            return
        errors = "xmlcharrefreplace" if self.has_references else "strict"
        try:
            data = (self.bom + text).encode(self.encoding, errors)
        except UnicodeEncodeError:
            data = self.as_unicode(text).encode()
        draft.write_bytes(data)

    def as_unicode(self, text: str) -> str:
        """Mark the text as UTF-8, which it is saved in if its code page lacks an added letter."""
        return "\ufeff" + text

    def line(self, offset: int) -> str:
        return f"line {len(re.findall(LINE_END, self.raw[:offset])) + 1}"

    def _decode(self) -> tuple[str, str, str]:
        with opened(self.path) as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{self.path} is over {MAX_BYTES // 10**6} MB: split it")
        # An editor that saves a file as UTF-8 leaves its old declaration in it.
        is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
        hint = self.defaults.settings.encoding_hint
        named = self.declaration and self.declaration.search(data, 0, 4096)
        if named and not (is_utf8 or hint.encoding):
            with suppress(LookupError, UnicodeError):
                encoding = codecs.lookup(named[1].decode()).name
                if not encoding.startswith("utf"):
                    return data.decode(encoding), encoding, ""
        text = TextFile(self.path, hint)
        return text.read(), text.encoding, text.bom
