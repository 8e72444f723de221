"""The rows as Markdown, each printed as soon as it is measured."""

from importlib import import_module

from benchmarks.suite.bench import Bench, Row

HEADER = "| Work | explicitate | Against | Result | Target |\n|---|---|---|---|---|"


def print_rows(name: str, bench: Bench) -> None:
    for row in import_module(f"benchmarks.suite.{name}").measure(bench):
        print(_line(row), flush=True)


def _line(row: Row) -> str:
    target = row.target
    figure = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
    unit = target.unit if target.unit == "×" else f" {target.unit}"
    result = f"**{figure}{unit}**" + ("" if target.is_met(row.value) else ", missed")
    aim = f"{'≤' if target.is_ceiling else '≥'} {target.value:,g}"
    return f"| {row.work} | {row.ours} | {row.against} | {result} | {aim} |"
