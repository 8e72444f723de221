"""PETra (Osmelak et al., arXiv 2511.02721): English into 12 languages, bracketed and typed."""

import difflib
import hashlib
import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.pair import Mark, Pair
from explicitate.core.segment import Span
from explicitate.core.table import read_table
from explicitate.core.taxonomy import EditType, Style
from explicitate.eval.downloads import Pinned
from explicitate.eval.spacing import detokenise
from explicitate.eval.wikiexpl import FOLDS, Example

_COMMIT = "73a564a39365d420a3d54caaedd58ac45754a1bf"
_HASHES = {
    "AR": "4934fe116facd979fb8778d0a6307f27f9a7a4a171e3caac06a68f2277185172",
    "DE": "90fb3f9bf1ad1bb6446b10e6429dc5cbff3b48c6c9e81534c90bc31a2689aa9b",
    "DE_EUR": "ca13133c3154ac83c1625c5916c1adcffda23aec8d2c2c6c9825e9d17e881900",
    "EL": "2929aea741ab4a6e693b99a752d50fc7ec532de56ca842e6920e4d58353155d8",
    "ES": "29bb2e4f9533e6bf83f635b237b74f37258ab38325b521ecd76766cabb36b6e7",
    "FA": "686067239a3eb51e7c998d53331c275c855430606108684bbb52cce20fc0038f",
    "FR": "dfe837bf9cf52c8d9cd7c7a4b1b0097974cf52589ffe10f9a5b9780bd87eeb6e",
    "HE": "877d74d87f5fa9741e2d5acc4d6100082a77230426d766bf64be132a93089460",
    "IT": "40d7cf6870d52e2d26af5a1a981c5b392ed9abb4c1e403ad02657f27ada6f630",
    "NL": "ed5768acdba0e0c14e92ef74c0c5a060ec7da2654f2b3ff2a56aad38f3dd6e61",
    "PT": "1e7047ded554d3c3a0a3fa95b5e1ff8edc3ca225441dc22c6912adc788999ca0",
    "SV": "4e241b5dabf9f088f4ee248b3225a704ed02ee92c23de9cb48e5de4c0abf365d",
    "TH": "e88e6ae15bac675fd15c50b009a11dfcea783703572607093742797c7b313047",
}
_COLUMNS = ("id", "source", "target", "type", "style")
_STYLES = {"A": Style.ADD, "R": Style.REPLACE}


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    pair: Pair
    marks: tuple[Mark, ...]
    """In the translation; none if its brackets, types and styles do not pair up. A mark with
    several types has the first, and one of type OTHER has none."""
    source_spans: tuple[Span, ...]
    """The words that were replaced."""

    @property
    def language(self) -> str:
        return self.pair.audience.language

    @property
    def only_adds(self) -> bool:
        return bool(self.marks) and all(mark.style is Style.ADD for mark in self.marks)

    def without_additions(self) -> Pair:
        """The pair with its `add` spans cut out: a negative, if the row `only_adds`."""
        text = self.pair.translation
        for mark in reversed(self.marks):
            if mark.style is Style.ADD:
                text = text[: mark.start] + text[mark.end :]
        # Annotators often left the punctuation around a span outside it.
        text = re.sub(r"\(\W*\)|\[\W*\]|,(?=\s*[,.])", "", text)
        return replace(self.pair, translation=detokenise(text)[0])


def locate(data: Path | None, home: Path) -> dict[str, Path]:
    files = {}
    for name, sha256 in _HASHES.items():
        file = f"PETra_corpus_{name}.tsv"
        pinned = Pinned("Doosme/PETra", _COMMIT, f"corpus/{file}", sha256)
        files[name] = data / "petra" / file if data else pinned.fetch(home)
    return files


def read(data: Path | None, home: Path) -> list[Row]:
    """Every row, from the user's folder if there is one, or else from upstream."""
    files = locate(data, home).items()
    rows = (row for name, path in files for row in read_file(path, Locale(name[:2].lower())))
    # A few ids come twice.
    return list({row.id: row for row in rows}.values())


def examples(rows: Iterable[Row]) -> list[Example]:
    """Each row, and a negative for one that only adds. Rows with one source share a fold."""
    found = []
    for row in rows:
        fold = hashlib.sha256(row.pair.source.encode()).digest()[0] % FOLDS
        spans = tuple(Span(mark.start, mark.end) for mark in row.marks)
        found.append(Example(row.id, row.pair, True, spans, row.source_spans, fold))
        if row.only_adds:
            found.append(Example(f"{row.id}-cut", row.without_additions(), False, fold=fold))
    return found


def read_file(path: Path, audience: Locale) -> Iterator[Row]:
    table = read_table(path, _COLUMNS)
    for _, cells in table.rows:
        record = table.record(cells)
        if missing := [column for column in _COLUMNS if column not in record]:
            raise InputError(f"{path} is not a PETra file: it has no column named {missing[0]}")
        source, source_spans = _unbracket(record["source"])
        target, spans = _unbracket(record["target"])
        if source and target:
            pair = Pair(source, target, Locale("en"), audience)
            marks = _marks(target, spans, record["type"], record["style"])
            yield Row(record["id"], pair, marks, tuple(source_spans))


def _unbracket(cell: str) -> tuple[str, list[Span]]:
    """Right-to-left rows have their brackets mirrored, so only a bracket's place counts."""
    undoubled = cell.replace("&quot; &quot;", "&quot;")
    pieces = [html.unescape(piece) for piece in re.split(r"[\[\]]", undoubled)]
    bounds = list(pairwise(accumulate(map(len, pieces), initial=0)))
    text = "".join(pieces)
    spans = bounds[1::2] if len(pieces) % 2 else []
    return detokenise(text, [Span(start, end) for start, end in spans if text[start:end].strip()])


def _marks(text: str, spans: list[Span], type_cell: str, style_cell: str) -> tuple[Mark, ...]:
    types = [_type(name) for name in type_cell.split(";") if name.strip()]
    styles = [_STYLES[letter] for letter in re.findall("[AR]", style_cell.upper())]
    if len(styles) == 1:
        styles *= len(types)
    if not len(spans) == len(types) == len(styles):
        return ()
    return tuple(
        Mark(start=start, end=end, text=text[start:end], type=kind, style=style)
        for (start, end), kind, style in zip(spans, types, styles, strict=True)
    )


def _type(names: str) -> EditType | None:
    name = names.partition(",")[0].strip().upper().replace("_", "-")
    nearest = difflib.get_close_matches(name, list(EditType), n=1, cutoff=0.85)
    return EditType(nearest[0]) if nearest else None
