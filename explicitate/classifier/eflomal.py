"""Statistical word alignment, as a second vote. eflomal is GPL, and so an extra."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from explicitate.core.errors import InputError
from explicitate.tools.align import Links, WordPair


class EflomalAligner:
    """Learns from the pairs of each call, so it wants thousands of them, in one language pair."""

    def __init__(self) -> None:
        try:
            import eflomal
        except ImportError:
            raise InputError(
                'eflomal is not installed: run pip install ".[eflomal]" in the project\'s folder'
            ) from None
        self._aligner = eflomal.Aligner()

    def align(self, pairs: Sequence[WordPair]) -> list[Links]:
        """The links that both directions agree on."""
        if not pairs:
            return []
        # It cuts lines at white space, which must therefore not be in a word.
        sources, targets = (
            [" ".join("_".join(word.split()) or "_" for word in words) for words in side]
            for side in zip(*pairs, strict=True)
        )
        with TemporaryDirectory() as folder:
            paths = Path(folder, "forward"), Path(folder, "reverse")
            self._aligner.align(sources, targets, *map(str, paths))
            forward, reverse = (path.read_text().splitlines() for path in paths)
        return [_links(a) & _links(b) for a, b in zip(forward, reverse, strict=True)]


def _links(line: str) -> Links:
    return {(int(i), int(j)) for i, j in (link.split("-") for link in line.split())}
