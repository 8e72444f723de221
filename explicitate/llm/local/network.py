"""The forward pass of a Llama-style decoder, in as few operations as it takes.

On a CPU, a third of the time for one token would go to the glue between matrix products. So the
projections that read the same input are one product, and tensors have no batch dimension.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import rms_norm, silu
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding

from explicitate.llm.local.attention import Packing, Pool, Run
from explicitate.llm.local.hub import Checkpoint
from explicitate.llm.local.precision import NumberFormat

# Decoders whose attention is plain softmax over rotary keys, and whose weights have Llama's names.
ARCHITECTURES = ("llama", "smollm3", "mistral", "qwen2", "qwen3")

_Step = Callable[[Tensor], Tensor]


class Network:
    """Weights are read and converted one matrix at a time, so the checkpoint is never held."""

    def __init__(self, config: Any, checkpoint: Checkpoint, numbers: NumberFormat) -> None:
        self.device, self._dtype = numbers.device, numbers.dtype
        self.free_rows = numbers.free_rows
        self._fan = config.num_attention_heads // config.num_key_value_heads
        self._rotary = LlamaRotaryEmbedding(config).to(self.device)
        weights = _Weights(checkpoint, numbers, config.rms_norm_eps)
        self._embeddings = checkpoint["model.embed_tokens.weight"].to(self.device)
        is_tied = config.tie_word_embeddings
        self._head = numbers.linear(self._embeddings) if is_tied else weights.linear("lm_head")
        self._norm = weights.norm("model.norm")
        # One thread waits for the disk, or for fresh memory, while the other computes. Off the
        # CPU all stays on this thread, since MPS is not thread-safe.
        with ThreadPoolExecutor(2) as pool:
            each = pool.map if self.device.type == "cpu" else map
            layer = partial(_Layer, config, weights)
            self._layers = list(each(layer, range(config.num_hidden_layers)))

    def __call__(
        self, tokens: list[int], runs: Sequence[Run], pool: Pool, rows: list[int]
    ) -> Tensor:
        """The log-probabilities of what follows each of the tokens at `rows`."""
        packing = Packing(runs, pool, self._fan, self.device)
        x = self._embeddings[tokens].to(self._dtype)
        cos, sin = (wave[0, :, None] for wave in self._rotary(x, packing.positions[None]))
        sin[..., : sin.shape[-1] // 2] *= -1
        for layer in self._layers:
            attended = layer.attend(x, cos, sin, packing)
            if layer is self._layers[-1]:  # The other tokens have given their keys and values.
                if not rows:
                    return torch.empty(0)
                x, attended = x[rows], attended[rows]
            x = layer.feed_forward(x, attended)
        return self._head(self._norm(x)).float().log_softmax(-1).cpu()


class _Weights:
    def __init__(self, checkpoint: Checkpoint, numbers: NumberFormat, epsilon: float) -> None:
        self._checkpoint, self._numbers, self._epsilon = checkpoint, numbers, epsilon

    def linear(self, *names: str) -> _Step:
        """One layer with the outputs of all of these."""
        weight, *bias = (
            torch.cat([self._checkpoint[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
            if part == "weight" or f"{names[0]}.{part}" in self._checkpoint
        )
        return self._numbers.linear(weight, *bias)

    def norm(self, name: str) -> _Step:
        gain = self._checkpoint[f"{name}.weight"]
        gain = gain.to(self._numbers.device, self._numbers.dtype, copy=True)
        return partial(rms_norm, normalized_shape=gain.shape, weight=gain, eps=self._epsilon)


class _Layer:
    def __init__(self, config: Any, weights: _Weights, number: int) -> None:
        self._number = number
        self._heads = [config.num_attention_heads, config.num_key_value_heads]
        self._is_rotary = config.model_type != "smollm3" or config.no_rope_layers[number]
        layer = f"model.layers.{number}"
        attention, mlp = f"{layer}.self_attn", f"{layer}.mlp"
        self._attention_norm = weights.norm(f"{layer}.input_layernorm")
        self._qkv = weights.linear(*(f"{attention}.{letter}_proj" for letter in "qkv"))
        normed = "qk" if config.model_type == "qwen3" else ""
        self._head_norms = [weights.norm(f"{attention}.{letter}_norm") for letter in normed]
        self._output = weights.linear(f"{attention}.o_proj")
        self._mlp_norm = weights.norm(f"{layer}.post_attention_layernorm")
        self._gate_up = weights.linear(f"{mlp}.gate_proj", f"{mlp}.up_proj")
        self._down = weights.linear(f"{mlp}.down_proj")

    def attend(self, x: Tensor, cos: Tensor, sin: Tensor, packing: Packing) -> Tensor:
        """`sin` has its first half negated, so that a roll does the rotation's swap."""
        dim = cos.shape[-1]
        heads = self._qkv(self._attention_norm(x)).view(len(x), -1, dim)
        queries_and_keys = heads[:, : sum(self._heads)]
        if self._head_norms:
            parts = queries_and_keys.split(self._heads, 1)
            for norm, part in zip(self._head_norms, parts, strict=True):
                part.copy_(norm(part))
        if self._is_rotary:
            swapped = queries_and_keys.roll(dim // 2, -1)
            queries_and_keys.mul_(cos).addcmul_(swapped, sin)
        return packing.attend(self._number, *heads.tensor_split(self._heads[:1], 1))

    def feed_forward(self, x: Tensor, attended: Tensor) -> Tensor:
        x = self._output(attended).add_(x)
        gate, up = self._gate_up(self._mlp_norm(x)).chunk(2, -1)
        return self._down(silu(gate).mul_(up)).add_(x)
