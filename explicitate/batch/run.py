"""From an input file to an output file: plan units, work through them, then write."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator

from explicitate import formats
from explicitate.batch.job import Job, resuming
from explicitate.batch.progress import Progress, Unit
from explicitate.batch.summary import Summary
from explicitate.core.errors import InputError
from explicitate.core.files import replacing
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.base import SourceFile, Unreadable
from explicitate.llm.protocol import Usage

log = logging.getLogger(__name__)

Watch = Callable[[Iterable[Result]], Iterator[Result]]
Work = Callable[[Progress, list[Unit], Watch], Usage]
"""Saves each unit's results, in any order, passing them through the watch."""

_HOPELESS_ROWS = 1000


def run_job(
    job: Job,
    work: Work,
    on_start: Callable[[int], None] | None = None,
    on_result: Callable[[Result], None] | None = None,
) -> Summary:
    started = time.monotonic()
    job.check()
    signature = job.signature()
    file = formats.read(job.source, job.defaults)
    with resuming(job.target, signature) as progress:
        summary = Summary(resumed=sum(unit.size for unit in progress.units(done=True)))
        if summary.resumed:
            log.info("Resuming after %s segments.", f"{summary.resumed:,}")
        elif not progress.units(done=False):
            progress.plan(_plausible(file, job), job.defaults.settings.batch_size)
        units = progress.units(done=False)
        if on_start:
            on_start(sum(unit.size for unit in units))
        if units:
            summary.usage = work(progress, units, lambda results: _watched(results, on_result))
        _write(job, file, progress, summary)
        summary.withheld_names = progress.count_names("withheld")
        summary.failed_names = progress.count_names("failed")
    summary.seconds = time.monotonic() - started
    return summary


def _plausible(file: SourceFile, job: Job) -> Iterator[Segment | Unreadable]:
    """The segments, unless none is sound: then the file is at fault, and not some rows."""
    errors: list[str] = []
    has_text = False
    for segment in file.segments:
        if isinstance(segment, Segment):
            has_text = has_text or bool(segment.translation.strip() or segment.source.strip())
        elif not has_text:
            errors.append(segment.error)
            if len(errors) == _HOPELESS_ROWS:
                break
        yield segment
    if errors and not has_text:
        raise InputError(f"{job.source}, {errors[0]}")
    job.check_unchanged()


def _write(job: Job, file: SourceFile, progress: Progress, summary: Summary) -> None:
    job.check_unchanged()
    with replacing(job.target, progress.path.parent) as draft:
        file.write(_watched(progress.results(), summary.add), draft)
        job.check_unchanged()
        if job.report:
            from explicitate.formats.report import write_report

            with replacing(job.report) as page:
                write_report(progress.reviewed(), job.source.name, page)


def _watched(results: Iterable[Result], see: Callable[[Result], None] | None) -> Iterator[Result]:
    for result in results:
        if see:
            see(result)
        yield result
