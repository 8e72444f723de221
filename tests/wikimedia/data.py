"""Real entities and recorded replies, which are kept outside the repository."""

import gzip
import json
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

DATA = Path(__file__).parents[3] / "shared" / "data" / "wikimedia"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data/wikimedia is absent")


def real_items():
    with gzip.open(DATA / "entities.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def body(name):
    return json.loads((DATA / "replies" / "bodies" / f"{name}.json").read_bytes())


def recorded(*keys, **params):
    """The recorded replies that have these top-level keys, and were asked with these parameters."""
    found = [
        reply
        for asked, reply in _recordings()
        if params.items() <= asked.items() and all(key in reply for key in keys)
    ]
    assert found
    return found


@cache
def _recordings():
    found = []
    for path in sorted((DATA / "replies").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for record in map(json.loads, lines):
                query = parse_qsl(urlsplit(record.get("url") or "").query, keep_blank_values=True)
                if isinstance(record["body"], dict):
                    found.append((dict(query) | (record.get("params") or {}), record["body"]))
    return found
