"""Trained weights on disk, with the version of their format."""

from collections.abc import Mapping
from pathlib import Path
from typing import Generic, TypeVar

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from torch import nn

from explicitate.classifier.base import Vectors
from explicitate.core.errors import InputError

_Card = TypeVar("_Card")


class ModelFormat(Generic[_Card]):
    """A safetensors file of one `kind` of model, whose `card` says how to build it again."""

    def __init__(self, kind: str, command: str, card: type[_Card], version: int) -> None:
        self._kind, self._command, self._version = kind, command, version
        self._card = TypeAdapter(card)

    def write(self, draft: Path, card: _Card, weights: Mapping[str, Vectors]) -> None:
        fields = {"explicitate": self._version} | self._card.dump_python(card)
        save_file(dict(weights), draft, {name: str(value) for name, value in fields.items()})

    def read(self, path: Path) -> tuple[_Card, dict[str, Vectors]]:
        if not path.is_file():
            raise InputError(f"there is no {self._kind} at {path}: {self._command} writes one")
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                if int(metadata["explicitate"]) <= self._version:
                    return self._card.validate_python(metadata), file.get_tensors()
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise InputError(f"{path} is not a {self._kind} that {self._command} wrote") from None
        raise InputError(f"{path} was written by a newer explicitate: please upgrade")


def weights_of(network: nn.Module) -> dict[str, Vectors]:
    return {name: weight.cpu().numpy() for name, weight in network.state_dict().items()}


def restore(network: nn.Module, weights: Mapping[str, Vectors]) -> None:
    try:
        network.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
    except RuntimeError:
        raise InputError("the stored weights do not fit their encoder: train again") from None
