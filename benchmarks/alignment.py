"""The aligner against SimAlign, with the same model and method, on gold word alignments.

pip install simalign
python benchmarks/alignment.py DIR [--set enfr] [--pairs 447]

DIR holds enfr.src-tgt and enfr.gold, from the examples of github.com/neulab/awesome-align.
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from simalign import SentenceAligner

from explicitate.core.settings import DEFAULT_ALIGNER
from explicitate.tools.alignment import EmbeddingAligner, Links, WordPair

Align = Callable[[Sequence[WordPair]], list[Links]]


def simalign() -> Align:
    aligner = SentenceAligner(DEFAULT_ALIGNER, token_type="bpe", matching_methods="a")
    return lambda pairs: [set(aligner.get_word_aligns(*pair)["inter"]) for pair in pairs]


def ours() -> Align:
    return EmbeddingAligner(device="cpu").align


def error_rate(alignments: Sequence[Links], gold: Sequence[str]) -> float:
    """Och and Ney's AER. Gold links count from 1; `-` is sure and `p` possible."""
    hits = size = 0
    for links, line in zip(alignments, gold, strict=True):
        kinds = {(int(i) - 1, int(j) - 1): k for i, k, j in re.findall(r"(\d+)([-p])(\d+)", line)}
        sure = {link for link, kind in kinds.items() if kind == "-"}
        hits += len(links & sure) + len(links & kinds.keys())
        size += len(links) + len(sure)
    return 1 - hits / size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="enfr")
    parser.add_argument("--pairs", type=int)
    args = parser.parse_args()
    lines, gold = (
        (args.data / f"{args.set}.{kind}").read_text("utf-8").splitlines()[: args.pairs]
        for kind in ("src-tgt", "gold")
    )
    pairs = [tuple(side.split() for side in line.split(" ||| ")) for line in lines]

    rates = []
    for name, build in (("SimAlign", simalign), ("explicitate", ours)):
        align = build()
        align(pairs[:4])  # Loading is not timed.
        start = time.perf_counter()
        alignments = align(pairs)
        rates.append(len(pairs) / (time.perf_counter() - start))
        print(f"{name:<12} {rates[-1]:6.1f} pairs/s   AER {error_rate(alignments, gold):.2%}")
    print(f"{rates[1] / rates[0]:.1f} times as fast, on {len(pairs)} pairs")


if __name__ == "__main__":
    main()
