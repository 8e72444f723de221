"""The evaluator's guesses at every prefix of XQB questions, in process and on vLLM."""

from collections.abc import Iterator
from itertools import chain

from benchmarks.suite import inputs
from benchmarks.suite.bench import Bench, Row, Target, timed
from explicitate import Explicitator
from explicitate.agents.evaluator.guesser import Guesser
from explicitate.eval.answers import normalise
from explicitate.eval.choices import Split
from explicitate.eval.guessing import CHUNK_PREFIXES
from explicitate.eval.prefixes import even_positions
from explicitate.eval.questions import locate, read_questions, select
from explicitate.eval.xqb import POSITIONS


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.vllm:
        return
    size = bench.size(16, 2)
    questions = read_questions(locate("pl", bench.data, bench.home))
    texts = [q.reference for q in select(questions, Split.ALL, size + 1, seed=bench.seed)]
    warm_up, *rest = ([text[:end] for end in even_positions(text, POSITIONS)] for text in texts)
    prefixes = list(chain(*rest))

    def play(explicitator: Explicitator, chunk: int) -> tuple[float, list[str]]:
        guesser = Guesser(explicitator.model, "en")
        guesser.guess(warm_up[:2])
        chunks = [prefixes[at : at + chunk] for at in range(0, len(prefixes), chunk)]
        return timed(lambda: [normalise(text) for c in chunks for text, _ in guesser.guess(c)])

    fast, guesses = play(inputs.agent(bench), CHUNK_PREFIXES)
    slow, expected = play(inputs.served(bench), len(prefixes))
    same = sum(a == b for a, b in zip(guesses, expected, strict=True))
    yield Row(
        f"XQB guessing, {size} questions",
        f"{fast / size:.2f} s each, the same guess at {same} of {len(prefixes)} positions",
        f"vLLM with its prefix cache: {slow / size:.2f} s each",
        slow / fast,
        Target(5, "×"),
    )
