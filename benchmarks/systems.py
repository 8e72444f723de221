"""Time and peak memory of each detector and each explicitator, on the same WikiExpl pairs."""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from wikiexpl import pairs

from explicitate import Explicitator

WARM_UP = 8
WORK = [("detect", "agent"), ("detect", "classifier"), ("run", "agent"), ("run", "rules")]
# ru_maxrss counts bytes on macOS, and kilobytes elsewhere.
_RSS_PER_GB = 1e9 if sys.platform == "darwin" else 1e6


def measure(command: str, system: str, options: argparse.Namespace) -> str:
    rows, start = pairs(options.data), time.perf_counter()
    explicitator = Explicitator(cache=False, online=False, knowledge=options.knowledge)
    if command == "detect":
        work = partial(explicitator.detect, system=system)
    else:
        work = explicitator.with_settings(system=system).run
    work(rows[-WARM_UP:])
    loaded = time.perf_counter()
    work(rows[: options.n])
    rate = options.n / (time.perf_counter() - loaded)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_GB
    return (
        f"| `{command} --system {system}` | {loaded - start:.0f} s | {rate:.1f} | {peak:.1f} GB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wikiexpl/")
    parser.add_argument("--knowledge", type=Path, action="append")
    parser.add_argument("-n", type=int, default=32, help="pairs to time")
    options = parser.parse_args()

    print(
        f"| Work | Start, with {WARM_UP} pairs | Pairs a second | Peak memory |\n|---|---|---|---|"
    )
    # A process each, so that none finds another's models loaded.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for command, system in WORK:
            print(pool.submit(measure, command, system, options).result(), flush=True)


if __name__ == "__main__":
    main()
