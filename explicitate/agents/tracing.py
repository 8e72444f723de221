"""Keeping LangChain from reporting what it sees."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from langsmith import tracing_context


@contextmanager
def untraced() -> Iterator[None]:
    """An inherited LANGSMITH_TRACING would upload the text, so tracing is off regardless."""
    # With tracing off, LangChain raises an error if it finds these retired variables.
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(name, None)
    with tracing_context(enabled=False):
        yield
