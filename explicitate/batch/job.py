"""What is to be run, and where its progress is kept."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock, Timeout

from explicitate import formats
from explicitate.batch.progress import FORMAT_VERSION, Progress
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.core.files import creating, refuse_overwrite, sha256
from explicitate.formats.base import Defaults
from explicitate.knowledge.glossary import glossaries

log = logging.getLogger(__name__)

# Settings that change no result, and those whose files count by their contents.
_IGNORED = {
    *("api_key", "cache", "concurrency", "contact", "model_timeout", "requests_per_minute"),
    *("wikimedia_patience", "wikimedia_timeout", "glossary", "knowledge"),
}


@dataclass(frozen=True)
class Job:
    source: Path
    target: Path
    defaults: Defaults
    report: Path | None = None

    @property
    def inputs(self) -> list[Path]:
        settings, layout = self.defaults.settings, self.defaults.layout
        paths = [self.source, layout.source_file, *glossaries(settings), *settings.knowledge]
        return [path for path in paths if path]

    def check(self) -> None:
        """Refuse now what would otherwise fail, or do harm, at the end."""
        if pipe := next((p for p in self.inputs if p.exists() and not p.is_file()), None):
            raise InputError(f"cannot read {pipe}: it is not a plain file")
        formats.check_output(self.source, self.target, self.defaults.layout)
        refuse_overwrite(self.target, self.inputs)
        if report := self.report:
            refuse_overwrite(report, self.inputs)
            if report.resolve() == self.target.resolve():
                raise InputError(f"the report {report} is the output: choose another path")
            if report.suffix.lower() not in {".html", ".htm"}:
                raise InputError(f"the report is a web page, so {report} must end in .html")
            with creating(report):
                TemporaryFile(dir=report.parent).close()

    def check_unchanged(self) -> None:
        """The text is read more than once, and results must not land on other rows."""
        for path in filter(None, (self.source, self.defaults.layout.source_file)):
            if sha256(path) != self._digests[path]:
                raise InputError(f"{path} changed during the run")

    def signature(self) -> str:
        """Differs between any two runs whose results might."""
        layout, digests = self.defaults.layout, list(self._digests.values())
        facts = [
            [FORMAT_VERSION, version("explicitate"), digests, self.source.suffix.lower()],
            [dict(layout.columns), layout.one_document, self.defaults.audience_is_given],
            self.defaults.settings.model_dump(exclude=_IGNORED),
        ]
        text = json.dumps(facts, sort_keys=True, default=_plain)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @cached_property
    def _digests(self) -> dict[Path, str]:
        return {path: sha256(path) for path in self.inputs}


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


@contextmanager
def resuming(target: Path, signature: str) -> Iterator[Progress]:
    """The progress towards an output, in a private folder beside it that goes on success.

    Progress under another signature stays until then, so a mistyped option loses nothing.
    """
    folder = target.with_name(f".{target.name}.resume")
    with creating(target):
        folder.mkdir(mode=0o700, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise ExplicitateError(f"another run is writing {target}") from None
    try:
        with lock, _opened(folder / f"{signature}.sqlite") as progress:
            yield progress
    except BaseException:
        if not any(folder.glob("*.sqlite")):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _opened(path: Path) -> Iterator[Progress]:
    """If the run fails, its drafts go, and so does progress that holds no result."""
    _remove_drafts(path.parent)
    is_worth_keeping = True
    if not path.exists() and any(path.parent.glob("*.sqlite")):
        log.warning("The input or the settings have changed since the last run: starting anew.")
    try:
        with closing(Progress(path)) as progress:
            try:
                yield progress
            except BaseException:
                if is_worth_keeping := bool(progress.units(done=True)):
                    log.warning("Progress is saved: run the same command to go on.")
                raise
    finally:
        _remove_drafts(path.parent)
        if not is_worth_keeping:
            path.unlink(missing_ok=True)


def _remove_drafts(folder: Path) -> None:
    for draft in folder.glob(".*"):
        draft.unlink()
