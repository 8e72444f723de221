"""WikiExpl's sentence pairs as input rows: python benchmarks/wikiexpl.py DATA N > rows.jsonl"""

import json
import random
import re
import sys
from pathlib import Path

COUNTRIES = {"france": "fr", "poland": "pl", "spain": "es"}
SPACING = [
    (r" ([,.;:!?%)\]])", r"\1"),
    (r"([(\[]) ", r"\1"),
    (r" ?(['’]) ?s\b", r"\1s"),
    (r"\b([dlDL]) ?(['’]) ?", r"\1\2"),
    (r'" (.*?) "', r'"\1"'),
]


def detokenise(tokens: list[str]) -> str:
    text = " ".join(tokens)
    for pattern, replacement in SPACING:
        text = re.sub(pattern, replacement, text)
    return text


def pairs(data: Path) -> list[dict[str, str]]:
    """Each distinct pair once, in a fixed random order."""
    rows = {}
    for country, language in COUNTRIES.items():
        file = data / "wikiexpl" / f"explicitations.{country}.json"
        for index, pair in json.loads(file.read_text(encoding="utf-8"))["candidates"].items():
            translation = detokenise(pair["tgt_toks"])
            rows[translation] = {
                "id": f"{language}-{index}",
                "from": language,
                "source": detokenise(pair["src_toks"]),
                "translation": translation,
            }
    shuffled = list(rows.values())
    random.Random(0).shuffle(shuffled)
    return shuffled


if __name__ == "__main__":
    for row in pairs(Path(sys.argv[1]))[: int(sys.argv[2])]:
        print(json.dumps(row, ensure_ascii=False))
