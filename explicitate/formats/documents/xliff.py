"""XLIFF 1.2 and 2.x, also as Trados and memoQ write it. Each `file` is a document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.documents import bilingual, restrictions, xmltree
from explicitate.formats.documents.bilingual import Message, inline
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Passage, Splice
from explicitate.formats.documents.strings import Flags
from explicitate.formats.documents.wording import AUTHOR
from explicitate.formats.documents.xmltree import Element, indent, markup

_NEW = {"new", "needs-translation", "initial"}


class _Target(NamedTuple):
    unit: Element
    element: Element
    message: Message


class _Scope(NamedTuple):
    """What an element inherits."""

    template: Segment
    profiles: Element | None
    sizes: dict[str, str]
    is_translatable: bool = True
    is_closed: bool = False

    def within(self, element: Element) -> "_Scope":
        # A reader sees only one of a plural's forms.
        is_plural = "plurals" in element.get("restype")
        translate = element.local("translate")
        return self._replace(
            template=replace(self.template, doc=None) if is_plural else self.template,
            sizes=self.sizes | restrictions.sizes(element),
            is_translatable=translate != "no" if translate else self.is_translatable,
            is_closed=self.is_closed or restrictions.is_closed(element),
        )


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
            yield from self._walk(file, _Scope(template, file.first("profiles"), {}))
        bilingual.warn_of_untranslated(self, self._untranslated)

    def _walk(self, element: Element, scope: _Scope) -> list[Segment]:
        scope, segments = scope.within(element), list[Segment]()
        if element.name == "trans-unit":
            segments += self._pair(element, element, scope)
        for segment in element.all("segment"):
            segments += self._pair(element, segment, scope.within(segment))
        for child in element.all("body", "group", "trans-unit", "unit"):
            segments += self._walk(child, scope)
        for limit in restrictions.limits(element, scope.sizes, scope.profiles):
            share = limit.room("".join(self._texts(element))) // max(len(segments), 1)
            segments = [
                s if s.budget is not None and s.budget < share else replace(s, budget=share)
                for s in segments
            ]
        return segments

    def _texts(self, element: Element) -> Iterator[str]:
        """All that counts towards a limit: each target or, where there is none, its source."""
        if (shown := element.first("target") or element.first("source")) is not None:
            yield Passage(inline(self.raw, shown)).text
        for child in element.all("group", "unit", "segment", "ignorable"):
            yield from self._texts(child)

    def _pair(self, unit: Element, pair: Element, scope: _Scope) -> Iterator[Segment]:
        template, is_locked = scope.template, scope.is_closed or not scope.is_translatable
        source, target = pair.first("source"), pair.first("target")
        state = (target and target.get("state")) or pair.get("state")
        text = self._content(target)
        # Tools fill a new target with a copy of its source.
        if target is None or not text or (state in _NEW and text == self._content(source)):
            self._untranslated += not is_locked
            return
        flags = Flags.parse([unit.get("weblate-flags")])
        is_marked = any(marker.get("translate") == "no" for marker in target.all("sm"))
        if is_locked or is_marked or restrictions.is_closed(target):
            flags = flags._replace(is_locked=True)
        message = Message(inline(self.raw, target, restrictions.closed_segments(unit)), flags)
        if not message.passage.has_words:
            return
        if language := target.get("xml:lang"):
            audience = bilingual.template(self.defaults, "", language).audience
            template = replace(template, audience=audience)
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
