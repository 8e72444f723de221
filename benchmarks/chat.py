"""Scripted conversations with the assistant, each turn checked by machine.

    python benchmarks/chat.py benchmarks/conversations/*.toml --knowledge PACK [--verbose]

A turn passes if all that it expects holds, and no other gloss or rule has changed. It may expect:

    passage   the translation on the table is exactly this; true for the whole message
    source    likewise, for the source
    edits     by name: any, none, shorter, longer, inline or a placement
    text      a pattern for the text with its footnotes
    reply     a pattern for the reply
    audience  a locale;  profile: a pattern for the readers in the reply
    glossary  by term: always, never or none, as a new run reads it
    as_after  the number of the turn whose text is back
"""

import argparse
import re
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explicitate import Explicitator, Result
from explicitate.agents.assistant.conversation import Conversation
from explicitate.agents.assistant.events import Revised, Text
from explicitate.core.errors import ModelError
from explicitate.core.locale import Locale
from explicitate.core.result import Edit
from explicitate.core.settings import Settings
from explicitate.knowledge.glossary import Glossary, Rule
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request
from explicitate.tools.align import EmbeddingAligner

Table = dict[str, Any]


class UnansweredError(Exception):
    pass


class Collector:
    """Breaks a turn off at each new request, so that all conversations share model batches.

    A turn that is broken off leaves no trace, and is sent again once its request is answered.
    """

    def __init__(self, model: LanguageModel) -> None:
        self._model, self.usage, self.name = model, model.usage, "collector"
        self._wanted: dict[str, Request] = {}
        self._replies: dict[str, Reply] = {}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if missing := {repr(r): r for r in requests if repr(r) not in self._replies}:
            self._wanted |= missing
            raise UnansweredError
        return [self._replies[repr(request)] for request in requests]

    def answer(self) -> bool:
        wanted, self._wanted = self._wanted, {}
        self._replies |= zip(wanted, self._model.generate(list(wanted.values())), strict=True)
        return bool(wanted)

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._model.score(continuations)

    def close(self) -> None:
        self._model.close()


@dataclass
class Play:
    turns: list[Table]
    explicitator: Explicitator
    conversation: Conversation
    shown: list[Revised]
    log: list[tuple[str, str, list[str]]] = field(default_factory=list)
    """Each message, with its reply and its faults."""
    rules: list[Rule] = field(default_factory=list)

    def advance(self) -> None:
        for turn in self.turns[len(self.log) :]:
            try:
                events = list(self.conversation.send(turn["say"]))
            except ModelError as error:
                events = [Text(text=f"error: {error}")]
            reply = "".join(event.text for event in events if isinstance(event, Text))
            self.shown.append(self.conversation.current)
            said = f"{whole_text(self.shown[-1].result)}\n{reply}"
            self.log.append((turn["say"], said, list(self._faults(turn, reply))))

    def _faults(self, turn: Table, reply: str) -> Iterator[str]:
        before, now = self.shown[-2:]
        sides = {"passage": now.result and now.result.translation, "source": now.source}
        for key, found in sides.items():
            if key in turn and found != (turn["say"] if turn[key] is True else turn[key]):
                yield key
        for key, text in {"text": whole_text(now.result), "reply": reply, "profile": reply}.items():
            if not re.search(turn.get(key, ""), text):
                yield key
        if now.audience != turn.get("audience", before.audience):
            yield "audience"
        if "as_after" in turn and now.result != self.shown[turn["as_after"]].result:
            yield "as_after"
        glossary = Glossary.open(self.explicitator.settings)
        for term, wanted in turn.get("glossary", {}).items():
            rule = glossary.rule(term, Locale.parse(now.audience))
            if wanted != ("none" if rule is None else "always" if rule.explain else "never"):
                yield f"glossary: {term}"
        rules, self.rules = self.rules, list(glossary)
        if rules != self.rules and "glossary" not in turn:
            yield "the glossary changed"
        if own_words(now.result) - own_words(before.result) and not turn.keys() & {
            "text",
            "as_after",
        }:
            yield "a wording was taken from the message"
        expected = turn.get("edits", {})
        for name, wanted in expected.items():
            if not holds(wanted, edit_on(name, before.result), edit_on(name, now.result)):
                yield f"{name}: not {wanted}"
        is_redone = turn.keys() & {"passage", "source", "audience", "profile", "as_after"}
        if not is_redone and others(before.result, expected) != others(now.result, expected):
            yield "something else changed"


