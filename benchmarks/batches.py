"""Time and memory by the number of rows, and runs that are killed at random moments.

python benchmarks/batches.py SENTENCES.txt [--sizes 10000 100000] [-- OPTIONS OF RUN]
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

DOCUMENT_ROWS, INTERLEAVED = 10, 3
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def write_rows(sentences: list[str], size: int, path: Path) -> None:
    """Documents are interleaved. Each row has a new name, so no cache can level off by luck."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number, sentence in enumerate(islice(cycle(sentences), size)):
            doc = f"{number // (DOCUMENT_ROWS * INTERLEAVED)}-{number % INTERLEAVED}"
            name = "".join(rng.choices(SYLLABLES, k=4)).title()
            row = {"id": number, "doc": doc, "translation": f"{sentence} So said {name}."}
            print(json.dumps(row), file=file)


def start(source: Path, target: Path, options: list[str]) -> subprocess.Popen[bytes]:
    command = ["run", source, "-o", target, "--system", "rules", "--offline", *options]
    return subprocess.Popen([sys.executable, "-m", "explicitate", *command], stderr=subprocess.PIPE)


def measure(source: Path, target: Path, options: list[str]) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    began = time.monotonic()
    with start(source, target, options) as process:
        said = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, said
    return time.monotonic() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def kill_and_resume(
    source: Path, kills: int, window: tuple[float, float], options: list[str]
) -> Path:
    rng, target = random.Random(0), source.with_name("killed.jsonl")
    for _ in range(kills):
        with start(source, target, options) as process:
            time.sleep(delay := rng.uniform(*window))
            process.kill()
            said = process.stderr.read().decode().strip()
        assert process.returncode == -signal.SIGKILL, "it finished first: give more rows"
        assert not target.exists()
        print(f"Killed after {delay:.1f} s. {said}", flush=True)
    measure(source, target, options)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("options", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--kills", type=int, default=10)
    arguments = parser.parse_intermixed_args()
    sentences = arguments.sentences.read_text(encoding="utf-8").splitlines()
    with TemporaryDirectory() as name:
        seconds = {}
        print("| Rows | Seconds | ms a row, after start-up | Peak MB |\n|--:|--:|--:|--:|")
        # The first run may have indexes to build, and the second shows the cost of starting.
        for turn, size in enumerate([100, 100, *arguments.sizes]):
            source, target = Path(name, f"{size}.jsonl"), Path(name, f"{size}.out.jsonl")
            write_rows(sentences, size, source)
            seconds[size], peak = measure(source, target, arguments.options)
            each = 1000 * (seconds[size] - seconds[100]) / (size - 100) if size > 100 else 0
            if turn:
                print(f"| {size:,} | {seconds[size]:.1f} | {each:.2f} | {peak:.0f} |", flush=True)
        size = arguments.sizes[0]
        # From late in the start-up, so that most kills hit work, and all leave some to do.
        window = 0.7 * seconds[100], seconds[100] + (seconds[size] - seconds[100]) / 8
        source = Path(name, f"{size}.jsonl")
        resumed = kill_and_resume(source, arguments.kills, window, arguments.options)
        assert resumed.read_bytes() == Path(name, f"{size}.out.jsonl").read_bytes()
        print(f"After {arguments.kills} kills, the {size:,} rows equal an unbroken run's exactly.")


if __name__ == "__main__":
    main()
