"""Loading from the Hugging Face hub or a folder."""

from typing import Any

from huggingface_hub import constants
from transformers.utils import logging

from explicitate.core.errors import ModelError


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained`, quietly, and off the network once the files are here."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    try:
        try:
            logging.disable_progress_bar()
            return loader.from_pretrained(name, local_files_only=True, **options)
        except (OSError, ValueError):
            logging.enable_progress_bar()
            return loader.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the model {name}: {cause}") from None
    finally:
        logging.set_verbosity(verbosity)
        logging.enable_progress_bar() if bars else logging.disable_progress_bar()
