"""English originals made into translationese: into German, and back."""

import logging
from collections.abc import Iterable, Sequence

from explicitate.classifier.translationese.corpus import ENGLISH
from explicitate.classifier.translationese.squad import Question
from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment, batches
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.translate import translate

_PIVOT = "de"
_CHUNK = 256

log = logging.getLogger(__name__)


def is_english_original(question: Question) -> bool:
    return question.language == ENGLISH and not question.is_translated


def originals(questions: Iterable[Question]) -> list[str]:
    """The texts that want a round trip."""
    return list(dict.fromkeys(q.text for q in questions if is_english_original(q)))


def round_trips(texts: Sequence[str], model: LanguageModel) -> dict[str, str]:
    """By text, without those on which the model failed."""
    done: dict[str, str] = {}
    for chunk in batches(texts, _CHUNK):
        there = _translated(chunk, ENGLISH, _PIVOT, model)
        back = _translated(list(there.values()), _PIVOT, ENGLISH, model)
        done |= {text: back[pivot] for text, pivot in there.items() if pivot in back}
        log.info("Round trips: %s of %s.", f"{len(done):,}", f"{len(texts):,}")
    return done


def _translated(texts: list[str], source: str, target: str, model: LanguageModel) -> dict[str, str]:
    audience, origin = Audience(Locale.parse(target)), Locale.parse(source)
    replies = translate([Segment("", audience, text, origin) for text in texts], model)
    return {text: reply for text, reply in zip(texts, replies, strict=True) if reply}
