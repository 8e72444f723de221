"""`mine`, from file to file."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import typer
from rich.progress import track

from explicitate import formats
from explicitate.classifier.choices import STEP_LABELS, Filter, Step
from explicitate.classifier.mining import Candidate, Miner
from explicitate.classifier.pragextra import Tagger
from explicitate.cli import INCOMPLETE
from explicitate.cli.bitext import Bitext, to_pair, with_languages
from explicitate.cli.display import count, err, notice
from explicitate.core.errors import InputError
from explicitate.core.files import refuse_overwrite, replacing, write_text
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.formats.aligned import JSON_SUFFIXES
from explicitate.formats.base import Defaults, Layout
from explicitate.formats.jsonl import JsonLines
from explicitate.formats.rows import Addition, Rows
from explicitate.knowledge.base import KnowledgeBase
from explicitate.tools.align import EmbeddingAligner

_TEXTS = ("source", "translation", "from", "audience")
_COLUMNS = {"candidates": list, "filters": list, **dict.fromkeys(_TEXTS, str)}


def mine_file(
    path: Path,
    layout: Layout,
    target: Path,
    filters: Collection[Filter],
    settings: Settings,
    *,
    eflomal: bool = False,
    keep_all: bool = False,
) -> None:
    if target.suffix.lower() not in JSON_SUFFIXES:
        raise InputError(f"mine writes JSON Lines, so {target} must end in .jsonl")
    refuse_overwrite(target, [path, layout.source_file, *settings.knowledge])
    if layout.source_file:
        settings = with_languages(settings, source_locale=layout.source_file, audience=path)
    rows = formats.open_rows(path, layout, settings.encoding_hint)
    defaults = Defaults.of(settings)
    bitext = Bitext(rows, defaults, partial(to_pair, defaults))
    tagger = Tagger(settings.spacy_pipeline)
    if Filter.PRAGEXTRA in filters:  # A missing pipeline must not stop the run an hour from now.
        for code in sorted({pair.audience.language for pair in bitext if pair}):
            tagger.pipeline(code)

    steps, written = Counter[Step](), 0

    def additions(miner: Miner) -> Iterator[Addition]:
        nonlocal written
        mined = miner.mine(filter(None, bitext))
        progress = track(
            mined, "Mining", bitext.pairs, console=err, transient=True, disable=not err.is_terminal
        )
        stream = iter(progress)
        for pair in bitext:
            findings = next(stream) if pair else {}
            steps.update({step: int(bool(hits)) for step, hits in findings.items()})
            candidates = miner.candidates(pair, findings) if pair else []
            written += bool(candidates)
            yield _addition(pair, candidates) if pair and (candidates or keep_all) else None
        next(stream, None)  # Ends the progress bar.

    with closing(KnowledgeBase(settings)) as knowledge, replacing(target) as draft:
        aligner = EmbeddingAligner(settings.aligner, settings.device)
        miner = Miner(filters, aligner, knowledge, tagger, eflomal=eflomal, device=settings.device)
        _write(rows, additions(miner), draft)
    for step, number in steps.items():
        notice(f"{number:>11,} {number / bitext.pairs:>7.1%}  {STEP_LABELS[step]}")
    notice(f"{target}: candidates in {written:,} of {count(bitext.pairs, 'pair')}.")
    if knowledge.failed:
        notice(f"{count(len(knowledge.failed), 'name')} could not be looked up.", "yellow")
    if knowledge.failed or bitext.bad:
        raise typer.Exit(INCOMPLETE)


def _addition(pair: Pair, candidates: list[Candidate]) -> Addition:
    return {
        "source": pair.source,
        "translation": pair.translation,
        "from": str(pair.source_locale),
        "audience": str(pair.audience),
        "filters": sorted({candidate.filter for candidate in candidates}),
        "candidates": [candidate.model_dump(exclude_none=True) for candidate in candidates],
    }


def _write(rows: Rows, additions: Iterable[Addition], draft: Path) -> None:
    if isinstance(rows, JsonLines):
        rows.write(additions, _COLUMNS, draft)
        return
    records = (row.fields | dict(new) for row, new in zip(rows, additions, strict=True) if new)
    write_text((json.dumps(r, ensure_ascii=False, default=str) + "\n" for r in records), draft)
