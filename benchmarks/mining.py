"""The peak memory and the speed of `mine`, on a bitext and on one ten times its size.

python benchmarks/mining.py SOURCE TRANSLATION [--pairs 3000 30000] [--words 12] [MINE'S OPTIONS]

The two files are repeated as often as it takes. Each pair gets a name that no other pair has, so
that no cache can stay small just because the text repeats.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

_SYLLABLES = [consonant + vowel for consonant in "bdklmnprstvz" for vowel in "aeiou"]


def mine(files: list[Path], options: list[str]) -> tuple[float, float]:
    """Peak megabytes, and seconds with the loading of the models."""
    command = ["mine", *files, "-o", files[0].with_suffix(".jsonl"), "--offline", *options]
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "explicitate", *command])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("mine failed")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_maxrss / unit, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0], allow_abbrev=False)
    parser.add_argument("files", type=Path, nargs=2, help="line for line, as in news.fr news.en")
    parser.add_argument("--pairs", type=int, nargs="+", default=[3000, 30_000])
    parser.add_argument("--words", type=int, default=12, help="skip longer sources, to save time")
    args, options = parser.parse_known_args()
    lines = [path.read_text("utf-8").rstrip("\n").split("\n") for path in args.files]
    pairs = [pair for pair in zip(*lines, strict=True) if len(pair[0].split()) <= args.words]

    for size in args.pairs:
        draw = random.Random(0)
        names = ["".join(draw.choices(_SYLLABLES, k=4)).title() for _ in range(size)]
        with TemporaryDirectory() as folder:
            files = [Path(folder, f"{side}{path.suffix}") for side, path in enumerate(args.files)]
            for side, file in enumerate(files):
                rows = zip(names, islice(cycle(pairs), size), strict=True)
                file.write_text("".join(f"{name}: {p[side]}\n" for name, p in rows), "utf-8")
            megabytes, seconds = mine(files, options)
        print(
            f"{size:>7,} pairs: peak {megabytes:,.0f} MB, {size / seconds:.0f} pairs/s", flush=True
        )


if __name__ == "__main__":
    main()
