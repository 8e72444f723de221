"""Where a job's units are worked through: in this process, or on Ray."""

from copy import copy
from functools import partial
from importlib.util import find_spec

from explicitate.batch.progress import Progress, Unit
from explicitate.batch.run import Watch, Work
from explicitate.core.errors import InputError
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel, Usage
from explicitate.systems import System


def in_process(system: System, model: LanguageModel, knowledge: KnowledgeBase) -> Work:
    def work(progress: Progress, units: list[Unit], watch: Watch) -> Usage:
        before = copy(model.usage)
        knowledge.take_unfetched()  # Those of earlier calls.
        for unit in units:
            progress.save(unit, watch(system(progress.segments(unit))), knowledge.take_unfetched)
        return model.usage - before

    return work


def on_ray(address: str, workers: int | None, settings: Settings) -> Work:
    if not find_spec("ray"):
        raise InputError("--ray needs an extra: pip install '.[ray]'")
    from explicitate.batch.cluster import work_on_ray

    return partial(work_on_ray, address, workers, settings)
