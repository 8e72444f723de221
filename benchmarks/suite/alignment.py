"""The aligner against SimAlign, with the same model and method, on gold word alignments."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence

from simalign import SentenceAligner
from transformers.utils.logging import disable_progress_bar

from benchmarks.suite.bench import Bench, Row, Target, timed
from explicitate.core.settings import DEFAULT_ALIGNER
from explicitate.tools.align import EmbeddingAligner, Links, WordPair


def measure(bench: Bench) -> Iterator[Row]:
    lines, gold = (
        (bench.data / "alignment" / f"enfr.{kind}").read_text("utf-8").splitlines()
        for kind in ("src-tgt", "gold")
    )
    size = bench.size(len(lines), 100)
    pairs = [tuple(side.split() for side in line.split(" ||| ")) for line in lines[:size]]

    def run(align: Callable[[Sequence[WordPair]], list[Links]]) -> tuple[float, str]:
        align(pairs[:4])  # Loading is not timed.
        seconds, links = timed(lambda: align(pairs))
        return seconds, f"{size / seconds:.0f} pairs/s, AER {error_rate(links, gold[:size]):.2%}"

    logging.disable(logging.WARNING)  # SimAlign would print into the table.
    disable_progress_bar()
    simalign = SentenceAligner(DEFAULT_ALIGNER, token_type="bpe", matching_methods="a")
    slow, theirs = run(lambda some: [set(simalign.get_word_aligns(*p)["inter"]) for p in some])
    fast, ours = run(EmbeddingAligner(device="cpu").align)
    work = f"Word alignment, {size} pairs"
    yield Row(work, ours, f"SimAlign: {theirs}", slow / fast, Target(12, "×"))


def error_rate(alignments: Sequence[Links], gold: Sequence[str]) -> float:
    """Och and Ney's AER. Gold links count from 1; `-` is sure and `p` possible."""
    hits = size = 0
    for links, line in zip(alignments, gold, strict=True):
        kinds = {(int(i) - 1, int(j) - 1): k for i, k, j in re.findall(r"(\d+)([-p])(\d+)", line)}
        sure = {link for link, kind in kinds.items() if kind == "-"}
        hits += len(links & sure) + len(links & kinds.keys())
        size += len(links) + len(sure)
    return 1 - hits / size
