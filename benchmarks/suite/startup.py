"""How long the command takes, from a new process, when it has no use for a language model."""

import os
import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from typer.main import get_command

from benchmarks.suite.bench import Bench, Row, Target, timed
from explicitate.cli.main import app

_HELP, _TEXT = Target(0.3, "s", is_ceiling=True), Target(3, "s", is_ceiling=True)
# With no names, with household names, and with a measurement.
_PASSAGES = {
    "en": ("The meeting was put off.", "Paris and London are large.", "He ran 10 kilometres."),
    "fr": ("La réunion a été reportée.", "Paris et Londres sont grands.", "Il a couru 10 miles."),
    "pl": ("Spotkanie przełożono.", "Paryż i Londyn są duże.", "Przebiegł 10 mil."),
}
# A model that cannot be loaded makes the run fail, should it ask for one.
_NO_MODEL = {"EXPLICITATE_MODEL": os.devnull}


def measure(bench: Bench) -> Iterator[Row]:
    def seconds(*arguments: str) -> float:
        command = [sys.executable, "-m", "explicitate", *arguments]
        env = os.environ | _NO_MODEL | {"EXPLICITATE_HOME": str(bench.home)}
        return timed(lambda: subprocess.run(command, env=env, capture_output=True, check=True))[0]

    def row(work: str, times: list[float], target: Target) -> Row:
        ours = f"median {median(times):.2f} s"
        return Row(f"{work}: the slowest of {len(times)}", ours, "", max(times), target)

    commands = list(_commands(get_command(app)))[: bench.size(100, 4)]
    yield row("`--help` of each command", [seconds(*c, "--help") for c in commands], _HELP)

    def texts(origin: str, audience: str, *, bare: bool = False) -> list[float]:
        text = ["text", "--offline", "--from", origin, "--audience", audience]
        pairs = list(zip(_PASSAGES[origin], _PASSAGES[audience], strict=True))
        return [
            seconds(*text, translation, *([] if bare else ["--source", source, *pack]))
            for source, translation in pairs[-bench.size(3, 1) :]
        ]

    pack = ["--knowledge", str(bench.pack)]
    english = texts("fr", "en") + texts("fr", "en", bare=True)
    yield row("Text that needs only the encoder", english, _TEXT)
    # French has the slowest tokenizer to load, and Polish the largest dictionary.
    others = texts("en", "fr") + texts("en", "pl") + texts("pl", "en", bare=True)
    yield row("The same into French, and into and from Polish", others, _TEXT)


def _commands(command: object, *path: str) -> Iterator[tuple[str, ...]]:
    yield path
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, *path, name)
