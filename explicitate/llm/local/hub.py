"""Loading from the Hugging Face hub or a folder."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import constants
from safetensors import SafetensorError, safe_open
from torch import Tensor
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME, logging
from transformers.utils.hub import cached_file

from explicitate.core.errors import ModelError


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained`, quietly, and off the network once the files are here."""
    return _local_first(loader.from_pretrained, name, **options)


class Checkpoint:
    """A model's tensors by name. Each maps its file anew, so its pages go when it is dropped."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._files: dict[str, str] = _local_first(_files_by_tensor, name)

    @property
    def weights(self) -> int:
        """How many numbers it holds."""
        files = (safe_open(path, "pt") for path in set(self._files.values()))
        return sum(math.prod(f.get_slice(t).get_shape()) for f in files for t in f.offset_keys())

    def __contains__(self, tensor: str) -> bool:
        return tensor in self._files

    def __getitem__(self, tensor: str) -> Tensor:
        if tensor not in self:
            raise ModelError(f"cannot load the model {self._name}: it has no {tensor}")
        with safe_open(self._files[tensor], "pt") as file:
            found: Tensor = file.get_tensor(tensor)
        return found


def _files_by_tensor(name: str, **options: Any) -> dict[str, str]:
    try:
        index = Path(cached_file(name, SAFE_WEIGHTS_INDEX_NAME, **options) or "").read_bytes()
        shards = set(json.loads(index)["weight_map"].values())
    except OSError:
        shards = {SAFE_WEIGHTS_NAME}
    paths = [str(cached_file(name, shard, **options)) for shard in sorted(shards)]
    return {tensor: path for path in paths for tensor in safe_open(path, "pt").offset_keys()}


def _local_first(load: Callable[..., Any], name: str, **options: Any) -> Any:
    constants.HF_HUB_DISABLE_TELEMETRY = True
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    try:
        try:
            logging.disable_progress_bar()
            return load(name, local_files_only=True, **options)
        except (OSError, ValueError):
            logging.enable_progress_bar()
            return load(name, **options)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        if not Path(name).is_dir():
            cause = f"there is no such folder, and Hugging Face did not give it ({cause})"
        raise ModelError(f"cannot load the model {name}: {cause}") from None
    finally:
        logging.set_verbosity(verbosity)
        logging.enable_progress_bar() if bars else logging.disable_progress_bar()
