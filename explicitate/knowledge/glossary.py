"""The user's own rules, which beat every other source."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.table import read_table
from explicitate.knowledge.entity import name_key


@dataclass(frozen=True, slots=True)
class Rule:
    """Always or never explain a term; with `gloss`, in just these words."""

    term: str
    explain: bool
    gloss: str | None = None
    audience: Locale | None = None

    def applies_to(self, audience: Locale) -> bool:
        return self.audience in {None, audience, Locale(audience.language)}


class Glossary:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules: dict[str, list[Rule]] = {}
        for rule in rules:
            self._rules.setdefault(name_key(rule.term), []).append(rule)

    def __bool__(self) -> bool:
        return bool(self._rules)

    @classmethod
    def read(cls, path: Path) -> Self:
        """A table with the columns `term`, and any of `rule`, `gloss` and `audience`."""
        table = read_table(path, ["term"])
        rules: dict[tuple[str, Locale | None], Rule] = {}
        for line, cells in table.rows:
            row = {name: " ".join(cell.split()) for name, cell in table.record(cells).items()}
            if not any(row.values()):
                continue
            try:
                rule = _rule(row)
                earlier = rules.setdefault((name_key(rule.term), rule.audience), rule)
                if (earlier.explain, earlier.gloss) != (rule.explain, rule.gloss):
                    raise InputError(f"{rule.term!r} already has a different rule")
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
        return cls(rules.values())

    def rule(self, term: str, audience: Locale) -> Rule | None:
        """The rule for the narrowest audience that includes this one."""
        rules = [
            rule
            for rule in self._rules.get(name_key(term), [])
            # A rule for WHO is no rule for "who".
            if rule.applies_to(audience) and not (rule.term.isupper() and not term.isupper())
        ]
        return max(rules, key=lambda rule: len(str(rule.audience or "")), default=None)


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
