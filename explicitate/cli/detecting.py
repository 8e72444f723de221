"""`detect`, from file to file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import typer
from rich.progress import track

from explicitate import formats
from explicitate.api import Explicitator
from explicitate.cli import INCOMPLETE
from explicitate.cli.bitext import Bitext, to_pair, with_languages
from explicitate.cli.consent import with_consent
from explicitate.cli.display import count, err, notice
from explicitate.core.errors import InputError
from explicitate.core.files import refuse_overwrite, replacing
from explicitate.core.pair import Detection, Pair
from explicitate.core.settings import Settings
from explicitate.formats.aligned import JSON_SUFFIXES
from explicitate.formats.base import Defaults, Layout
from explicitate.formats.petra import write_corpus

_COLUMNS = {"explicitation": bool, "spans": list, "score": float, "error": str}
_BLANK = Detection(explicitation=False, score=0)


class _Outcome(NamedTuple):
    pair: Pair | None
    detection: Detection | None
    problem: str | None
    """Why the row could not be read. It then has no verdict."""

    def fields(self) -> dict[str, Any]:
        if self.detection is None:
            return {"error": self.problem}
        return self.detection.model_dump(mode="json", exclude_none=True)


def detect_file(
    path: Path,
    layout: Layout,
    target: Path,
    settings: Settings,
    choice: Mapping[str, Any],
    as_corpus: bool,
) -> None:
    refuse_overwrite(target, [path, layout.source_file, *settings.knowledge])
    if layout.source_file:
        settings = with_languages(settings, source_locale=layout.source_file, audience=path)
    rows = formats.open_rows(path, layout, settings.encoding_hint)
    _check_suffix(path, layout, target, as_corpus)
    defaults = Defaults.of(settings)
    bitext = Bitext(rows, defaults, partial(to_pair, defaults))
    tally = Counter[str]()
    with Explicitator(with_consent(settings)) as explicitator, replacing(target) as draft:
        found = explicitator.stream_detections(filter(None, bitext), **choice)
        shown = track(
            found,
            "Detecting",
            bitext.pairs,
            console=err,
            transient=True,
            disable=not err.is_terminal,
        )
        outcomes = _outcomes(bitext, shown, tally)
        if as_corpus:
            positives = (
                (str(row.fields.get("id") or row.place.split()[-1]), pair, detection.spans)
                for row, (pair, detection, _) in zip(rows, outcomes, strict=True)
                if pair and detection and detection.spans
            )
            write_corpus(positives, path.stem, draft)
        else:
            rows.write(map(_Outcome.fields, outcomes), _COLUMNS, draft)
        withheld, _ = explicitator.knowledge.take_unfetched()
    notice(f"{target}: explicitation in {tally['found']:,} of {count(bitext.pairs, 'pair')}.")
    if withheld and explicitator.settings.online is None:
        notice(f"Used local knowledge only; --online would look up {count(len(withheld), 'name')}.")
    if tally["failed"]:
        notice(f"A look-up or the model failed on {count(tally['failed'], 'pair')}.", "yellow")
    if tally["failed"] or bitext.bad:
        raise typer.Exit(INCOMPLETE)


def _check_suffix(path: Path, layout: Layout, target: Path, as_corpus: bool) -> None:
    if as_corpus:
        if target.suffix.lower() != ".tsv":
            raise InputError(f"PETra's format is TSV, so {target} must end in .tsv")
    elif not layout.source_file:
        formats.check_output(path, target, layout)
    elif target.suffix.lower() not in JSON_SUFFIXES:
        raise InputError(f"a pair of files gives JSON Lines, so {target} must end in .jsonl")


def _outcomes(
    bitext: Bitext[Pair], detections: Iterable[Detection], tally: Counter[str]
) -> Iterator[_Outcome]:
    stream = iter(detections)
    for pair, problem in bitext.read():
        detection = next(stream) if pair else None if problem else _BLANK
        if detection:
            tally.update(found=detection.explicitation, failed=bool(detection.error))
        yield _Outcome(pair, detection, problem)
    next(stream, None)  # Ends the progress bar.
