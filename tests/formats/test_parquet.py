"""Parquet, as other programs write it."""

from datetime import date
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explicitate import InputError, Settings, formats
from explicitate.formats.base import Defaults, Layout
from tests.formats.scripted import add, result

TEXT = "They crossed the Vourze."


def read(tmp_path, table, **columns):
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    return formats.read(tmp_path / "a.parquet", Defaults.of(Settings.load(), Layout(columns)))


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ({"translation": pa.array([TEXT], pa.string_view())}, {}),
        ({"translation": [TEXT.encode()]}, {}),
        ({"translation": [TEXT], "seen": pa.array([[2**50]], pa.list_(pa.timestamp("ms")))}, {}),
        (
            {"pair": pa.array([[("en", TEXT)]], pa.map_(pa.string(), pa.string()))},
            {"translation": "pair.en"},
        ),
    ],
)
def test_text_is_read_and_written_whatever_its_type(tmp_path, table, columns):
    file, output = read(tmp_path, table, **columns), tmp_path / "out.parquet"
    file.write([result(one, {"Vourze": add(after=" river")}) for one in file.segments], output)
    assert pq.read_table(output)["text"].to_pylist() == ["They crossed the Vourze river."]


@pytest.mark.parametrize("kept", [[], ["b"]])
def test_rows_of_string_views_can_be_left_out(tmp_path, kept):
    read(tmp_path, {"translation": pa.array(["a", "b"], pa.string_view())})
    rows = formats.open_rows(tmp_path / "a.parquet", Layout())
    rows.write([None, {"n": 1} if kept else None], {"n": int}, tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["translation"].to_pylist() == kept


@pytest.mark.parametrize("name", ["doc", "day"])
@pytest.mark.parametrize(
    "make",
    [Decimal, lambda n: date(2020, 1, n), lambda n: UUID(int=n), lambda n: bytes([255, n])],
)
def test_any_plain_value_can_name_a_document(tmp_path, make, name):
    table = {"translation": [TEXT] * 3, name: [make(1), make(1), make(2)]}
    first, second, third = read(tmp_path, table, doc=name).segments
    assert first.doc == second.doc != third.doc


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"translation": [TEXT], "Translation": [""]}, "same name: translation"),
        ({"translation": pa.array([b"\xe9t\xe9"]).view(pa.string())}, "utf-8"),
        ({"translation": [b"\xe9t\xe9"]}, "utf-8"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, table, cause):
    with pytest.raises(InputError, match=cause):
        list(read(tmp_path, table).segments)
