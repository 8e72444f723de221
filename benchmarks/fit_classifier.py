"""Fit the bundled feature classifier again, after a change to its features or to the tools."""

import argparse
from contextlib import closing
from pathlib import Path

from explicitate import Settings
from explicitate.classifier import linear
from explicitate.eval import petra, wikiexpl
from explicitate.eval.studies.bench import Bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wikiexpl/ and petra/")
    parser.add_argument("--knowledge", type=Path, action="append")
    options = parser.parse_args()

    settings = Settings.load(knowledge=options.knowledge)
    rows = [row for row in petra.read(options.data, settings.home) if row.marks]
    corpora = {
        "wikiexpl": (wikiexpl.read(options.data, settings.home), "WikiExpl (Han et al. 2023)"),
        "petra": (petra.examples(rows), "PETra (Osmelak et al., arXiv 2511.02721)"),
    }
    with closing(Bench(settings)) as bench:
        for name, (examples, credit) in corpora.items():
            weights = bench.fit(examples)
            weights.provenance = f"{len(examples):,} pairs from {credit}, by {Path(__file__).name}"
            path = Path(linear.__file__).with_name("weights") / f"{name}.json"
            path.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
            print(path)


if __name__ == "__main__":
    main()
