"""Asking a person for labels in the terminal."""

from collections.abc import Iterator, Sequence

import typer

from explicitate.classifier.active import Query
from explicitate.classifier.labels import Label
from explicitate.cli.display import notice
from explicitate.core.errors import InputError

_QUESTION = "Did the translator add background? [t]rue [f]alse [d]iscard [b]ack [q]uit"


def ask(queries: Sequence[Query]) -> Iterator[tuple[Query, Label]]:
    """An oracle. The end of input and Ctrl-C are ways to quit."""
    place = 0
    while place < len(queries):
        query = queries[place]
        stage = f"Round {query.round}" if query.round else "Seed"
        notice(f"\n{stage}, pair {place + 1} of {len(queries)}")
        notice(f"Source:       {query.pair.source}", "none")
        notice(f"Translation:  {query.pair.translation}", "bold")
        try:
            reply = typer.prompt(_QUESTION, err=True).strip().casefold()
        except typer.Abort:
            notice("")
            return
        if reply in {"q", "quit"}:
            return
        if reply in {"b", "back"}:
            place = max(place - 1, 0)
            continue
        try:
            label = Label.parse(reply)
        except InputError:
            notice("Answer t, f, d, b or q.", "red")
        else:
            yield query, label
            place += 1
