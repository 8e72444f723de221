"""Add the background that a translation's new readers lack, with a source for every fact."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explicitate.api import Explicitator, explicitate
    from explicitate.core.errors import ExplicitateError, InputError, LookupFailedError, ModelError
    from explicitate.core.locale import Audience, Locale
    from explicitate.core.pair import Detection, Mark
    from explicitate.core.result import Edit, Evidence, Result, Skip
    from explicitate.core.segment import Segment, Span
    from explicitate.core.settings import Settings

__all__ = [
    "Audience",
    "Detection",
    "Edit",
    "Evidence",
    "ExplicitateError",
    "Explicitator",
    "InputError",
    "Locale",
    "LookupFailedError",
    "Mark",
    "ModelError",
    "Result",
    "Segment",
    "Settings",
    "Skip",
    "Span",
    "explicitate",
]

_MODULES = (
    "core.errors",
    "core.locale",
    "core.pair",
    "core.result",
    "core.segment",
    "core.settings",
    "api",
)


def __getattr__(name: str) -> object:
    """Import on first use, the lightest modules first, so that `--help` stays instant."""
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
