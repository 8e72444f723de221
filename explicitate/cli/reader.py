"""The files that `translationese train-reader` and `test-reader` read and write."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from explicitate import formats
from explicitate.classifier.translationese.reader import Reader
from explicitate.classifier.translationese.round_trips import originals, round_trips
from explicitate.classifier.translationese.squad import Question, read_questions
from explicitate.cli.display import count, notice
from explicitate.cli.grids import show_grid
from explicitate.cli.writing import writing
from explicitate.core.errors import InputError, ModelError
from explicitate.core.files import make_folder, write_text
from explicitate.core.settings import Settings
from explicitate.eval.tables import of_table
from explicitate.eval.translationese import reading
from explicitate.formats.base import Layout
from explicitate.llm.lazy import LazyModel

MODEL_FILE = "reader.safetensors"
ANSWERS_FILE = "answers.jsonl"
ROUND_TRIPS_FILE = "round-trips.jsonl"


def read(original: Sequence[Path] | None, translated: Sequence[Path] | None) -> list[Question]:
    return [
        question
        for paths, is_translated in ((original, False), (translated, True))
        for path in paths or []
        for question in read_questions(path, is_translated)
    ]


def model_file(folder: Path) -> AbstractContextManager[Path]:
    if (folder / MODEL_FILE).exists():
        raise InputError(f"{folder} already holds a trained reader: choose another folder")
    make_folder(folder)
    return writing(folder / MODEL_FILE, [])


def find_round_trips(
    questions: Sequence[Question], path: Path | None, folder: Path, settings: Settings
) -> dict[str, str]:
    """From a file, or else from the model, and then kept in `folder`."""
    if not (texts := originals(questions)):
        codes = ", ".join(sorted({q.language for q in questions if not q.is_translated}))
        raise InputError(
            f"TEA needs English questions in an --original file, but their ids or the files' names "
            f"say {codes}: if they are English, name the file like train.en.json"
        )
    if path:
        found = read_round_trips(path)
        if found.keys().isdisjoint(texts):
            raise InputError(f"{path} has none of the English training questions")
    else:
        with closing(LazyModel(settings)) as model:
            if not (found := round_trips(texts, model)):
                raise ModelError("the model translated none of the questions")
        rows = ({"question": text, "round_trip": back} for text, back in found.items())
        _write(rows, folder / ROUND_TRIPS_FILE)
    if missing := sum(text not in found for text in texts):
        notice(
            f"No round trip, and so no mapping loss, for {count(missing, 'question')}.", "yellow"
        )
    return found


def read_round_trips(path: Path) -> dict[str, str]:
    found = {}
    for place, fields, problem in formats.open_rows(path, Layout()):
        match fields:
            case {"question": str(question), "round_trip": str(back)} if not problem:
                if back.strip():
                    found[question.strip()] = back.strip()
            case _:
                problem = problem or 'a row needs the strings "question" and "round_trip"'
                raise InputError(f"{path}, {place}: {problem}")
    return found


def report(reader: Reader, questions: Sequence[Question], target: Path | None) -> None:
    guesses = reader.answer(questions)
    table = reading(questions, guesses)
    show_grid(of_table(table), f"{table.title} [95% interval]")
    if target:
        pairs = zip(questions, guesses, strict=True)
        _write(({"id": q.id, "language": q.language, "answer": a} for q, a in pairs), target)


def _write(rows: Iterable[Mapping[str, str]], path: Path) -> None:
    with writing(path, []) as draft:
        write_text((json.dumps(row, ensure_ascii=False) + "\n" for row in rows), draft)
