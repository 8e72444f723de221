"""PETra's corpus format (Osmelak et al., arXiv 2511.02721): TSV, with the spans in brackets."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from explicitate.core.files import write_text
from explicitate.core.pair import Mark, Pair
from explicitate.core.table import FORMULA_STARTS

HEADER = ("ID", "Source", "Target", "Type", "Style", "Dataset")
_ESCAPES = str.maketrans({"&": "&amp;", '"': "&quot;", "'": "&apos;", "[": "&#91;", "]": "&#93;"})


def write_corpus(
    rows: Iterable[tuple[str, Pair, Sequence[Mark]]], dataset: str, draft: Path
) -> None:
    """Each row is an id, a pair, and its spans. The texts are escaped, but not tokenised."""
    write_text(_lines(rows, dataset), draft)


def _lines(rows: Iterable[tuple[str, Pair, Sequence[Mark]]], dataset: str) -> Iterator[str]:
    yield "\t".join(HEADER) + "\n"
    for id, pair, marks in rows:
        texts = _escaped(id), _escaped(pair.source), _bracketed(pair.translation, marks)
        types = "; ".join((mark.type or "OTHER").replace("-", "_") for mark in marks)
        styles = "; ".join(mark.style[0].upper() for mark in marks)
        yield "\t".join([*map(_cell, texts), types, styles, _cell(_escaped(dataset))]) + "\n"


def _bracketed(text: str, marks: Sequence[Mark]) -> str:
    pieces, cursor = [], 0
    for mark in marks:
        pieces += [_escaped(text[cursor : mark.start]), f"[{_escaped(mark.text)}]"]
        cursor = mark.end
    return "".join([*pieces, _escaped(text[cursor:])])


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _cell(text: str) -> str:
    """On one line, and never a formula: a leading sign is escaped like the other characters."""
    text = " ".join(text.split())
    return f"&#{ord(text[0])};{text[1:]}" if text.startswith(FORMULA_STARTS) else text
