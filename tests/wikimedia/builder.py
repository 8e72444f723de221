"""Invented items in Wikidata's format."""

from explicitate.knowledge.wikimedia.languages import site


def item(id, labels, descriptions=(), *, aliases=(), titles=None, leads=(), editions=0, **claims):
    """An item. Terms are by language, and a bare string is English.

    Each label but `mul` gets an article, unless `titles` says otherwise. `editions` pads the
    sitelinks to that many Wikipedias. A claim is an id, a string, a `statement`, or a list:

        item("Q1", "Vell", "river in Ruritania", P31="Q2", P17=["Q3"], leads="The Vell is...")
    """
    labels = _by_language(labels)
    if titles is None:
        titles = {language: label for language, label in labels.items() if language != "mul"}
    sitelinks = {site(language): title for language, title in _by_language(titles).items()}
    sitelinks |= {f"x{n}wiki": id for n in range(len(sitelinks), editions)}
    return {
        "type": "item",
        "id": id,
        "labels": _terms(labels),
        "descriptions": _terms(_by_language(descriptions)),
        "aliases": {
            language: [{"language": language, "value": text} for text in _listed(texts)]
            for language, texts in _by_language(aliases).items()
        },
        "claims": {
            property: [v if isinstance(v, dict) else statement(v) for v in _listed(values)]
            for property, values in claims.items()
        },
        "sitelinks": {s: {"site": s, "title": t, "badges": []} for s, t in sitelinks.items()},
        "leads": _by_language(leads),  # For the stand-in's Wikipedia; its Wikidata omits them.
    }


def statement(value, rank="normal", **qualifiers):
    """Values are ids, strings, numbers, dates ("+2005-05-00"), "somevalue" or "novalue"."""
    return {
        "type": "statement",
        "rank": rank,
        "mainsnak": _snak(value),
        "qualifiers": {property: [_snak(value)] for property, value in qualifiers.items()},
    }


def _snak(value):
    if value in ("somevalue", "novalue"):
        return {"snaktype": value}
    if isinstance(value, int):
        kind, value = "quantity", {"amount": f"{value:+}", "unit": "1"}
    elif value[0] in "+-":
        precision = 11 - value[-6:].count("-00")
        kind, value = "time", {"time": f"{value}T00:00:00Z", "precision": precision}
    elif value[0] == "Q" and value[1:].isdigit():
        kind, value = "wikibase-entityid", {"entity-type": "item", "id": value}
    else:
        kind = "string"
    return {"snaktype": "value", "datavalue": {"type": kind, "value": value}}


def _by_language(value):
    return {"en": value} if isinstance(value, str | list) else dict(value)


def _listed(value):
    return value if isinstance(value, list) else [value]


def _terms(texts):
    return {language: {"language": language, "value": text} for language, text in texts.items()}
