"""One table of speed and memory, from a single run: python -m benchmarks.suite DATA PACK"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.suite.bench import Bench
from benchmarks.suite.table import HEADER, print_rows
from explicitate import Explicitator

MEASUREMENTS = (
    *("throughput", "latency", "guessing", "decoding", "alignment"),
    *("wikimedia", "startup", "knowledge", "memory"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets: see docs/speed.md")
    parser.add_argument("pack", type=Path, help="a knowledge pack")
    parser.add_argument("--vllm", metavar="URL", help="a server with the same model")
    parser.add_argument("--quick", action="store_true", help="small samples")
    parser.add_argument("--seed", type=int, default=0, help="picks the samples")
    parser.add_argument("--only", nargs="+", choices=MEASUREMENTS, default=MEASUREMENTS)
    options = parser.parse_args()
    for path in (options.data, options.pack):
        if not path.exists():
            parser.error(f"there is no {path}: docs/speed.md lists what is needed")
    if not options.vllm:
        print("Without --vllm, the baselines run on our own, faster back end.", file=sys.stderr)

    with TemporaryDirectory() as home:
        os.environ["EXPLICITATE_HOME"] = home
        with Explicitator(online=False, knowledge=[options.pack], system="rules") as indexing:
            indexing.text("Paris", source_locale="fr")
        bench = Bench(
            options.data, options.pack, Path(home), options.quick, options.seed, options.vllm
        )
        print(HEADER, flush=True)
        # A process each, so that none finds another's models in memory.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            for name in options.only:
                pool.submit(print_rows, name, bench).result()


if __name__ == "__main__":
    main()
