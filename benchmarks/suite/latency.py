"""One sentence at a time to a warm server, against plain prompting."""

import json
from collections.abc import Callable, Iterator

from benchmarks.serving import server
from benchmarks.suite import inputs
from benchmarks.suite.bench import Bench, Row, Target, timed

_HALF = Target(0.5, "of the wait", is_ceiling=True)


def measure(bench: Bench) -> Iterator[Row]:
    # From the end of the sample, as `throughput` leaves its beginning in vLLM's prefix cache.
    rows, size = inputs.name_dense(bench)[::-1], bench.size(12, 2)
    warm_up, rest = rows[: bench.size(24, 12)], rows[24:]
    plain = inputs.served(bench, system="plain")
    plain.run(warm_up[:2])

    with server(["--knowledge", str(bench.pack)]) as client:

        def post(row: dict[str, str]) -> int:
            return len(client.post("v1/explicitate", json=row).raise_for_status().json()["edits"])

        def chat(row: dict[str, str]) -> int:
            message = {"message": row["translation"], "from": row["from"]}
            lines = client.post("v1/chat", json=message).raise_for_status().text.splitlines()
            events = [json.loads(line[5:]) for line in lines if line.startswith("data:")]
            results = [event["result"] for event in events if event["event"] == "revised"]
            return len(results[-1]["edits"]) if results else 0

        client.post("v1/explicitate", json=warm_up).raise_for_status()
        chat(warm_up[0])
        # Other sentences for each, as a loaded model keeps the prompts that it has read.
        for way, send, sample in ("HTTP", post, rest[:size]), ("chat", chat, rest[size : 2 * size]):
            slow, theirs = _waits(lambda row: len(plain.run([row])[0].edits), sample)
            fast, ours = _waits(send, sample)
            against = f"plain prompting {inputs.back_end(bench)}: {theirs}"
            yield Row(
                f"One name-dense sentence by {way}, {size} times", ours, against, fast / slow, _HALF
            )


def _waits(send: Callable[[dict[str, str]], int], rows: inputs.Rows) -> tuple[float, str]:
    waits, edits = zip(*(timed(lambda row=row: send(row)) for row in rows), strict=True)
    mean = sum(waits) / len(waits)
    return mean, f"mean {mean:.2f} s, longest {max(waits):.1f} s, {sum(edits)} edits"
