"""Scripted stand-ins for the fitted need and link scores."""

from explicitate.core.taxonomy import SkipReason
from explicitate.pipeline.need import WHY_NOT, Need


def need(site, link, distance, bias=0):
    """Readers know common names and their own country's. A noun before a name explains it."""
    is_common = distance.is_one_word and (distance.audience.zipf or 0) >= 3.6 + bias
    is_at_home = distance.audience.hops == 1 and distance.source.hops != 1
    reasons = {
        SkipReason.REPEAT: site.follows_full_name,
        SkipReason.FAMILIAR: is_common or is_at_home or site.lang.is_common_name(site.name),
        SkipReason.ALREADY_EXPLAINED: site.mention.token(-1).tag == "NOUN",
    }
    reason = next((reason for reason, holds in reasons.items() if holds), None)
    probability = 0.01 if reason and not site.is_required else 0.9
    against = dict.fromkeys(WHY_NOT.values(), 0.0) | {reason or SkipReason.MINOR: 1 - probability}
    return Need(probability, against, distance)


def link(head, rows):
    """The prior takes a spelling, a label first, and is never certain. A reading must agree."""
    if head == "link":
        return [
            (2 if row["prior"] > 0 or row["proposed"] else -4)
            + (1 if row["same noun"] else -4)
            - 3 * row["other country"]
            + row["prior"] / 10
            for row in rows
        ]
    spellings = ("exact", "source spelling", "full name", "surname", "inflected")
    return [
        1.2 + row["exact"] / 4 + row["label"] / 4 + row["source's language"] / 8
        if any(row[spelling] for spelling in spellings) and not row["other case"]
        else -4
        for row in rows
    ]
