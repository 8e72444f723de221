"""PragExTra's filter (arXiv 2511.02721): a named entity, and an unaligned noun or pronoun."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from explicitate.classifier.nulls import Aligned
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.languages.grammar import words
from explicitate.languages.pipelines import trained_pipeline

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

_NOMINAL = words("NOUN PRON PROPN")
_TRAINED = words("ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh")
"""The languages for which spaCy publishes a pipeline."""
_UNUSED = ["parser", "lemmatizer", "trainable_lemmatizer"]
_BATCH = 64


class Tagged(NamedTuple):
    has_entity: bool
    nominal: list[int]
    """The places of the unaligned words that are nouns, pronouns or proper nouns."""


class Tagger:
    """Tags each translation with the pipeline that the user names, or else an installed one."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._pipelines: dict[str, Pipeline] = {}

    def pipeline(self, code: str) -> "Pipeline":
        if code not in self._pipelines:
            name = self._name or installed_pipeline(code) or _refuse(code)
            nlp = trained_pipeline(name)
            if nlp.lang != code:
                raise InputError(
                    f"the spaCy pipeline {name} is not for {Locale(code).language_name}"
                )
            self._pipelines[code] = nlp
        return self._pipelines[code]

    def tag(self, items: Sequence[Aligned]) -> list[Tagged]:
        places = defaultdict(list)
        for place, item in enumerate(items):
            if item.nulls:
                places[item.pair.audience.language].append(place)
        tagged = [Tagged(False, [])] * len(items)
        for code, group in places.items():
            nlp = self.pipeline(code)
            texts = [items[place].pair.translation for place in group]
            with nlp.memory_zone():
                docs = nlp.pipe(texts, batch_size=_BATCH, disable=_UNUSED)
                for place, doc in zip(group, docs, strict=True):
                    tagged[place] = Tagged(bool(doc.ents), list(_nominal(items[place], doc)))
        return tagged


def installed_pipeline(code: str) -> str | None:
    from spacy.util import get_installed_models

    installed = get_installed_models()
    names = (f"{_family(code)}_{size}" for size in ("lg", "md", "sm"))
    return next((name for name in names if name in installed), None)


def _refuse(code: str) -> NoReturn:
    remedy = "name one with --spacy-pipeline"
    if code in _TRAINED:
        remedy = f"run python -m spacy download {_family(code)}_md"
    raise InputError(
        f"PragExTra's filter needs a trained spaCy pipeline for {Locale(code).language_name}: "
        f"{remedy} (--filter han and --filter unaligned need none)"
    )


def _family(code: str) -> str:
    return f"{code}_core_{'web' if code in {'en', 'zh'} else 'news'}"


def _nominal(item: Aligned, doc: "Doc") -> Iterator[int]:
    """A compound's part has the tag of the whole."""
    for place in item.nulls:
        word = item.target[place]
        tokens = doc.char_span(word.start, word.end, alignment_mode="expand") or ()
        if any(token.pos_ in _NOMINAL for token in tokens):
            yield place
