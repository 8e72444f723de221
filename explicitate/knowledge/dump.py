"""Reading Wikidata's JSON dumps, one line at a time."""

import codecs
import json
import zlib
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

import smart_open

from explicitate.core.errors import InputError
from explicitate.knowledge.entity import INSTANCE_OF, SUBCLASS_OF, Entity
from explicitate.knowledge.wikimedia import items
from explicitate.knowledge.wikimedia.languages import with_defaults
from explicitate.knowledge.wikimedia.statements import Json, statements, values

_RECORD_TYPES = ("item", "property", "lexeme")
_ROLES = {
    "Q4164871": "position",
    "Q294414": "public office",
    "Q28640": "profession",
    "Q12737077": "occupation",
}
# Genes, proteins and compounds are classes too: millions of them, and of no use to a gloss.
_MOLECULE_PROPERTIES = {"P703": "found in taxon", "P235": "InChIKey"}


def is_dump(path: Path) -> bool:
    """Whether the file is in Wikidata's format, as opposed to a knowledge pack's."""
    with closing(_lines(path)) as lines:
        _, first = next(lines, (0, b""))
    with suppress(*items.SHAPE_ERRORS):
        return first == b"[" or _record(first)["type"] in _RECORD_TYPES
    return False


def read_dump(
    path: Path, languages: Collection[str] | None, min_sitelinks: int
) -> Iterator[Entity]:
    """The items with articles in `min_sitelinks` Wikipedias, and the terms to describe them with.

    `languages` are kept beside `mul` and `en`; `None` keeps all.
    """
    wanted = None if languages is None else with_defaults(languages)
    number, inside_brackets = 0, False
    for number, line in _lines(path):
        if line in (b"[", b"]"):
            inside_brackets = line == b"["
            continue
        try:
            entity = _convert(_record(line), wanted, min_sitelinks)
        except (*items.SHAPE_ERRORS, RecursionError):
            raise InputError(f"{path}, line {number}: not a Wikidata entity in JSON") from None
        if entity and any(entity.names()):
            yield entity
    if inside_brackets:
        raise InputError(f"{path}, line {number}: the dump is cut off before its closing bracket")


def _record(line: bytes) -> Json:
    record: Json = json.loads(line.removesuffix(b","))
    return record


def _convert(item: Json, languages: list[str] | None, min_sitelinks: int) -> Entity | None:
    if item["type"] != "item" or not items.is_candidate(item):
        return None
    if items.count_editions(item) >= min_sitelinks:
        return items.to_entity(item, languages or items.languages_of(item))
    if _describes_others(item):
        return items.to_link(item, languages or items.languages_of(item))
    return None


def _describes_others(item: Json) -> bool:
    """Whether this is a class, an office or a country.

    A dump is in no order, so one pass in flat memory cannot know which items others mention.
    """
    if any(statements(item, property) for property in _MOLECULE_PROPERTIES):
        return False
    return bool(
        statements(item, SUBCLASS_OF)
        or statements(item, items.COUNTRY_CODE)
        or _ROLES.keys() & values(item, INSTANCE_OF)
    )


def _lines(path: Path) -> Generator[tuple[int, bytes], None, None]:
    """The lines that are not blank, with their numbers."""
    try:
        # An absolute path cannot be taken for a URL.
        lines = smart_open.open(path.absolute(), "rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    number = 0
    try:
        with lines:
            for number, line in enumerate(lines, 1):
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, text
    except (EOFError, OSError, zlib.error) as error:
        raise InputError(f"{path}, line {number + 1}: cut off or damaged ({error})") from None
