"""Choosing a device and a number format, and making CPU matrix products fast."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from explicitate.core.errors import InputError
from explicitate.core.settings import Precision

_ROTATION = 64
_ROWS_AT_ONCE = 256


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


def choose_precision(precision: Precision, device: torch.device) -> str:
    has_int8 = device.type == "cpu" and _cpu_has("avx2") and torch.backends.mkldnn.is_available()
    if precision == "int8" and not has_int8:
        raise InputError("precision int8 needs an x86 processor with AVX2, and device cpu")
    if precision != "auto":
        return precision
    return "int8" if has_int8 else str(float_type(device)).removeprefix("torch.")


def quantise(model: nn.Module, dtype: torch.dtype) -> None:
    """Swap every linear layer for an int8 one; the rest of the model computes in `dtype`."""
    activations = _Activations()
    _swap_linears(model, lambda linear: Int8Linear(linear, activations, dtype))
    model.to(dtype)


def pack(model: nn.Module) -> None:
    """On a CPU with bfloat16, lay the weights out once as oneDNN reads them, not in every pass."""
    if not _cpu_has("avx512_bf16", "amx_bf16") or not torch.backends.mkldnn.is_available():
        return
    _swap_linears(model, PackedLinear)


def _swap_linears(model: nn.Module, swap: Callable[[nn.Linear], nn.Module]) -> None:
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child.in_features % _ROTATION == 0:
                setattr(parent, name, swap(child))


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 64)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = torch.ops.mkldnn._linear_pointwise(x, self._weight, self.bias, "none", [], "")
        return y


class _Activations:
    """Quantises an input once for the layers that read it in a row, such as Q, K and V."""

    def __init__(self) -> None:
        self._last: tuple[Tensor, Tensor, Tensor] | None = None
        # Without VNNI, products are summed in 16 bits, which full-range inputs overflow.
        self.zero = 128 if _cpu_has("avx512_vnni", "avx_vnni", "amx_int8") else 64

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if self._last is None or self._last[0] is not x:
            rotated = _rotate(x)
            scale = _row_scale(rotated, self.zero - 1)
            levels = rotated.float().div_(scale).add_(self.zero + 0.5).to(torch.uint8)
            self._last = x, levels, scale.to(x.dtype)
        return self._last[1:]


class Int8Linear(nn.Module):
    """A linear layer with int8 weights and per-token int8 activations, on oneDNN.

    A few activation channels are huge, and would leave the others no resolution. Rotating inputs
    and weights by the same Hadamard matrix spreads them out and keeps the product, with no
    calibration data (as in QuaRot, arXiv 2404.00456).
    """

    def __init__(self, linear: nn.Linear, activations: _Activations, dtype: torch.dtype) -> None:
        super().__init__()
        levels = torch.empty_like(linear.weight, dtype=torch.int8)
        self._scale = torch.empty(linear.out_features)
        for start in range(0, linear.out_features, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            rotated = _rotate(linear.weight.detach()[rows].to(dtype))
            scale = _row_scale(rotated, 127)
            levels[rows], self._scale[rows] = rotated.float().div_(scale).round_(), scale[:, 0]
        self._weight = torch.ops.onednn.qlinear_prepack(levels, None)
        self._zero = torch.zeros(linear.out_features, dtype=torch.long)
        self._activations = activations
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        levels, scale = self._activations(x)
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, self._activations.zero, self._weight, self._scale, self._zero,
            None, 1.0, 0, x.dtype, "none", [], "",
        ).mul_(scale)  # fmt: skip
        return y if self.bias is None else y.add_(self.bias)


def _row_scale(x: Tensor, levels: int) -> Tensor:
    return x.abs().amax(-1, keepdim=True).float().clamp_min_(1e-8).div_(levels)


def _rotate(x: Tensor) -> Tensor:
    return (x.reshape(-1, _ROTATION) @ _hadamard(x.dtype)).view(x.shape)


@cache
def _hadamard(dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _ROTATION:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix.div_(_ROTATION**0.5).to(dtype)


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(feature) for feature in features)
