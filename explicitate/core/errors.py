"""Errors whose message is meant for the user: one line that names the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class ExplicitateError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(ExplicitateError, ValueError):
    """The text, a file or a setting is at fault."""


class ModelError(ExplicitateError):
    """A model could not be loaded or reached."""


class LookupFailedError(ExplicitateError):
    """A knowledge source gave no answer, which is not the same as having no entry."""


def describe(error: "ValidationError") -> str:
    """The first problem that pydantic found, on one line."""
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"])
    message = first["msg"].removeprefix("Value error, ")
    if first["type"] == "model_type":  # Its message names a class of ours.
        message = "Input should be an object"
    return f"{field}: {message}" if field else message
