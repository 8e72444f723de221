"""Decoding one stream in process, against stock `generate`. Reading the prompt is not timed."""

from collections.abc import Callable, Iterator

from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.suite import inputs
from benchmarks.suite.bench import Bench, Row, Target, timed
from explicitate import Settings
from explicitate.core.settings import DEFAULT_MODEL
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.model import LocalModel
from explicitate.llm.local.precision import choose_device, float_type
from explicitate.llm.protocol import Request

Write = Callable[[str, int], tuple[float, int]]
"""Continues a prompt by up to so many tokens. Gives the seconds after the first, and the tokens."""


def measure(bench: Bench) -> Iterator[Row]:
    settings = Settings.load()
    name = settings.model or DEFAULT_MODEL
    size, tokens = bench.size(4, 1), bench.size(40, 16)
    texts = [row["translation"] for row in inputs.name_dense(bench)[150 : 150 + size]]
    prompts = {
        "new text": [" ".join(text.split()[:8]) for text in texts],
        "revising a text": [f"Draft: {text}\nThe same, copy-edited:" for text in texts],
    }
    ours, stock = _ours(LocalModel(name, settings.device, settings.precision)), _stock(name)
    for write in ours, stock:
        write("Once", 3)
    for work, some in prompts.items():
        # In turns, as a shared machine's memory bandwidth drifts.
        runs = [(*ours(prompt, tokens), *stock(prompt, tokens)) for prompt in some]
        seconds, written, their_seconds, their_written = map(sum, zip(*runs, strict=True))
        fast, slow = written / seconds, their_written / their_seconds
        yield Row(
            f"Decoding one stream, {work}, {written} tokens",
            f"{fast:.1f} tokens/s",
            f"stock transformers: {slow:.1f} tokens/s",
            fast / slow,
            Target(5, "×"),
        )


def _ours(model: LocalModel) -> Write:
    def write(prompt: str, tokens: int) -> tuple[float, int]:
        # The model keeps a prompt's keys and values, but for the last token's.
        model.generate([Request(prompt, 1)])
        seconds, (reply,) = timed(lambda: model.generate([Request(prompt, tokens)]))
        return seconds, len(reply.tokens)

    return write


def _stock(name: str) -> Write:
    device = choose_device(None)
    tokenizer = load_pretrained(AutoTokenizer, name)
    model = load_pretrained(AutoModelForCausalLM, name, dtype=float_type(device)).to(device)

    def write(prompt: str, tokens: int) -> tuple[float, int]:
        batch = tokenizer(prompt, return_tensors="pt").to(device)
        (reading, first), (seconds, whole) = (
            timed(lambda n=n: model.generate(**batch, do_sample=False, max_new_tokens=n))
            for n in (1, tokens + 1)
        )
        return seconds - reading, whole.shape[1] - first.shape[1]

    return write
