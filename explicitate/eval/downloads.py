"""Public data, from a pinned commit."""

from pathlib import Path
from typing import NamedTuple

import pooch

from explicitate.core.errors import ExplicitateError, InputError

HOST = "https://raw.githubusercontent.com"


class Pinned(NamedTuple):
    repository: str
    commit: str
    path: str
    sha256: str

    def locate(self, data: Path | None, home: Path) -> Path:
        """The file in the user's folder if there is one, or else from upstream."""
        return data / self.path if data else self.fetch(home)

    def fetch(self, home: Path) -> Path:
        """The file, downloaded if this is its first use."""
        url = f"{HOST}/{self.repository}/{self.commit}/{self.path}"
        file = home / "data" / self.path
        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(url, f"sha256:{self.sha256}", file.name, file.parent)
        except OSError as error:
            cause = type(error).__name__
            raise ExplicitateError(f"cannot download {url} ({cause}): pass --data") from None
        except ValueError:
            raise InputError(f"{url} has changed: its SHA-256 is not the pinned one") from None
        return file
