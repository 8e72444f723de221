"""Explicitating many sentences, against plain prompting and against a stock tool-calling loop."""

from collections.abc import Iterator

from benchmarks.suite import inputs
from benchmarks.suite.bench import Bench, Row, Target, timed
from benchmarks.suite.tool_loop import ToolLoop
from explicitate import Explicitator


def measure(bench: Bench) -> Iterator[Row]:
    agent, plain = inputs.agent(bench), inputs.served(bench, system="plain")
    served = inputs.served(bench)
    # Loading the models, and reading the prompts' examples, is charged to nobody.
    spare, looped = bench.size(24, 12), bench.size(16, 2)
    for work, rows, size, target in (
        ("Running news", inputs.news(bench), bench.size(128, 24), Target(5, "×")),
        ("Name-dense text", inputs.name_dense(bench), bench.size(96, 12), Target(2, "×")),
    ):
        sample, others, warm_up = rows[:size], rows[size : size + looped], rows[-spare:]
        slow, theirs = _run(plain, sample, warm_up[:2])
        against = f"plain prompting {inputs.back_end(bench)}: {theirs}"
        fast, ours = _run(agent, sample, warm_up)
        yield Row(f"{work}, {size} sentences", ours, against, slow / fast, target)
        if not bench.vllm:
            continue
        if not bench.quick:
            fast, ours = _run(served, sample, warm_up)
            yield Row("The same, with the agent on vLLM too", ours, "the same", slow / fast, target)
        loop = ToolLoop(bench.vllm, agent.tools)
        loop.warm_up(warm_up[0])
        slow, (edits, calls) = timed(lambda: loop.run(others))  # noqa: B023
        against = f"LangChain's loop on vLLM: {slow:.1f} s, {edits} edits, {calls} tool calls"
        fast, ours = _run(agent, others, [])
        yield Row(f"{work}, {looped} sentences", ours, against, slow / fast, Target(10, "×"))


def _run(system: Explicitator, rows: inputs.Rows, warm_up: inputs.Rows) -> tuple[float, str]:
    system.run(warm_up)
    seconds, results = timed(lambda: system.run(rows))
    return seconds, f"{seconds:.1f} s, {sum(len(result.edits) for result in results)} edits"
