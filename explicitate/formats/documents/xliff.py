"""XLIFF 1.2 and 2.x. Each `file` is a document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.documents import bilingual, xmltree
from explicitate.formats.documents.bilingual import Message, inline
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Splice
from explicitate.formats.documents.wording import AUTHOR
from explicitate.formats.documents.xmltree import Element, indent, markup

_NEW = {"new", "needs-translation", "initial"}
_APPROVED = {"final", "signed-off"}


class _Target(NamedTuple):
    unit: Element
    element: Element
    message: Message


class Xliff(Original):
    declaration = xmltree.DECLARATION
    has_references = True

    def read(self) -> Iterator[Segment]:
        root = xmltree.parse(self.raw)
        if root.name != "xliff":
            raise InputError(f"not XLIFF: its root element is <{root.name}>")
        self._targets: list[_Target] = []
        self._untranslated = 0
        for number, file in enumerate(root.all("file"), 1):
            source = file.get("source-language") or root.get("srcLang")
            target = file.get("target-language") or root.get("trgLang")
            template = replace(
                bilingual.template(self.defaults, source, target), doc=f"{self.path.name}#{number}"
            )
            yield from self._walk(file, template, is_locked=False)
        bilingual.warn_of_untranslated(self, self._untranslated)

    def _walk(self, element: Element, template: Segment, is_locked: bool) -> Iterator[Segment]:
        if translate := element.get("translate"):
            is_locked = translate == "no"
        if "plurals" in element.get("restype"):  # A reader sees only one of the forms.
            template = replace(template, doc=None)
        if element.name == "trans-unit":
            yield from self._pair(element, element, template, is_locked)
        for segment in element.all("segment"):
            yield from self._pair(element, segment, template, is_locked)
        for child in element.all("body", "group", "trans-unit", "unit"):
            yield from self._walk(child, template, is_locked)

    def _pair(
        self, unit: Element, pair: Element, template: Segment, is_locked: bool
    ) -> Iterator[Segment]:
        source, target = pair.first("source"), pair.first("target")
        state = (target and target.get("state")) or pair.get("state")
        text = self._content(target)
        # Tools fill a new target with a copy of its source.
        if target is None or not text or (state in _NEW and text == self._content(source)):
            self._untranslated += not is_locked
            return
        is_locked = (
            is_locked
            or unit.get("approved") == "yes"
            or state in _APPROVED
            or any(marker.get("translate") == "no" for marker in target.all("sm"))
        )
        message = Message(inline(self.raw, target), is_locked=is_locked)
        if not message.passage.has_words:
            return
        if language := target.get("xml:lang"):
            audience = bilingual.template(self.defaults, "", language).audience
            template = replace(template, audience=audience)
        if unit.get("size-unit") == "char" and (width := unit.get("maxwidth")).isdecimal():
            template = replace(template, budget=max(int(width[:9]) - len(message.passage.text), 0))
        self._targets.append(_Target(unit, target, message))
        yield message.segment(Message(inline(self.raw, source)) if source else None, template)

    def _content(self, element: Element | None) -> str:
        return self.raw[element.content_start : element.content_end].strip() if element else ""

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        notes: dict[Element, list[str]] = defaultdict(list)
        for (unit, target, message), result in zip(self._targets, results, strict=True):
            changes = message.changes(result)
            yield from (xmltree.escaped(self.raw, target, splice) for splice in changes.splices)
            if changes.notes:
                notes[unit] += changes.notes
        yield from (self._notes(unit, texts) for unit, texts in notes.items())

    def _notes(self, unit: Element, texts: list[str]) -> Splice:
        """Each version's schema has its own place for them."""
        label = "from" if unit.name == "trans-unit" else "category"
        notes = [markup(f"{unit.prefix}note", text, f' {label}="{AUTHOR}"') for text in texts]
        older = unit.first("notes")
        if siblings := unit.all("target", "note") or (older and older.children):
            last = siblings[-1]
            return Splice(last.end, last.end, "".join(indent(self.raw, last) + n for n in notes))
        first = unit.all("originalData", "segment", "ignorable")[0]
        group = f"<{unit.prefix}notes>{''.join(notes)}</{unit.prefix}notes>"
        return Splice(first.start, first.start, group + indent(self.raw, first))
