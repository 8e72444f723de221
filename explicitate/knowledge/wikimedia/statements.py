"""Wikidata's statements: which of them hold, and when."""

import re
from datetime import date
from typing import Any, Literal

from explicitate.knowledge.entity import POSITION_HELD, Office

Json = dict[str, Any]

_START, _END, _POINT_IN_TIME = "P580", "P582", "P585"
_DIED, _POPULATION = "P570", "P1082"
# Not `datetime`: years may be negative, months 00, and February may have 30 days.
_TIME = re.compile(r"([+-]?\d+)-(\d+)-(\d+)")
_YEAR_PRECISION = 9
_LONG_AGO = float("-inf")


def statements(item: Json, property: str) -> list[Json]:
    """The statements that are not deprecated, and do not say "none"."""
    # Wikidata writes an empty map as [].
    return [
        statement
        for statement in (item.get("claims") or {}).get(property, [])
        if statement["rank"] != "deprecated" and statement["mainsnak"]["snaktype"] != "novalue"
    ]


def values(item: Json, property: str, *, prefer_current: bool = False) -> list[str]:
    """The ids or strings of best rank; with `prefer_current`, ended ones only if all have ended."""
    found = statements(item, property)
    if prefer_current:
        found = [statement for statement in found if _status(statement) != "former"] or found
    return list(dict.fromkeys(_plain(statement) for statement in _known(_best(found))))


def population(item: Json) -> int | None:
    """The latest count of best rank."""
    counts = _known(_best(statements(item, _POPULATION)))
    if not counts:
        return None
    latest = max(counts, key=lambda count: _year(count, _POINT_IN_TIME) or _LONG_AGO)
    return int(float(latest["mainsnak"]["datavalue"]["value"]["amount"]))


def offices(item: Json) -> list[Office]:
    """The positions held, most recent first: of any rank, since best rank hides past ones."""
    dead = bool(statements(item, _DIED))
    held = [
        Office(
            id=_plain(statement),
            start=_year(statement, _START),
            end=_year(statement, _END),
            status="former" if dead else _status(statement),
        )
        for statement in _known(statements(item, POSITION_HELD))
        if _tense(statement, _START) != "future"
    ]
    return sorted(dict.fromkeys(held), key=_recency, reverse=True)


def _recency(office: Office) -> tuple[bool, float, float]:
    start = office.start or _LONG_AGO
    return office.status == "current", office.end or start, start


def _best(found: list[Json]) -> list[Json]:
    return [statement for statement in found if statement["rank"] == "preferred"] or found


def _known(found: list[Json]) -> list[Json]:
    return [statement for statement in found if "datavalue" in statement["mainsnak"]]


def _plain(statement: Json) -> str:
    value = statement["mainsnak"]["datavalue"]["value"]
    # Older dumps give only the number.
    return value if isinstance(value, str) else value.get("id") or f"Q{value['numeric-id']}"


def _status(statement: Json) -> Literal["former", "current"] | None:
    """An absent end proves nothing: it is as often missing as it is still to come."""
    kind, tense = _qualifier(statement, _END).get("snaktype"), _tense(statement, _END)
    if kind == "somevalue" or tense == "past":
        return "former"
    return "current" if kind == "novalue" or tense == "future" else None


def _qualifier(statement: Json, property: str) -> Json:
    snaks: list[Json] = (statement.get("qualifiers") or {}).get(property) or [{}]
    return snaks[0]


def _time(statement: Json, property: str) -> tuple[tuple[int, ...], int] | None:
    """A qualifier's year, month and day, and its precision."""
    value = _qualifier(statement, property).get("datavalue", {}).get("value")
    if not value or not (match := _TIME.match(value["time"])):
        return None
    return tuple(map(int, match.groups())), value["precision"]


def _year(statement: Json, property: str) -> int | None:
    time = _time(statement, property)
    return time[0][0] if time and time[1] >= _YEAR_PRECISION else None


def _tense(statement: Json, property: str) -> Literal["past", "future"] | None:
    """`None` if there is no date, or if today may fall within it."""
    if not (time := _time(statement, property)):
        return None
    when, precision = time
    today = date.today().timetuple()[:3]
    if precision < _YEAR_PRECISION and abs(when[0] - today[0]) < 10 ** (
        _YEAR_PRECISION - precision
    ):
        return None
    parts = max(1, precision - _YEAR_PRECISION + 1)
    if when[:parts] == today[:parts]:
        return None
    return "past" if when[:parts] < today[:parts] else "future"
