"""The user's own rules, which beat every other source."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from filelock import FileLock

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import creating, replacing
from explicitate.core.locale import Locale
from explicitate.core.settings import Settings
from explicitate.core.table import FORMULA_STARTS, Table, column_key, read_table
from explicitate.knowledge.entity import name_key

_HEADER = "term,rule,gloss,audience\n"


@dataclass(frozen=True, slots=True)
class Rule:
    """Always or never explain a term; with `gloss`, in just these words."""

    term: str
    explain: bool
    gloss: str | None = None
    audience: Locale | None = None

    @property
    def key(self) -> tuple[str, Locale | None]:
        """A glossary has one rule for each."""
        return name_key(self.term), self.audience

    def applies_to(self, audience: Locale) -> bool:
        return self.audience in {None, audience, Locale(audience.language)}


class Glossary:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        """Of two rules for the same term and audience, the later holds."""
        self._rules: dict[str, dict[Locale | None, Rule]] = {}
        for rule in rules:
            self._rules.setdefault(name_key(rule.term), {})[rule.audience] = rule

    def __iter__(self) -> Iterator[Rule]:
        return (rule for rules in self._rules.values() for rule in rules.values())

    def __bool__(self) -> bool:
        return bool(self._rules)

    @classmethod
    def open(cls, settings: Settings) -> Self:
        hint = settings.encoding_hint
        return cls(rule for path in glossaries(settings) for rule in cls.read(path, hint))

    def amend(self, settings: Settings, rule: Rule, *, remove: bool = False) -> Rule | None:
        """Save a rule, or remove it. Returns the rule that the file had in its place."""
        path, hint = glossary_path(settings), settings.encoding_hint
        settings.home.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.home / "glossary.lock"):
            if not path.exists():
                with creating(path):
                    path.write_text(_HEADER, encoding="utf-8-sig")
            earlier = next((old for old in self.read(path, hint) if old.key == rule.key), None)
            table = _table(path, hint)
            with replacing(path.resolve()) as draft:
                table.file.write(_amended(table, rule, remove), draft)
        self._rules = self.open(settings)._rules
        return earlier

    @classmethod
    def read(cls, path: Path, hint: Hint | None = None) -> Self:
        """A table with the columns `term`, and any of `rule`, `gloss` and `audience`."""
        table = _table(path, hint)
        rules: dict[tuple[str, Locale | None], Rule] = {}
        for line, cells in table.rows:
            row = _record(table, cells)
            if not any(row.values()):
                continue
            try:
                rule = _rule(row)
                earlier = rules.setdefault(rule.key, rule)
                if (earlier.explain, earlier.gloss) != (rule.explain, rule.gloss):
                    raise InputError(f"{rule.term!r} already has a different rule")
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
        return cls(rules.values())

    def rule(self, term: str, audience: Locale) -> Rule | None:
        """The rule for the narrowest audience that includes this one."""
        rules = [
            rule
            for rule in self._rules.get(name_key(term), {}).values()
            # A rule for WHO is no rule for "who".
            if rule.applies_to(audience) and not (rule.term.isupper() and not term.isupper())
        ]
        return max(rules, key=lambda rule: len(str(rule.audience or "")), default=None)


def glossaries(settings: Settings) -> list[Path]:
    """The one in the home folder, if there is one, and on top of it the one that is named."""
    default = _default_path(settings)
    return list(filter(None, [default if default.exists() else None, settings.glossary]))


def glossary_path(settings: Settings) -> Path:
    """Where new rules go."""
    return settings.glossary or _default_path(settings)


def _default_path(settings: Settings) -> Path:
    return settings.home / "glossary.csv"


def check_cells(rule: Rule) -> Rule:
    if any(cell.startswith(FORMULA_STARTS) for cell in (rule.term, rule.gloss or "")):
        raise InputError("A spreadsheet would take that for a formula: begin it with a letter.")
    return rule


def _table(path: Path, hint: Hint | None) -> Table:
    """In TSV a tab is never text, so a last column without a name can only be the audience."""
    table = read_table(path, ["term"], hint)
    may_be_unnamed = table.delimiter == "\t" and "audience" not in map(column_key, table.header)
    if may_be_unnamed and any(line.problem for line in table):
        return replace(table, header=[*table.header, "audience"])
    return table


def _record(table: Table, cells: list[str]) -> dict[str, str]:
    return {name: " ".join(cell.split()) for name, cell in table.record(cells).items()}


def _amended(table: Table, rule: Rule, remove: bool) -> list[str]:
    """The file's lines. Only the rule's row changes, and the header if it lacks a column."""
    lines, top = list(table.file), len(table.title)
    ending = "\r\n" if lines[top].endswith("\r\n") else "\n"
    if not lines[-1].endswith(("\n", "\r")):
        lines[-1] += ending
    values = {
        "term": rule.term,
        "rule": "always" if rule.explain else "never",
        "gloss": rule.gloss or "",
        "audience": str(rule.audience or ""),
    }
    keys = [column_key(name) for name in table.header]
    missing = [key for key, value in values.items() if value and key not in keys and not remove]
    lines[top] = table.delimiter.join([lines[top].rstrip("\r\n"), *missing]) + ending
    rows = list(table.rows)
    kept: list[str] = []
    ends = [number for number, _ in rows[1:]] + [len(lines) + 1]
    for (number, cells), end in reversed(list(zip(rows, ends, strict=False))):
        record = _record(table, cells)
        if any(record.values()) and _rule(record).key == rule.key:
            kept = cells  # The user's own columns, such as a comment.
            del lines[number - 1 : end - 1]
    if remove:
        return lines
    own = dict(enumerate(kept))
    cells = [values.get(key, own.get(at, "")) for at, key in enumerate(keys + missing)]
    row, quote = io.StringIO(), '"' if table.quoted else None
    csv.writer(row, delimiter=table.delimiter, quotechar=quote, lineterminator=ending).writerow(
        cells
    )
    return [*lines, row.getvalue()]


def _rule(row: dict[str, str]) -> Rule:
    term, gloss, audience = row["term"], row.get("gloss"), row.get("audience")
    rule = row.get("rule", "").lower() or ("always" if gloss else "")
    if not name_key(term):
        raise InputError("the term is empty")
    if rule not in {"always", "never"}:
        raise InputError(f"{term!r} needs a gloss, or the rule always or never")
    if rule == "never" and gloss:
        raise InputError(f"{term!r} has both a gloss and the rule never")
    return Rule(term, rule == "always", gloss or None, Locale.parse(audience) if audience else None)
