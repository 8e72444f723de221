"""Time `explicitate serve` with one client and with many, each sending a row at a time.

Both send the same rows to a warm server, with no reply cache. The model and knowledge come from
the usual settings.
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx

from benchmarks.wikiexpl import pairs

WARM_UP = 16


@contextmanager
def server(options: list[str]) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "explicitate", "serve", "--port=0", "--no-cache", "--offline"]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            while not (address := re.search(r"http://\S+", line := process.stderr.readline())):
                if not line:
                    sys.exit("the server did not start")
                sys.stderr.write(line)
            with httpx.Client(base_url=address[0], timeout=None, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


def measure(client: httpx.Client, rows: list[dict], clients: int) -> tuple[float, list[str]]:
    """Prints a line of the table, and gives the seconds and the texts."""

    def send(row: dict) -> tuple[float, str]:
        sent = time.perf_counter()
        answer = client.post("v1/explicitate", json=row).raise_for_status().json()
        assert (answer["id"], answer["translation"]) == (row["id"], row["translation"])
        return time.perf_counter() - sent, answer["text"]

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        waits, texts = zip(*pool.map(send, rows), strict=True)
    seconds = time.perf_counter() - start
    cells = f"{seconds:.1f} | {len(rows) / seconds:.2f} | {median(waits):.1f} | {max(waits):.1f}"
    print(f"| {clients} | {cells} |", flush=True)
    return seconds, list(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `serve`.")
    parser.add_argument("data", type=Path, help="a folder with wikiexpl/")
    parser.add_argument("-n", type=int, default=64, help="rows to time")
    parser.add_argument("--clients", type=int, default=16)
    options, passed_on = parser.parse_known_args()

    rows = pairs(options.data)
    print("| Clients | Seconds | Rows a second | Median wait | Longest wait |")
    print("|---|---|---|---|---|")
    passes = []
    for clients in (options.clients, 1):
        # A server each, because a loaded model keeps the prompts that it has read.
        with server(passed_on) as client:
            client.post("v1/explicitate", json=rows[-WARM_UP:]).raise_for_status()
            passes.append(measure(client, rows[: options.n], clients))
    (together, texts), (alone, expected) = passes
    same = sum(a == b for a, b in zip(texts, expected, strict=True))
    print(f"\n{alone / together:.2f} times the throughput; {same} of {len(texts)} texts the same.")


if __name__ == "__main__":
    main()
