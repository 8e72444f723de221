"""The baseline: ask the model to rewrite the text. None of the agent's promises hold for it."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from explicitate import prompts
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Ranges, Segment, Span, batches
from explicitate.core.taxonomy import Style
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.rewrite import Rewriting, rewrite

_TOKEN = re.compile(r"\w+|\W")


class PlainRewriter:
    def __init__(self, model: LanguageModel, batch_size: int) -> None:
        self._model = model
        self._batch_size = batch_size

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        for batch in batches(segments, self._batch_size):
            jobs = [Rewriting(_instruction(s), s.translation, s.audience.language) for s in batch]
            for segment, rewritten in zip(batch, rewrite(jobs, self._model), strict=True):
                text = segment.translation
                if rewritten is None:
                    yield Result.failed(text, "the model gave no whole reply")
                else:
                    protected, edits = Ranges(segment.protected), diff(text, rewritten)
                    free = [e for e in edits if not protected.overlaps(Span(e.start, e.end))]
                    yield Result.of(text, free)


def diff(old: str, new: str) -> list[Edit]:
    """The word-level edits that turn one text into the other."""
    a, b = _TOKEN.findall(old), _TOKEN.findall(new)
    offsets = [0, *accumulate(map(len, a))]
    return [
        Edit(
            start=offsets[i],
            end=offsets[j],
            text="".join(b[k:m]),
            style=Style.ADD if kind == "insert" else Style.REPLACE,
        )
        for kind, i, j, k, m in SequenceMatcher(None, a, b).get_opcodes()
        if kind != "equal"
    ]


def _instruction(segment: Segment) -> str:
    source = segment.source_locale and segment.source_locale.language_name
    return prompts.render("plain", "system", readers=segment.audience, source=source)
