"""Parquet. Columns pass through with their types; added lists are JSON text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import opened
from explicitate.core.table import column_key
from explicitate.formats.base import Layout
from explicitate.formats.rows import FIELDS, Addition, Columns, Row, Rows, flat, merged

MAX_GROUP_BYTES = 4_000_000_000

_READ_ROWS = 256
_WRITE_BYTES = 1 << 23
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class Parquet(Rows):
    def __init__(self, path: Path, layout: Layout, hint: Hint) -> None:
        super().__init__(path, layout)
        paths = self._mapped.values()
        self._named = {*paths, *(path.partition(".")[0] for path in paths)}
        """The columns that the user has named, in whole or by a nested field."""
        with self._open() as file:
            self._schema = file.schema_arrow
            read = {*FIELDS, *self._named}
            names = Counter(
                column_key(n) if column_key(n) in read else n for n in self._schema.names
            )
            if twice := [name for name, count in names.items() if count > 1]:
                raise InputError(f"{path} has two columns of the same name: {twice[0]}")
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if any(group.total_byte_size > MAX_GROUP_BYTES for group in groups):
                raise InputError(
                    f"{path}: a row group may unpack to {MAX_GROUP_BYTES:,} bytes at most"
                )

    def __iter__(self) -> Iterator[Row]:
        # Python cannot hold all the dates that Arrow can, and most only pass through.
        names = [
            field.name
            for field in self._schema
            if column_key(field.name) in {"doc", *self._named} or not _has_dates(field.type)
        ]
        with self._open() as file:
            batches = _batches(file, names)
            records = (r for batch in batches for r in batch.to_pylist(maps_as_pydicts="lossy"))
            for number, record in enumerate(records, 1):
                yield _decoded(self._row(f"row {number}", record))

    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        names = self._output_names(self._schema.names, columns, self)
        fields = {name: f.with_name(name) for name, f in zip(names, self._schema, strict=True)}
        fields |= {n: pa.field(n, _TYPES.get(kind, pa.string())) for n, kind in columns.items()}
        # What pandas or datasets noted of a column would be wrong under another name.
        metadata = self._schema.metadata if names == self._schema.names else None
        schema = pa.schema(fields.values(), metadata)
        stream, group, size = iter(additions), [], 0
        with draft.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
            for batch in self._whole_batches():
                added = list(islice(stream, len(batch)))
                group.append(_extended(batch.rename_columns(names), added, columns, schema))
                size += group[-1].nbytes
                if size > _WRITE_BYTES:
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
            if group:
                writer.write_table(pa.Table.from_batches(group))

    def _whole_batches(self) -> Iterator[pa.RecordBatch]:
        with self._open() as file:
            yield from _batches(file)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with opened(self.path) as file:
            try:
                yield pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
                raise InputError(f"{self.path} is not a sound Parquet file: {error}") from None


def _batches(file: pq.ParquetFile, names: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    yield from file.iter_batches(_READ_ROWS, columns=names, use_threads=False)


def _has_dates(kind: pa.DataType) -> bool:
    parts = (kind.field(at).type for at in range(kind.num_fields))
    return pa.types.is_temporal(kind) or any(map(_has_dates, parts))


def _decoded(row: Row) -> Row:
    """Some writers store text as bytes, without saying that it is text."""
    for name in ("translation", "source", "from", "audience"):
        if isinstance(row.fields.get(name), bytes):
            row.fields[name] = row.fields[name].decode()
    return row


def _extended(
    batch: pa.RecordBatch, additions: list[Addition], columns: Columns, schema: pa.Schema
) -> pa.RecordBatch:
    if None in additions:
        # Arrow's `filter` fails on string views.
        rows = [batch.slice(at, 1) for at, added in enumerate(additions) if added is not None]
        batch = pa.concat_batches(rows or [batch.slice(0, 0)])
    kept = [addition for addition in additions if addition is not None]
    arrays = dict(zip(batch.schema.names, batch.columns, strict=True))
    for name in columns:
        own = arrays[name].to_pylist() if name in arrays else [None] * len(kept)
        values = [merged(name, o, flat(a.get(name))) for o, a in zip(own, kept, strict=True)]
        arrays[name] = pa.array(values, schema.field(name).type)
    return pa.RecordBatch.from_pydict(arrays, schema)
