"""WikiExpl's sentence pairs as input rows: python benchmarks/wikiexpl.py DATA N > rows.jsonl"""

import json
import random
import sys
from pathlib import Path

from explicitate import Settings
from explicitate.eval import wikiexpl


def pairs(data: Path) -> list[dict[str, str]]:
    """In a fixed random order."""
    rows = [
        {"id": e.id, "from": e.language, "source": e.pair.source, "translation": e.pair.translation}
        for e in wikiexpl.read(data, Settings.load().home)
    ]
    random.Random(0).shuffle(rows)
    return rows


if __name__ == "__main__":
    for row in pairs(Path(sys.argv[1]))[: int(sys.argv[2])]:
        print(json.dumps(row, ensure_ascii=False))
