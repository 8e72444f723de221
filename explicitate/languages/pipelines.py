"""Loading spaCy, and no more of it than the job needs."""

import sys
from functools import cache
from importlib import import_module
from importlib.resources import files
from runpy import run_path
from typing import TYPE_CHECKING, cast

from explicitate.core.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokenizer import Tokenizer

# A footnote's marker stands tight against its word: "Vell's[1]".
_INFIXES = [r"[\[\]()]", r"['’]s(?=\[)"]


def blank_pipeline(code: str) -> "Pipeline":
    """Splits words and sentences by rule."""
    import spacy

    try:
        nlp = spacy.blank(code)
    except ImportError:
        nlp = spacy.blank("xx")
    infixes = spacy.util.compile_infix_regex([*(nlp.Defaults.infixes or []), *_INFIXES])
    cast("Tokenizer", nlp.tokenizer).infix_finditer = infixes.finditer
    nlp.add_pipe("sentencizer")
    return nlp


@cache
def trained_pipeline(name: str) -> "Pipeline":
    import spacy

    try:
        return spacy.load(name)
    except OSError:
        raise InputError(f"no spaCy pipeline {name}: run python -m spacy download {name}") from None


def stop_list(code: str) -> set[str]:
    """spaCy's list, read by itself: importing it compiles the tokenizer, in seconds for French."""
    return set(run_path(str(files("spacy") / "lang" / code / "stop_words.py"))["STOP_WORDS"])


def keep_torch_out_of_spacy() -> None:
    """spaCy's thinc imports torch if it can, which takes a second and serves only transformers.

    Afterwards torch imports as ever, but spaCy cannot use it. So this is for a program that owns
    its process and has not started threads, and never for the library.
    """
    if "torch" in sys.modules:
        return
    sys.modules["torch"] = None  # type: ignore[assignment]  # Python's mark for "not installed".
    try:
        import_module("thinc")
    finally:
        del sys.modules["torch"]
