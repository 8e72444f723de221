"""Systems that tell what a gain is owed to: the choice of names, or the words themselves."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice

from explicitate.core.result import Edit, Result, Skip
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.eval.names import spot_names
from explicitate.eval.prefixes import Change
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.llm.encoder import Encoder, shared_encoder
from explicitate.pipeline.gloss import MAX_WORDS
from explicitate.pipeline.site import Site
from explicitate.pipeline.word import from_evidence
from explicitate.tools.search import look_up


def every_name(
    segments: Sequence[Segment], knowledge: KnowledgeBase, settings: Settings
) -> Iterator[Result]:
    """Each name's likeliest sense, straight from the evidence, whether or not it is needed."""
    code, encoder = segments[0].audience.language, shared_encoder(settings.device)
    names = spot_names(segments, knowledge, settings)
    failed = knowledge.fetch({Name(site.name, code) for site in chain(*names)}, {code})
    for segment, sites in zip(segments, names, strict=True):
        edits, skipped = [], []
        for site in sites:
            start, end = site.span
            if Name(site.name, code) in failed:
                skipped.append(Skip(start=start, end=end, reason=SkipReason.LOOKUP_FAILED))
            elif gloss := _top_gloss(site, knowledge, encoder):
                text = f"{segment.translation[start:end]} ({gloss})"
                edits.append(Edit(start=start, end=end, text=text))
        yield Result.of(segment.translation, edits, skipped)


def _top_gloss(site: Site, knowledge: KnowledgeBase, encoder: Encoder) -> str | None:
    senses = look_up(
        knowledge, [site.name], site.segment.audience.locale, site.segment.source_locale
    )
    glosses = (
        g for s in senses[:1] for g in from_evidence(s, site, MAX_WORDS[Length.MID], encoder)
    )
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
