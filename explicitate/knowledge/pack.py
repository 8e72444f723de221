"""Knowledge packs: JSON Lines, one entity a line, perhaps compressed."""

import logging
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import smart_open
from filelock import FileLock
from pydantic import ValidationError

from explicitate.core.errors import InputError, describe
from explicitate.core.files import replacing, sha256
from explicitate.knowledge.entity import Entity
from explicitate.knowledge.store import FORMAT_VERSION as STORE_VERSION
from explicitate.knowledge.store import Store

log = logging.getLogger(__name__)

FORMAT_VERSION = 2


class _Line(Entity):
    format: int = FORMAT_VERSION


def read_pack(path: Path) -> Iterator[Entity]:
    try:
        with smart_open.open(path.absolute(), encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{path}, line {number}")
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None


def _parse(line: str, where: str) -> Entity:
    try:
        entity = _Line.model_validate_json(line)
    except ValidationError as error:
        raise InputError(f"{where}: {describe(error)}") from None
    if entity.format > FORMAT_VERSION:
        raise InputError(f"{where}: written by a newer explicitate; please upgrade")
    entity.model_fields_set.discard("format")
    return entity


def write_pack(entities: Iterable[Entity], path: Path) -> int:
    """Returns the number of entities written."""
    count = 0
    with replacing(path) as draft, smart_open.open(draft.absolute(), "w", encoding="utf-8") as pack:
        for entity in entities:
            line = _Line(**entity.model_dump(exclude_unset=True), format=FORMAT_VERSION)
            pack.write(line.model_dump_json(exclude_unset=True) + "\n")
            count += 1
    return count


def open_pack(path: Path, home: Path) -> Store:
    """A pack as a store of its own, so that using it once does not change later runs."""
    return indexed(home, sha256(path)[:16], path.name, lambda: read_pack(path))


def indexed(home: Path, key: str, title: str, entities: Callable[[], Iterable[Entity]]) -> Store:
    """The store for a fixed set of entities, filled on first use."""
    path = home / "indexes" / f"{key}-{STORE_VERSION}.sqlite"
    store = Store(path)
    if not store:
        # Other processes wait for as long as it takes, and then find it filled.
        with FileLock(path.with_suffix(".lock")):
            if not store:
                log.info("Indexing %s (first use only)", title)
                store.put(entities())
    return store
