"""Choosing a device and a number format, and making CPU matrix products fast."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import torch
from torch import Tensor, nn
from torch.backends import mkldnn

from explicitate.core.errors import InputError
from explicitate.core.settings import Precision

_ROTATION = 64
_WEIGHTS_AT_ONCE = 2**19
_MANY_ROWS = 32


def choose_device(name: str | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"device {name!r} is not available: try cpu, cuda or mps") from None


def float_type(device: torch.device) -> torch.dtype:
    """The narrowest floating-point type that the hardware computes natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    if device.type == "cpu":
        return torch.bfloat16 if _cpu_has("avx512_bf16", "amx_bf16", "bf16") else torch.float32
    return torch.float16


def attention_weights(queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
    """softmax(queries @ keys.mT + mask) for each head, in the keys' type.

    The scores are float32: in 16 bits they overflow, or lose the differences between large ones.
    """
    if len(mask) < _MANY_ROWS or not (keys.is_cpu and _has_wide_onednn()):
        return torch.baddbmm(mask, queries, keys.float().mT).softmax(-1).to(keys.dtype)
    # oneDNN is twice as fast as MKL on AMD's processors, and one head's scores stay in the cache.
    weights = keys.new_empty(len(keys), *mask.shape)
    for head, (rows, columns) in enumerate(zip(queries, keys.float(), strict=True)):
        scores = torch.ops.mkldnn._linear_pointwise(rows, columns, None, "none", [], "")
        weights[head] = torch.softmax(scores.add_(mask), -1, out=scores)
    return weights


@dataclass(frozen=True, slots=True)
class NumberFormat:
    device: torch.device
    dtype: torch.dtype
    """Of everything but the matrix products, and of those too unless they are int8."""
    is_int8: bool = False

    @classmethod
    def choose(cls, precision: Precision, device: torch.device) -> Self:
        has_int8 = device.type == "cpu" and _cpu_has("avx2") and mkldnn.is_available()
        if precision == "int8" and not has_int8:
            raise InputError("precision int8 needs an x86 processor with AVX2, and device cpu")
        if precision in ("auto", "int8"):
            return cls(device, float_type(device), has_int8)
        return cls(device, getattr(torch, precision))

    def __str__(self) -> str:
        name = "int8" if self.is_int8 else str(self.dtype).removeprefix("torch.")
        return f"{name}, {self.device.type}"

    @property
    def bytes_per_weight(self) -> int:
        return 1 if self.is_int8 else self.dtype.itemsize

    @property
    def free_rows(self) -> int:
        """The tokens that a pass computes in about the time that it takes to fetch the weights."""
        return 8 if self.device.type != "cpu" or _cpu_has("avx512_f", "avx_vnni") else 1

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> nn.Module:
        """The fastest linear layer with these weights."""
        bias = bias if bias is None else bias.to(self.device, self.dtype)
        if self.is_int8 and weight.shape[1] % _ROTATION == 0:
            return _Int8Linear(weight, bias, self.dtype)
        is_bfloat16 = (self.device.type, self.dtype) == ("cpu", torch.bfloat16)
        can_pack = is_bfloat16 and _cpu_has("avx512_bf16", "amx_bf16") and mkldnn.is_available()
        return (_PackedLinear if can_pack else _Linear)(weight.to(self.device, self.dtype), bias)

    def convert(self, model: nn.Module) -> None:
        """Swap a model's linear layers for this format's."""
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear):
                    setattr(parent, name, self.linear(child.weight.detach(), child.bias))


class _Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight, self._bias = weight, bias

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x, self._weight, self._bias)


class _PackedLinear(_Linear):
    """Lays the weights out once as oneDNN reads them, not in every pass."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(torch.ops.mkldnn._reorder_linear_weight(weight, 64), bias)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, "none", [], "")
        return y


class _Int8Linear(_Linear):
    """A linear layer with int8 weights and per-token int8 activations, on oneDNN.

    A few activation channels are huge, and would leave the others no resolution. Rotating inputs
    and weights by the same Hadamard matrix spreads them out and keeps the product, with no
    calibration data (as in QuaRot, arXiv 2404.00456).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        levels, scales = torch.empty_like(weight, dtype=torch.int8), torch.empty(len(weight), 1)
        sums, step = torch.empty(len(weight)), _WEIGHTS_AT_ONCE // weight.shape[1]
        for rows in (slice(start, start + step) for start in range(0, len(weight), step)):
            scaled, scales[rows] = _scaled(weight[rows].to(dtype), 127)
            levels[rows] = scaled.round_()
            sums[rows] = scaled.sum(-1)
        super().__init__(torch.ops.onednn.qlinear_prepack(levels, None), bias)
        self._scales, self._zeros = scales[:, 0], torch.zeros(len(weight), dtype=torch.long)
        # Without VNNI, products are summed in 16 bits, which full-range inputs overflow.
        self._zero = 128 if _cpu_has("avx512_vnni", "avx_vnni", "amx_int8") else 64
        # Given the zero point instead, the AVX2 kernel would sum the weights in every pass.
        self._shifts = -self._zero * sums * self._scales

    def forward(self, x: Tensor) -> Tensor:
        scaled, scale = _scaled(x, self._zero - 1)
        # Signed inputs would fall to oneDNN's reference kernel, which is 500 times as slow.
        levels = scaled.add_(self._zero + 0.5).to(torch.uint8)
        y: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            levels, 1.0, 0, self._weight, self._scales, self._zeros,
            self._shifts, 1.0, 0, x.dtype, "none", [], "",
        ).mul_(scale.to(x.dtype))  # fmt: skip
        return y if self._bias is None else y.add_(self._bias)


def _scaled(x: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Each row rotated and scaled to reach `levels`, and the factor that undoes the scaling."""
    rotated = (x.reshape(-1, _ROTATION) @ _hadamard(x.dtype)).view(x.shape)
    scale = rotated.abs().amax(-1, keepdim=True).float().clamp_min_(1e-8).div_(levels)
    return rotated.float().div_(scale), scale


@cache
def _hadamard(dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _ROTATION:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix.div_(_ROTATION**0.5).to(dtype)


@cache
def _has_wide_onednn() -> bool:
    return _cpu_has("avx512_f") and mkldnn.is_available()


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(feature) for feature in features)
