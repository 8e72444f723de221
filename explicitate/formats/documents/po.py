"""gettext catalogues. A message is shown by itself, so each form of each is a document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.formats.documents import bilingual
from explicitate.formats.documents.bilingual import Message
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Passage, Piece, Splice, scan
from explicitate.formats.documents.strings import Flags
from explicitate.formats.documents.wording import AUTHOR

_TOKEN = re.compile(
    r"""
    (?P<comment>\#[^\r\n]*)
    | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?)
    | "(?P<string>(?:[^"\\\r\n]++|\\[^\r\n])*+)"
    | \S
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:[0-7]{1,3}|x[0-9A-Fa-f]+|.)")
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
_CHARSET = r"(?i)Content-Type:[^\n]*?charset=([\w.-]+)"


@dataclass(slots=True)
class _Entry:
    start: int
    comments: list[str] = field(default_factory=list)
    strings: dict[str, list[Piece]] = field(default_factory=dict)

    @property
    def translations(self) -> dict[str, list[Piece]]:
        return {key: pieces for key, pieces in self.strings.items() if key.startswith("msgstr")}


class Po(Original):
    declaration = re.compile(_CHARSET.encode())

    def read(self) -> Iterator[Segment]:
        self._messages: list[tuple[_Entry, Message]] = []
        template = bilingual.template(self.defaults, "", "")
        untranslated = 0
        for entry in self._entries():
            if not entry.strings["msgid"]:
                header = Passage(entry.strings.get("msgstr", [])).text
                tags = (_field(header, name) for name in ("X-Source-Language", "Language"))
                template = bilingual.template(self.defaults, *tags)
                continue
            untranslated += not any(entry.translations.values())
            flags = Flags.parse(c[2:] for c in entry.comments if c.startswith(("#,", "#=")))
            for key, pieces in entry.translations.items():
                message = Message(pieces, flags)
                if message.passage.has_words:
                    self._messages.append((entry, message))
                    plural = key != "msgstr[0]" and entry.strings.get("msgid_plural")
                    yield message.segment(Message(plural or entry.strings["msgid"]), template)
        bilingual.warn_of_untranslated(self, untranslated)

    def _entries(self) -> Iterator[_Entry]:
        entry = _Entry(0)
        pieces: list[Piece] | None = None
        for token in _TOKEN.finditer(self.raw):
            comment, keyword = token["comment"], token["keyword"]
            if entry.translations and (comment or keyword in {"msgctxt", "msgid"}):
                yield entry
                entry, pieces = _Entry(0), None
            if not (entry.comments or entry.strings):
                entry.start = token.start()
            if comment and comment.startswith("#~"):  # Obsolete, with the comments above it.
                entry.comments.clear()
            elif comment:
                entry.comments.append(comment)
            elif keyword and _may_follow(keyword, entry):
                pieces = entry.strings[keyword] = []
            elif token["string"] is not None and pieces is not None:
                pieces += scan(self.raw, Span(*token.span("string")), _ESCAPE, _unescape)
            else:
                found = self.raw[token.start() : token.start() + 30].splitlines()[0]
                raise InputError(f"{self.line(token.start())} is not valid PO, at {found!r}")
        if entry.translations:
            yield entry
        elif entry.strings:
            raise InputError(f"the entry at {self.line(entry.start)} has no msgstr")

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        notes = []
        for (entry, message), result in zip(self._messages, results, strict=True):
            changes = message.changes(result)
            for splice in changes.splices:
                yield splice._replace(text=re.sub(r'["\\]', r"\\\g<0>", splice.text))
            notes += [Splice(entry.start, entry.start, self._comment(n)) for n in changes.notes]
        yield from dict.fromkeys(notes)

    def _comment(self, note: str) -> str:
        """A translator's comment, the kind that msgmerge keeps. It is not worth a new charset."""
        line = f"# {AUTHOR}: {note}{self.newline}"
        return line.encode(self.encoding, "replace").decode(self.encoding)

    def as_unicode(self, text: str) -> str:
        return re.sub(_CHARSET, lambda m: m[0].removesuffix(m[1]) + "UTF-8", text, count=1)


def _may_follow(keyword: str, entry: _Entry) -> bool:
    is_opening = keyword in {"msgctxt", "msgid"}
    return keyword not in entry.strings and is_opening != ("msgid" in entry.strings)


def _unescape(match: re.Match[str]) -> Piece:
    return Piece(*match.span(), _ESCAPES.get(match[0][1:], " "))


def _field(header: str, name: str) -> str:
    match = re.search(rf"^{name}:(.*)", header, re.MULTILINE | re.IGNORECASE)
    return match[1].strip() if match else ""
