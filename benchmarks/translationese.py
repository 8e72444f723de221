"""Translate-train against TEA on XQuAD: a small check, sized for a CPU.

python benchmarks/translationese.py split DATA/xquad OUT
explicitate translationese train-reader ...      # docs/translationese.md has the two commands
python benchmarks/translationese.py compare OUT
"""

import json
import re
import sys
from pathlib import Path

import numpy as np

from explicitate.classifier.translationese.squad import exact_match, f1, read_questions
from explicitate.cli.grids import show_grid
from explicitate.eval.studies.statistics import estimate, ratio, resample
from explicitate.eval.studies.study import Table
from explicitate.eval.tables import of_table

LANGUAGES = ("en", "de", "es", "ru")
WORDS = 40
"""Of a training passage, around the answer."""


def split(data: Path, folder: Path) -> None:
    """Every fourth article is for testing, and keeps its passages whole."""
    folder.mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        articles = json.loads((data / f"xquad.{language}.json").read_bytes())["data"]
        random = np.random.default_rng(0)
        training = [
            {
                "paragraphs": [
                    cut(p["context"], q, random) for p in a["paragraphs"] for q in p["qas"]
                ]
            }
            for number, a in enumerate(articles)
            if number % 4 != 3
        ]
        for name, part in ("train", training), ("test", articles[3::4]):
            (folder / f"{name}.{language}.json").write_text(json.dumps({"data": part}))


def cut(passage: str, question: dict, random: np.random.Generator) -> dict:
    """The answer falls anywhere in what is kept, so that its place teaches nothing."""
    answer = question["answers"][0]
    start, end = answer["answer_start"], answer["answer_start"] + len(answer["text"])
    words = [word.span() for word in re.finditer(r"\S+", passage)]
    inside = [n for n, (left, right) in enumerate(words) if left < end and start < right]
    size = max(WORDS, len(inside))
    first = max(min(inside[0] - random.integers(size - len(inside) + 1), len(words) - size), 0)
    left, right = words[first][0], words[first : first + size][-1][1]
    answers = [answer | {"answer_start": start - left}]
    return {"context": passage[left:right], "qas": [question | {"answers": answers}]}


def compare(folder: Path) -> None:
    """Paired differences, by resampling articles."""
    questions = [
        q for code in LANGUAGES for q in read_questions(folder / f"test.{code}.json", True)
    ]
    stt, tea = (answers(folder / name / "answers.jsonl") for name in ("stt", "tea"))
    rows = []
    for language in (*LANGUAGES, "all"):
        own = [q for q in questions if language in (q.language, "all")]
        weights = resample([q.article for q in own])
        row = {"Language": language, "Questions": len(own)}
        for name, measure in ("EM", exact_match), ("F1", f1):
            scores = (
                [measure(run[q.language, q.id], q.answers) for q in own] for run in (stt, tea)
            )
            before, after = (ratio(weights, each, np.ones(len(own))) for each in scores)
            row[f"STT {name}"], row[f"TEA {name}"] = f"{before[0]:.3f}", f"{after[0]:.3f}"
            row[f"Gain in {name}"] = estimate(after - before)
        rows.append(row)
    show_grid(of_table(Table(title="", rows=rows)))


def answers(path: Path) -> dict[tuple[str, str], str]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return {(row["language"], row["id"]): row["answer"] for row in rows}


if __name__ == "__main__":
    {"split": split, "compare": compare}[sys.argv[1]](*map(Path, sys.argv[2:]))
