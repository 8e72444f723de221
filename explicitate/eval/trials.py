"""From the names and files on a command line to each system's version of the questions."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from explicitate.api import Explicitator
from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Length
from explicitate.eval import controls
from explicitate.eval.outputs import read_outputs
from explicitate.eval.prefixes import read_edits
from explicitate.eval.provenance import MeteredModel, describe_system, file_digest
from explicitate.eval.run import Reading, Trial
from explicitate.knowledge.base import KnowledgeBase

log = logging.getLogger(__name__)

NONE, EVERY_NAME, IRRELEVANT = "none", "every-name", "irrelevant"
_OURS = {
    "agent": {"system": "agent"},
    **{f"agent:{length}": {"system": "agent", "length": length} for length in Length},
    "rules": {"system": "rules"},
    **{f"rules:{length}": {"system": "rules", "length": length} for length in Length},
    "plain": {"system": "plain"},
}
NAMES = (*_OURS, NONE, EVERY_NAME, IRRELEVANT)


class Trials:
    """Systems get the segments, by question id, and never the answers."""

    def __init__(
        self,
        segments: Mapping[str, Segment],
        settings: Settings,
        model: MeteredModel,
        knowledge: KnowledgeBase,
    ) -> None:
        self._ids = list(segments)
        self._segments = list(segments.values())
        self._texts = [segment.translation for segment in self._segments]
        self._settings = settings
        self._model = model
        self._knowledge = knowledge

    def unedited(self) -> Trial:
        return Trial(name=NONE, origin="control", readings=[Reading() for _ in self._ids])

    def of(self, systems: Sequence[str], whole_set: Mapping[str, str], seed: int) -> list[Trial]:
        """A trial for each system. Files are checked against the whole set's texts, by id."""
        # Whatever can be wrong with the arguments shows before any model runs.
        trials = {s: self._read(Path(s), whole_set) for s in systems if s not in NAMES}
        names = [trials[system].name if system in trials else system for system in systems]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two systems are named {twice[0]}")
        first = next((system for system in systems if system not in {NONE, IRRELEVANT}), None)
        if first is None and IRRELEVANT in systems:
            raise InputError("irrelevant takes its places from another --system: name one")
        for system in systems:
            if system in _OURS or system == EVERY_NAME:
                log.info("Running %s", system)
                trials[system] = self._run(system)
        trials[NONE] = self.unedited()
        if first and IRRELEVANT in systems:
            trials[IRRELEVANT] = self._irrelevant(trials[first], seed)
        return [trials[system] for system in systems]

    def _read(self, path: Path, whole_set: Mapping[str, str]) -> Trial:
        if not path.exists():
            raise InputError(f"--system {path} is neither a file nor one of {', '.join(NAMES)}")
        outputs = read_outputs(path, whole_set)
        readings = [
            Reading(changes=read_edits(outputs.get(id, []), text), missing=id not in outputs)
            for id, text in zip(self._ids, self._texts, strict=True)
        ]
        return Trial(name=path.stem, origin=f"{path.name}@{file_digest(path)}", readings=readings)

    def _run(self, system: str) -> Trial:
        results: list[Result]
        with self._model.measuring() as cost:
            if system == EVERY_NAME:
                results = list(controls.every_name(self._segments, self._knowledge, self._settings))
                origin = "control"
            else:
                settings = Settings.load(**dict(self._settings) | _OURS[system])
                with Explicitator(settings, language_model=self._model) as explicitator:
                    results = explicitator.run(self._segments)
                origin = describe_system(settings, self._model)
        readings = [
            Reading(changes=read_edits(r.edits, r.translation), failed=not r.complete)
            for r in results
        ]
        return Trial(name=system, origin=origin, readings=readings, cost=cost)

    def _irrelevant(self, original: Trial, seed: int) -> Trial:
        swapped = controls.irrelevant(self._texts, [r.changes for r in original.readings], seed)
        readings = [Reading(changes=changes) for changes in swapped]
        return Trial(name=IRRELEVANT, origin=f"control for {original.name}", readings=readings)
