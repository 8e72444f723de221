"""Translation memories. A unit is reused by itself, so each is a document."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.documents import bilingual, xmltree
from explicitate.formats.documents.bilingual import Message, inline
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Splice
from explicitate.formats.documents.restrictions import is_approved
from explicitate.formats.documents.strings import Flags
from explicitate.formats.documents.wording import AUTHOR
from explicitate.formats.documents.xmltree import Element, indent, markup


class Tmx(Original):
    declaration = xmltree.DECLARATION
    has_references = True

    def read(self) -> Iterator[Segment]:
        root = xmltree.parse(self.raw)
        header, body = root.first("header"), root.first("body")
        if root.name != "tmx" or body is None:
            raise InputError("not TMX: it has no <body> in a <tmx>")
        units = [_variants(unit) for unit in body.all("tu")]
        tags = {tag for variants in units for tag in variants}
        origin = str(self.defaults.source_locale or (header.get("srclang") if header else ""))
        source, targets = self._direction(sorted(tags), origin.lower())
        template = cache(partial(bilingual.template, self.defaults, source))
        self._targets: list[tuple[Element, Message]] = []
        for unit, variants in zip(body.all("tu"), units, strict=True):
            flags = Flags(is_locked=self._is_signed_off(unit))
            for tag in filter(variants.__contains__, targets):
                message = Message(inline(self.raw, variants[tag]), flags)
                if message.passage.has_words:
                    self._targets.append((variants[tag], message))
                    seg = variants.get(source)
                    original = Message(inline(self.raw, seg)) if seg else None
                    yield message.segment(original, template(tag))

    def _is_signed_off(self, unit: Element) -> bool:
        """As Trados exports it."""
        levels = (prop for prop in unit.all("prop") if prop.get("type") == "x-ConfirmationLevel")
        return any(is_approved(self.raw[p.content_start : p.content_end].strip()) for p in levels)

    def _direction(self, tags: list[str], origin: str) -> tuple[str, list[str]]:
        """The source's tag, and the targets': those in the readers' language, or the only other."""
        like_origin = [tag for tag in tags if _language(tag) == _language(origin)]
        source = origin if origin in tags else next(iter(like_origin), "")
        others = [tag for tag in tags if tag != source]
        targets = [tag for tag in others if _language(tag) == self.defaults.audience.language]
        if not targets and source and len(others) == 1 and not self.defaults.audience_is_given:
            targets = others
        if tags and not targets:
            raise InputError(
                f"it has {', '.join(tags)}: say which is the source with --from, "
                "and which to explicitate with --audience"
            )
        rest = [tag for tag in others if tag not in targets]
        return source or (rest[0] if len(rest) == 1 else ""), targets

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        for (seg, message), result in zip(self._targets, results, strict=True):
            changes = message.changes(result)
            yield from (xmltree.escaped(self.raw, seg, splice) for splice in changes.splices)
            for text in changes.notes:
                note = markup(f"{seg.prefix}note", f"{AUTHOR}: {text}")
                yield Splice(seg.start, seg.start, note + indent(self.raw, seg))


def _variants(unit: Element) -> dict[str, Element]:
    """Each language tag's `seg`. Before version 1.3, the attribute was `lang`."""
    return {
        (variant.get("xml:lang") or variant.get("lang")).lower().replace("_", "-"): seg
        for variant in unit.all("tuv")
        if (seg := variant.first("seg"))
    }


def _language(tag: str) -> str:
    return tag.partition("-")[0]
