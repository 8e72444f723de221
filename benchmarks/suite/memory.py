"""The peak memory of `explicitate run`, from a new process, with both models loaded."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.suite import inputs
from benchmarks.suite.bench import Bench, Row, Target, timed

# ru_maxrss counts bytes on macOS, and kibibytes elsewhere.
_RSS_PER_GB = 1e9 if sys.platform == "darwin" else 1e9 / 1024


def measure(bench: Bench) -> Iterator[Row]:
    rows = inputs.name_dense(bench)[: bench.size(192, 8)] + inputs.news(bench)[: bench.size(128, 8)]
    given, written = bench.home / "rows.jsonl", bench.home / "out.jsonl"
    given.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    command = [sys.executable, "-m", "explicitate", "run", given, "-o", written]
    command += ["--no-cache", "--offline", "--knowledge", bench.pack]
    seconds, _ = timed(lambda: subprocess.run(command, capture_output=True, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / _RSS_PER_GB
    edits = sum(len(json.loads(line)["edits"]) for line in written.read_bytes().splitlines())
    yield Row(
        f"Peak memory of `run` on {len(rows)} sentences",
        f"{seconds:.0f} s with start-up, {edits} edits",
        "",
        peak,
        Target(8, "GB", is_ceiling=True),
    )
