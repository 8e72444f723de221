"""What the source shows about the names of its translation."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from explicitate.core.segment import Segment
from explicitate.core.taxonomy import SkipReason
from explicitate.glosses import existing
from explicitate.languages.words import Word, split_words
from explicitate.survey.case import Case, pending
from explicitate.tools.align import Aligner, Links


def align(cases: list[Case], aligner: Aligner) -> None:
    """Learn each name's source spelling, and whether the translator has added to it."""
    groups = [list(group) for _, group in groupby(pending(cases), lambda case: id(case.segment))]
    groups = [group for group in groups if _needs_alignment(group)]
    texts = [_words(group[0].segment) for group in groups]
    pairs = [([w.text for w in source], [w.text for w in target]) for source, target in texts]
    for group, (source, target), links in zip(groups, texts, aligner.align(pairs), strict=True):
        _read_alignment(group, source, target, links)


def _needs_alignment(cases: list[Case]) -> bool:
    """Not if every name stands in the source as it is, with no noun beside it."""
    source = cases[0].segment.source
    return bool(source.strip()) and any(
        case.name not in source
        or any(case.context.is_nominal(case.context.word(n)) for n in (-1, 1))
        for case in cases
    )


def _words(segment: Segment) -> tuple[list[Word], list[Word]]:
    origin = segment.source_locale.language if segment.source_locale else "xx"
    source = split_words(segment.source, origin)
    return source, split_words(segment.translation, segment.audience.language)


def _read_alignment(
    cases: list[Case], source: list[Word], target: list[Word], links: Links
) -> None:
    segment = cases[0].segment
    origins = defaultdict(list)
    for i, j in links:
        origins[target[j].start].append(source[i])
    starts = [word.start for word in target]
    unaligned = set(starts) - set(origins)
    for case in cases:
        span = case.context.span
        own = starts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        linked = [word for start in own for word in origins.get(start, [])]
        if linked and not case.is_required and existing.is_added_to(case.context, unaligned):
            case.leave(SkipReason.ALREADY_EXPLAINED, "align", "the translator added a word to it")
        elif spelling := _source_spelling(linked, source, segment.source):
            case.source_name = spelling
            case.note("align", f"the source has {spelling!r}")
            if case.context.grammar.capitalises_nouns and case.name == f"{spelling}s":
                case.leave(SkipReason.NO_PLACE, "align", "a genitive takes no gloss")


def _source_spelling(linked: list[Word], source: Sequence[Word], text: str) -> str | None:
    """The aligned words, if they make up one whole name."""
    if not any(word.is_capitalised for word in linked):
        return None
    places = [bisect_left(source, word.start, key=lambda w: w.start) for word in linked]
    first, last = min(places), max(places)
    beside = [*source[max(first - 1, 1) : first], *source[last + 1 : last + 2]]
    if last - first > 2 * len(linked) or any(word.is_capitalised for word in beside):
        return None
    return " ".join(text[source[first].start : source[last].end].split())
