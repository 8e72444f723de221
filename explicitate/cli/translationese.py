"""`translationese train`, `score`, `train-reader` and `test-reader`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from explicitate.classifier.choices import (
    DETECTOR_FILE,
    DETECTOR_REGIMEN,
    READER_REGIMEN,
    XLM_R,
    Regimen,
)
from explicitate.cli import options
from explicitate.core.errors import InputError

app = typer.Typer(
    help="Tell originals from translations, and train a reader across the two.",
    no_args_is_help=True,
)


def _squad(flag: str, help: str) -> Any:
    return Option(flag, help=f"{help}, in SQuAD's format; may be repeated.", metavar="FILE")


_IN_HOME = f"{DETECTOR_FILE} in EXPLICITATE_HOME"
DetectorFile = Annotated[
    Path | None, Option(help="A translationese detector.", show_default=_IN_HOME, metavar="FILE")
]
Encoder = Annotated[str, Option(help="The XLM-R to start from.", metavar="NAME")]
Epochs = Annotated[int, Option(min=1, help="Passes over the data.", metavar="N")]
Batch = Annotated[int, Option(min=1, help="Examples a step.", metavar="N")]
LearningRate = Annotated[float, Option(min=0, max=1, help="At its peak.", metavar="RATE")]
Seed = Annotated[int, Option(min=0, max=2**32, help="For the training run.", metavar="N")]
Tests = Annotated[list[Path] | None, _squad("--test", "Original text to test on")]
TranslatedTests = Annotated[
    list[Path] | None, _squad("--test-translated", "Translated text to test on")
]


@app.command()
def train(
    context: typer.Context,
    data: Annotated[
        Path,
        Option(help="Holds originals in SET.src.en and translations in SET.ref.en.", metavar="DIR"),
    ],
    target: Annotated[
        Path | None,
        Option("--output", "-o", help="The file to write.", show_default=_IN_HOME, metavar="FILE"),
    ] = None,
    mask: Annotated[bool, Option(help="Hide names, which give the topic away.")] = True,
    encoder: Encoder = XLM_R,
    epochs: Epochs = DETECTOR_REGIMEN.epochs,
    batch: Batch = DETECTOR_REGIMEN.batch_size,
    learning_rate: LearningRate = DETECTOR_REGIMEN.learning_rate,
    seed: Seed = 0,
) -> None:
    """Train a detector on the English files, and test it in every language."""
    from explicitate.classifier.translationese.detector import Design
    from explicitate.cli.detector import train_detector

    regimen = Regimen(epochs, batch, learning_rate)
    train_detector(data, target, Design(encoder, mask), regimen, seed, options.settings(context))


@app.command()
def score(
    context: typer.Context,
    path: Annotated[Path, Argument(metavar="IN", help="Rows with a translation.")],
    target: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="The file to write, in IN's format.")
    ],
    detector: DetectorFile = None,
    audience: options.Audience = None,
    translation_column: Annotated[
        str | None,
        Option(
            help="The column to score, such as text.", show_default="translation", metavar="NAME"
        ),
    ] = None,
) -> None:
    """Add `translationese` to each row: the probability that its translation reads as one."""
    from explicitate.cli.detector import score_file

    score_file(path, translation_column, target, detector, options.settings(context))


@app.command()
def train_reader(
    context: typer.Context,
    originals: Annotated[list[Path], _squad("--original", "Original text to train on")],
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where the reader and its answers go.")
    ],
    translations: Annotated[
        list[Path] | None, _squad("--translated", "Translations to train on")
    ] = None,
    tests: Tests = None,
    translated_tests: TranslatedTests = None,
    tea: Annotated[bool, Option("--tea", help="Project originals onto translationese.")] = False,
    round_trips: Annotated[
        Path | None,
        Option(
            help="For --tea: rows with question and round_trip.",
            show_default="the model translates",
            metavar="FILE",
        ),
    ] = None,
    encoder: Encoder = XLM_R,
    window: Annotated[int, Option(min=32, help="Tokens read at once.", metavar="N")] = 384,
    epochs: Epochs = READER_REGIMEN.epochs,
    batch: Batch = READER_REGIMEN.batch_size,
    learning_rate: LearningRate = READER_REGIMEN.learning_rate,
    seed: Seed = 0,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    cache: options.Cache = None,
) -> None:
    """Train an extractive reader by translate-train or TEA, and give EM and F1 by language."""
    if round_trips and not tea:
        raise InputError("--round-trips are for --tea")
    from explicitate.classifier.translationese.reader import Design, Reader
    from explicitate.cli import reader

    settings = options.settings(context)
    training, test = reader.read(originals, translations), reader.read(tests, translated_tests)
    with reader.model_file(folder) as draft:
        network = Reader(Design(encoder, tea, window), settings.device, seed)
        trips = reader.find_round_trips(training, round_trips, folder, settings) if tea else {}
        network.fit(training, trips, Regimen(epochs, batch, learning_rate))
        network.save(draft)
    if test:
        reader.report(network, test, folder / reader.ANSWERS_FILE)


@app.command("test-reader")
def evaluate_reader(
    context: typer.Context,
    folder: Annotated[Path, Argument(metavar="DIR", help="What train-reader wrote.")],
    tests: Tests = None,
    translated_tests: TranslatedTests = None,
    target: Annotated[
        Path | None, Option("--output", "-o", metavar="JSONL", help="Write the answers here.")
    ] = None,
) -> None:
    """Give a trained reader's EM and F1 by language."""
    if not (tests or translated_tests):
        raise InputError("give --test or --test-translated")
    from explicitate.classifier.translationese.reader import Reader
    from explicitate.cli import reader
    from explicitate.core.files import refuse_overwrite

    stored = folder / reader.MODEL_FILE
    if target:
        refuse_overwrite(target, [stored, *(tests or []), *(translated_tests or [])])
    test = reader.read(tests, translated_tests)
    reader.report(Reader.load(stored, options.settings(context).device), test, target)
