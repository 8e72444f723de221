"""Systems that tell what a gain is owed to: the choice of names, or the words themselves."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice

from explicitate.core.result import Edit, Result, Skip
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.eval.prefixes import Change
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.glosses.verbatim import plain_glosses
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.languages import language
from explicitate.tools.search import look_up
from explicitate.tools.spot import find_mentions


def every_name(segments: Sequence[Segment], knowledge: KnowledgeBase) -> Iterator[Result]:
    """Each name's likeliest sense, straight from the evidence, whether or not it is needed."""
    code = segments[0].audience.language
    mentions = [find_mentions(s.translation, code, known=knowledge.knows) for s in segments]
    failed = knowledge.fetch({Name(m.text, code) for m in chain(*mentions)}, {code})
    for segment, found in zip(segments, mentions, strict=True):
        edits, skipped, seen = [], [], set()
        for mention in found:
            if mention.text in seen:
                continue
            seen.add(mention.text)
            context = Context.of(mention, language(code), segment.translation)
            start, end = context.span
            if Name(mention.text, code) in failed:
                skipped.append(Skip(start=start, end=end, reason=SkipReason.LOOKUP_FAILED))
            elif gloss := _top_gloss(context, segment, knowledge):
                text = f"{segment.translation[start:end]} ({gloss})"
                edits.append(Edit(start=start, end=end, text=text))
        yield Result.of(segment.translation, edits, skipped)


def _top_gloss(context: Context, segment: Segment, knowledge: KnowledgeBase) -> str | None:
    senses = look_up(knowledge, [context.name], segment.audience.locale, segment.source_locale)
    glosses = (g for s in senses[:1] for g in plain_glosses(s, context, MAX_WORDS[Length.MID]))
    return next((gloss.text for gloss in glosses), None)


def irrelevant(
    texts: Sequence[str], changes: Sequence[Sequence[Change]], seed: int
) -> list[list[Change]]:
    """Wherever a system added words, as many words of its glosses on other names and questions."""
    glosses = [
        (index, text[change.start : change.end], words, change)
        for index, (text, own) in enumerate(zip(texts, changes, strict=True))
        for change in own
        if (words := change.added_words(text))
    ]
    rng = random.Random(seed)
    swapped: list[list[Change]] = [[] for _ in texts]
    for index, name, words, change in glosses:
        donors = [w for i, n, w, _ in glosses if i != index and (not name or n != name)]
        rng.shuffle(donors)
        # A whole gloss of the right length reads best; failing that, one is cut or several joined.
        donors.sort(key=lambda donor: len(donor) != len(words))
        if wording := " ".join(islice(cycle(chain(*donors)), len(words))):
            swapped[index].append(Change(start=change.start, end=change.end, after=f" ({wording})"))
    return swapped
