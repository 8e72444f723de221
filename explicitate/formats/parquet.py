"""Parquet. Columns pass through with their types; added lists are JSON text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from explicitate.core.errors import InputError
from explicitate.core.files import opened
from explicitate.formats.base import Layout
from explicitate.formats.rows import Addition, Columns, Row, Rows, flat, merged

MAX_GROUP_BYTES = 4_000_000_000

_READ_ROWS = 256
_WRITE_BYTES = 1 << 23
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class Parquet(Rows):
    def __init__(self, path: Path, layout: Layout) -> None:
        super().__init__(path, layout)
        with self._open() as file:
            self._schema = file.schema_arrow
            if len(set(self._schema.names)) < len(self._schema):
                raise InputError(f"{path} has two columns of the same name")
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if any(group.total_byte_size > MAX_GROUP_BYTES for group in groups):
                raise InputError(
                    f"{path}: a row group may unpack to {MAX_GROUP_BYTES:,} bytes at most"
                )

    def __iter__(self) -> Iterator[Row]:
        # Dates only pass through, and Python cannot hold all that Arrow can.
        names = [field.name for field in self._schema if not pa.types.is_temporal(field.type)]
        records = (record for batch in self._batches(names) for record in batch.to_pylist())
        return (self._row(f"row {number}", record) for number, record in enumerate(records, 1))

    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        names = self._output_names(self._schema.names, columns)
        fields = {name: f.with_name(name) for name, f in zip(names, self._schema, strict=True)}
        fields |= {n: pa.field(n, _TYPES.get(kind, pa.string())) for n, kind in columns.items()}
        # What pandas or datasets noted of a column would be wrong under another name.
        metadata = self._schema.metadata if names == self._schema.names else None
        schema = pa.schema(fields.values(), metadata)
        stream, group, size = iter(additions), [], 0
        with draft.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
            for batch in self._batches():
                added = list(islice(stream, len(batch)))
                group.append(_extended(batch.rename_columns(names), added, columns, schema))
                size += group[-1].nbytes
                if size > _WRITE_BYTES:
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
            if group:
                writer.write_table(pa.Table.from_batches(group))

    def _batches(self, names: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        with self._open() as file:
            yield from file.iter_batches(_READ_ROWS, columns=names, use_threads=False)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with opened(self.path) as file:
            try:
                yield pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{self.path} is not a sound Parquet file: {error}") from None


def _extended(
    batch: pa.RecordBatch, additions: list[Addition], columns: Columns, schema: pa.Schema
) -> pa.RecordBatch:
    batch = batch.filter([addition is not None for addition in additions])
    kept = [addition for addition in additions if addition is not None]
    arrays = dict(zip(batch.schema.names, batch.columns, strict=True))
    for name in columns:
        own = arrays[name].to_pylist() if name in arrays else [None] * len(kept)
        values = [merged(name, o, flat(a.get(name))) for o, a in zip(own, kept, strict=True)]
        arrays[name] = pa.array(values, schema.field(name).type)
    return pa.RecordBatch.from_pydict(arrays, schema)
