"""Time the agent against plain prompting: one model, one back end, no reply cache.

The model and knowledge come from the usual settings, such as EXPLICITATE_BASE_URL.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from wikiexpl import pairs

from explicitate import Explicitator, Settings
from explicitate.llm.lazy import LazyModel

WARM_UP = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wikiexpl/")
    parser.add_argument("--knowledge", type=Path, action="append")
    parser.add_argument("-n", type=int, default=100, help="pairs to time")
    options = parser.parse_args()

    rows = pairs(options.data)
    settings = Settings.load(cache=False, online=False, knowledge=options.knowledge)
    model = LazyModel(settings)
    seconds = {}
    print("| System | Seconds | Edits | Of them replacing | Model calls | Tokens read | Written |")
    print("|---|---|---|---|---|---|---|")
    for system in ("agent", "plain"):
        explicitator = Explicitator(settings, language_model=model, system=system)
        # Other sentences load the models, so that neither system is charged for that.
        explicitator.run(rows[-WARM_UP:])
        before, start = replace(model.usage), time.perf_counter()
        results = explicitator.run(rows[: options.n])
        seconds[system] = time.perf_counter() - start
        edits = [edit for result in results for edit in result.edits]
        cells = [
            system,
            f"{seconds[system]:.1f}",
            len(edits),
            sum(edit.style == "replace" for edit in edits),
            model.usage.requests - before.requests,
            model.usage.tokens_read - before.tokens_read,
            model.usage.tokens_written - before.tokens_written,
        ]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(
        f"\nThe agent is {seconds['plain'] / seconds['agent']:.2f} times as fast on {model.name}."
    )


if __name__ == "__main__":
    main()
