"""The part-of-speech head, taught by spaCy's English and German pipelines (MIT).

The encoder carries what it learns over to other languages.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import spacy

from explicitate.languages.tagger import TAGS
from explicitate.llm.encoder import Encoder
from explicitate.llm.heads import Head
from fitting.corpus import Corpus
from fitting.training import Recipe, train

_TEACHERS = {"en": ("en_core_web_md", 2500), "de": ("de_core_news_sm", 1000)}
_RECIPE = Recipe(hidden=(128,), epochs=5, batch=256, dropout=0.1)
_TESTED = 5000


def fit(corpora: Sequence[Corpus], encoder: Encoder) -> Head:
    segments = [row.segment for corpus in corpora for row in corpus.rows]
    random.Random(0).shuffle(segments)
    examples = []
    for code, (pipeline, size) in _TEACHERS.items():
        texts = [s.translation for s in segments if s.audience.language == code][:size]
        examples += _examples(texts, spacy.load(pipeline, exclude=["ner", "parser"]), encoder)
    vectors, labels = map(np.array, zip(*examples, strict=True))
    head = train(vectors[_TESTED:], labels[_TESTED:], _RECIPE)
    agreement = (head(vectors[:_TESTED]).argmax(1) == labels[:_TESTED]).mean()
    print(f"tags: {agreement:.1%} as the teacher's, on {_TESTED} other English tokens")
    return head


def _examples(texts: list[str], nlp: spacy.Language, encoder: Encoder) -> Iterator[tuple]:
    for doc, encoding in zip(nlp.pipe(texts), encoder.encode(texts), strict=True):
        tags = {at: token.pos_ for token in doc for at in range(token.idx, token.idx + len(token))}
        for span, vector in zip(encoding.spans, encoding.vectors, strict=True):
            tag = tags.get(span.start)
            yield vector, TAGS.index(tag) if tag in TAGS else 0
