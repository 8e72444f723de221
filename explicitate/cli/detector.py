"""`translationese train` and `score`, from file to file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from explicitate import formats
from explicitate.classifier.choices import DETECTOR_FILE, Regimen
from explicitate.classifier.translationese.corpus import read_corpus, training_set
from explicitate.classifier.translationese.detector import Design, Detector
from explicitate.classifier.translationese.masking import Text
from explicitate.cli import INCOMPLETE
from explicitate.cli.bitext import Bitext
from explicitate.cli.display import count, notice
from explicitate.cli.grids import show_grid
from explicitate.cli.writing import writing
from explicitate.core.segment import batches
from explicitate.core.settings import Settings
from explicitate.eval.tables import of_table
from explicitate.eval.translationese import accuracy
from explicitate.formats.base import Defaults, Layout

_COLUMNS = {"translationese": float}
_ROWS_AT_ONCE = 64


def train_detector(
    data: Path, target: Path | None, design: Design, regimen: Regimen, seed: int, settings: Settings
) -> None:
    corpus = read_corpus(data)
    training = training_set(corpus)
    if target is None:
        settings.home.mkdir(parents=True, exist_ok=True)
    with writing(target or settings.home / DETECTOR_FILE, list(data.iterdir())) as draft:
        notice(f"Training on {count(len(training), 'English line')}.")
        detector = Detector(design, settings.device)
        detector.fit(training, regimen, seed)
        detector.save(draft)
    held_out = [sentence for sentence in corpus if sentence.is_held_out]
    if table := accuracy(held_out, detector.predict([(s.text, s.language) for s in held_out])):
        show_grid(of_table(table), f"{table.title} [95% interval]")
    else:
        notice("The files are too short to hold lines out, so the detector is untested.", "yellow")


def score_file(
    path: Path, column: str | None, target: Path, stored: Path | None, settings: Settings
) -> None:
    stored = stored or settings.home / DETECTOR_FILE
    layout = Layout({"translation": column} if column else {})
    rows = formats.open_rows(path, layout, settings.encoding_hint)
    formats.check_output(path, target, layout)
    texts = Bitext(
        rows,
        Defaults.of(settings),
        lambda row, _: (row.translation, row.audience.locale.language),
        sides=["translation"],
    )
    with writing(target, [stored]) as draft:
        rows.write(_scores(texts, Detector.load(stored, settings.device)), _COLUMNS, draft)
    if texts.bad:
        raise typer.Exit(INCOMPLETE)


def _scores(texts: Iterable[Text | None], detector: Detector) -> Iterator[dict[str, Any]]:
    for batch in batches(texts, _ROWS_AT_ONCE):
        scores = iter(detector.predict([text for text in batch if text]))
        yield from ({"translationese": text and round(next(scores), 4)} for text in batch)
