"""python -m fitting DATA: fit every head again, and print how each fares out of fold.

DATA is the folder that holds `readers/` and `data/`. The link head needs the default model's
readings, which are cached under EXPLICITATE_HOME.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from explicitate.core.settings import DEFAULT_ALIGNER, Settings
from explicitate.llm.encoder import Encoder, Encoding
from explicitate.llm.heads import WEIGHTS
from explicitate.llm.lazy import LazyModel
from fitting import affinity, link, need, quantities, spot, tags
from fitting.corpus import corpora
from fitting.examples import examples
from fitting.folds import Folds


class _Remembering(Encoder):
    """Every head reads the same texts."""

    def __init__(self) -> None:
        super().__init__(DEFAULT_ALIGNER, None)
        self._seen: dict[str, Encoding] = {}

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        new = [text for text in dict.fromkeys(texts) if text not in self._seen]
        self._seen.update(zip(new, super().encode(new), strict=True))
        return [self._seen[text] for text in texts]


def main(data: str) -> None:
    settings, encoder, folds = Settings.load(), _Remembering(), Folds()
    sets = list(corpora(Path(data), settings.home / "fitting"))
    quantities.fit()
    tags.fit(sets, encoder).save(WEIGHTS / "tags.safetensors")
    spot.fit(sets, encoder, folds)
    found = list(examples(sets, encoder, folds))
    affinity.fit(found, encoder, folds)
    link.fit_prior(found, encoder, folds)
    needs = need.fit(found, encoder, folds)
    link.fit_link(link.worth_reading(found, needs), LazyModel(settings), encoder, folds)


if __name__ == "__main__":
    main(*sys.argv[1:])