def whole_text(result: Result | None) -> str:
    return " ".join([result.text, *result.notes]) if result else ""


def own_words(result: Result | None) -> set[str]:
    return {edit.gloss or "" for edit in result.edits if edit.is_given} if result else set()


def edit_on(name: str, result: Result | None) -> Edit | None:
    edits = (
        [e for e in result.edits if name in result.translation[e.start : e.end]] if result else []
    )
    return next(iter(edits), None)


def others(result: Result | None, names: Table) -> object:
    """The translation, and the glosses on all but these names."""
    named = [edit_on(name, result) for name in names]
    edits = [edit for edit in result.edits if edit not in named] if result else []
    return result and result.translation, [(e.start, e.placement, e.gloss) for e in edits]


def holds(wanted: str, old: Edit | None, new: Edit | None) -> bool:
    if wanted == "none" or new is None:
        return wanted == "none" and new is None
    growth = len((new.gloss or "").split()) - len((old.gloss or "").split()) if old else 0
    tests = {"any": True, "shorter": growth < 0, "longer": growth > 0, "inline": not new.note}
    return tests.get(wanted, new.placement == wanted)


def play_all(scripts: list[Table], settings: Settings, folder: Path) -> list[Play]:
    model = Collector(LazyModel(settings))
    aligner = EmbeddingAligner(settings.aligner, settings.device)

    def fresh(name: object) -> Explicitator:
        glossary = folder / f"{name}.csv"
        glossary.write_text("term,rule\n", encoding="utf-8")
        return Explicitator(settings, language_model=model, word_aligner=aligner, glossary=glossary)

    plays = []
    for number, script in enumerate(scripts):
        explicitator = fresh(number)
        talk = explicitator.assistant.start(script.get("audience"), script.get("from"), saved=False)
        plays.append(Play(script["turn"], explicitator, talk, [talk.current]))
    # A message is split and routed whatever came before it, so all can be read ahead at once.
    spare = fresh("spare")
    for _ in range(2):
        for turn in (turn for script in scripts for turn in script["turn"]):
            with suppress(UnansweredError, ModelError):
                list(spare.assistant.start(saved=False).send(turn["say"]))
        model.answer()
    while True:
        for play in plays:
            with suppress(UnansweredError):
                play.advance()
        if not model.answer():
            return plays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--knowledge", type=Path, required=True)
    parser.add_argument("--verbose", action="store_true", help="show the turns that pass, too")
    arguments = parser.parse_args()
    settings = Settings.load(knowledge=arguments.knowledge, online=False)
    for path in arguments.files:
        scripts = tomllib.loads(path.read_text(encoding="utf-8"))["conversation"]
        with tempfile.TemporaryDirectory() as folder:
            plays = play_all(scripts, settings, Path(folder))
        log = [entry for play in plays for entry in play.log]
        for message, said, faults in log:
            if faults or arguments.verbose:
                print(f"> {message}\n{said}\n{f'FAILED: {faults}' if faults else 'passed'}\n")
        passed = sum(not faults for _, _, faults in log)
        whole = sum(not any(faults for _, _, faults in play.log) for play in plays)
        print(
            f"{path.name}: {passed} of {len(log)} turns ({passed / len(log):.1%}), "
            f"{whole} of {len(plays)} conversations"
        )


if __name__ == "__main__":
    main()
