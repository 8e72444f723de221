"""A Llama-style decoder in this process."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import llguidance.hf
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer

from explicitate.core.errors import ModelError
from explicitate.core.settings import Precision
from explicitate.llm.chat import TEMPLATE_OPTIONS, as_text, chat_turns
from explicitate.llm.local.decoding import Decoder, compile_schema
from explicitate.llm.local.hub import Checkpoint, load_pretrained
from explicitate.llm.local.memory import check_main_memory, explaining_shortage
from explicitate.llm.local.network import ARCHITECTURES, Network
from explicitate.llm.local.precision import NumberFormat, choose_device
from explicitate.llm.local.scheduler import Scheduler, Task
from explicitate.llm.protocol import Continuation, Message, Reply, Request, Usage
from explicitate.llm.watching import WATCHER

log = logging.getLogger(__name__)


class LocalModel:
    """Weights load at the first request, so text that needs none never waits for them."""

    def __init__(self, model: str, device: str | None = None, precision: Precision = "auto"):
        self._id = model
        self._numbers = NumberFormat.choose(precision, choose_device(device))
        self.usage = Usage()

    @property
    def name(self) -> str:
        return f"{self._id} ({self._numbers})"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        decoders: list[Decoder | None] = []
        tasks = []
        for request in requests:
            prompt = self._encode(request.prompt)
            if len(prompt) + request.max_tokens > self._window:
                decoders.append(None)
                continue
            matcher = compile_schema(request, self._vocabulary) if request.schema else None
            decoder = Decoder(request, self._tokenizer, self._ends, matcher)
            decoders.append(decoder)
            tasks.append(Task(prompt + decoder.forced(), decoder.step))
        self._run(tasks, [decoder for decoder in decoders if decoder])
        return [decoder.reply() if decoder else Reply("", "overflow") for decoder in decoders]

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        scores = [0.0] * len(continuations)

        def total(index: int, ids: list[int], logprobs: Tensor) -> list[int]:
            scores[index] = float(logprobs[range(len(ids)), ids].sum())
            return []

        tasks = []
        for index, (prompt, text) in enumerate(continuations):
            ids = self._tokenizer.encode(as_text(text), add_special_tokens=False)
            tokens = self._encode(prompt) + ids[:-1]
            if len(tokens) > self._window:
                raise ModelError(f"a text to score is longer than {self._window} tokens")
            if ids:
                tasks.append(Task(tokens, partial(total, index, ids), tail=len(ids)))
        self._run(tasks, [])
        return scores

    def close(self) -> None:
        vars(self).pop("_scheduler", None)

    def _run(self, tasks: list[Task], decoders: list[Decoder]) -> None:
        if not tasks:
            return
        with explaining_shortage(self.name, self._numbers.device):
            before = self._scheduler.tokens_computed  # This loads the weights.
            self._scheduler.run(tasks, _reporter(tasks, decoders))
        written = sum(len(decoder.ids) for decoder in decoders)
        self.usage.requests += len(tasks)
        self.usage.tokens_written += written
        self.usage.tokens_read += max(self._scheduler.tokens_computed - before - written, 0)

    def _encode(self, prompt: str | Sequence[Message]) -> list[int]:
        if isinstance(prompt, str):
            return list(self._tokenizer.encode(as_text(prompt)))
        if not self._tokenizer.chat_template:
            raise ModelError(f"{self._id} has no chat template: use an instruction-tuned model")
        text = self._tokenizer.apply_chat_template(
            chat_turns(prompt, self._config.model_type),
            add_generation_prompt=True,
            tokenize=False,
            **TEMPLATE_OPTIONS,
        )
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    @cached_property
    def _config(self) -> Any:
        config = load_pretrained(AutoConfig, self._id)
        if config.model_type not in ARCHITECTURES:
            raise ModelError(
                f"{self._id} is a {config.model_type} model, and only {', '.join(ARCHITECTURES)} "
                "run in process: serve it, and pass --base-url"
            )
        if hasattr(config, "quantization_config") or config.hidden_act != "silu":
            raise ModelError(
                f"{self._id} is quantised or altered: use the original, or serve it, "
                "and pass --base-url"
            )
        return config

    @cached_property
    def _window(self) -> int:
        # Up to its size, a sliding window hides nothing.
        sliding = getattr(self._config, "sliding_window", None)
        return int(min(filter(None, [self._config.max_position_embeddings, sliding])))

    @cached_property
    def _tokenizer(self) -> Any:
        return load_pretrained(AutoTokenizer, self._id, config=self._config)

    @cached_property
    def _ends(self) -> set[int]:
        ends = self._config.eos_token_id
        return {self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=self._config.vocab_size)

    @cached_property
    def _scheduler(self) -> Scheduler:
        log.info("Loading %s", self.name)
        checkpoint, numbers = Checkpoint(self._id), self._numbers
        if numbers.device.type == "cpu":
            check_main_memory(self.name, checkpoint.weights * numbers.bytes_per_weight)
        return Scheduler(Network(self._config, checkpoint, numbers))


def _reporter(tasks: list[Task], decoders: list[Decoder]) -> Callable[[], None]:
    """Tells the watcher, if there is one, what has been written since it was last told."""
    watcher, told = WATCHER.get(), 0

    def report() -> None:
        nonlocal told
        if watcher is None:
            return
        watcher.check()
        texts = []
        for task, decoder in zip(tasks, decoders, strict=False):
            texts += [decoder.reply().text] if decoder.is_free else []
            if task.unread:
                break
        # A letter may take several tokens.
        text = " ".join(texts).rstrip("\ufffd ")
        if len(text) > told:
            watcher.on_text(text[told:])
            told = len(text)

    return report
