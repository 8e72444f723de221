"""Units of work on Ray Data."""

import logging
import math
import os
import pickle
import socket
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
import ray.data
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from explicitate.batch.actors import Coordinator, Worker
from explicitate.batch.progress import Progress, Unit
from explicitate.batch.run import Watch
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.core.settings import Settings
from explicitate.llm.protocol import Usage

# Results come back a block at a time, but Ray is slow to plan very many.
_MOST_BLOCKS = 2000
_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": "fatal"}
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}


def work_on_ray(
    address: str,
    workers: int | None,
    settings: Settings,
    progress: Progress,
    units: list[Unit],
    watch: Watch,
) -> Usage:
    usage = Usage()
    with _connected(address), _coordinator(settings, progress) as coordinator:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        workers, resources = share_out(nodes, workers, settings)
        theirs = {
            "home": settings.home.absolute(),
            "concurrency": max(1, settings.concurrency // workers),
        }
        blocks = min(len(units), _MOST_BLOCKS)
        dataset = ray.data.from_items([u._asdict() for u in units], override_num_blocks=blocks)
        context = dataset.context
        context.enable_progress_bars = context.print_on_execution_start = False
        outcomes = dataset.map(
            Worker,
            fn_constructor_args=(settings.model_copy(update=theirs), coordinator),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(units))),
            **resources,
        )
        for batch in outcomes.iter_batches(batch_size=None, prefetch_batches=0):
            for outcome in map(pickle.loads, batch["outcome"]):
                if isinstance(outcome, Exception):
                    raise outcome
                unfetched = partial(copy, outcome.unfetched)
                progress.save(outcome.unit, watch(outcome.results), unfetched)
                usage += outcome.usage
    return usage


def share_out(
    nodes: Sequence[Mapping[str, float]], workers: int | None, settings: Settings
) -> tuple[int, dict[str, Any]]:
    """The number of workers, and what each reserves, so that all fit even the smallest node."""
    loads_model = settings.system != "rules" and not settings.base_url
    has_gpu = loads_model and settings.device != "cpu" and any(node.get("GPU") for node in nodes)
    kind = "GPU" if has_gpu else "CPU"
    amounts = [node[kind] for node in nodes if node.get(kind)] or [1]
    # On the CPU, one copy of the model uses every core.
    per_node = 1 if loads_model and not has_gpu else math.ceil(min(amounts))
    workers = workers or per_node * len(amounts)
    share = min(amounts) / math.ceil(workers / len(amounts))
    if has_gpu:
        share = min(share, 1)
    # Ray takes fractions only below one.
    return workers, {f"num_{kind.lower()}s": int(share) or math.floor(share * 100) / 100}


@contextmanager
def _connected(address: str) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))  # Where Ray tells of dead workers.
        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            _start(address)
        logger = logging.getLogger("ray.data")
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)
        try:
            yield
        except RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ExplicitateError(f"Ray failed: {cause}") from error


def _start(address: str) -> None:
    if "://" in address:
        raise InputError("Ray Data needs a node of the cluster: run there, with --ray auto")
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, _ENVIRONMENT))
        if address == "local":
            # Ray has no options for these. It would listen on every interface, and its API server
            # asks cloud metadata services where it runs, even with usage statistics off.
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.enter_context(patch("ray._private.node.Node.start_api_server"))
        try:
            if address not in {"auto", "local"}:
                # Ray would keep trying a wrong address for many minutes.
                url = urlsplit(f"//{address}")
                if not (url.hostname and url.port):
                    raise ValueError(address)
                socket.create_connection((url.hostname, url.port), timeout=10).close()
            ray.init(address, **_QUIET)
        except ValueError:
            raise InputError(f"no Ray address {address!r}: use auto, local or HOST:PORT") from None
        except OSError:
            raise ExplicitateError(f"no Ray cluster answers at {address}") from None


@contextmanager
def _coordinator(settings: Settings, progress: Progress) -> Iterator[Any]:
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    options = {"num_cpus": 0, "max_restarts": -1, "max_task_retries": -1}
    actor: Any = ray.remote(Coordinator).options(scheduling_strategy=here, **options)
    coordinator = actor.remote(settings, progress.path, Path.cwd())
    try:
        yield coordinator
    finally:
        ray.kill(coordinator)
