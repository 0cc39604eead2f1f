"""Checks files in worker processes, so that one that crashes or hangs costs only itself."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from multiprocessing.connection import wait
from typing import Any

from vitrail import processes
from vitrail.check.files import check_file
from vitrail.check.report import Job, Report
from vitrail.problem import Problem
from vitrail.render.gpu import headless

# Starting Python and a GL context is no file's fault, so it has a limit of its own.
_START_S = 120.0


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = processes.SPAWN.Pipe()
        self.process = processes.spawn(_serve, theirs)
        theirs.close()
        self.job: Job | None = None
        self.doing = ""  # the look that a show's rehearsal has reached
        self.deadline = time.monotonic() + _START_S

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def run(jobs: Sequence[Job], workers: int, timeout_s: float) -> Iterator[Report]:
    """One report for each job, as they finish."""
    waiting = deque(jobs)
    pool = [_Worker() for _ in range(min(workers, len(jobs)))]
    try:
        while pool:
            soonest = min(worker.deadline for worker in pool)
            wait([worker.pipe for worker in pool], max(soonest - time.monotonic(), 0))
            for worker in list(pool):
                if not worker.pipe.poll() and time.monotonic() < worker.deadline:
                    continue
                report, is_alive = _answer(worker, timeout_s)
                if isinstance(report, str):
                    worker.doing, worker.deadline = report, time.monotonic() + timeout_s
                    continue
                worker.doing = ""
                if is_alive and waiting:
                    worker.job, worker.deadline = waiting.popleft(), time.monotonic() + timeout_s
                    # If it has just died, the next round finds that out.
                    with suppress(OSError):
                        worker.pipe.send(worker.job)
                else:
                    worker.stop()
                    pool.remove(worker)
                    pool += [_Worker()] if waiting else []
                if report:
                    yield report
    finally:
        for worker in pool:
            worker.stop()


def _answer(worker: _Worker, timeout_s: float) -> tuple[Report | str | None, bool]:
    cause = f"it was stopped after {timeout_s:g} s. `--timeout` allows more."
    if worker.pipe.poll():
        try:
            return worker.pipe.recv(), True
        except (EOFError, OSError):
            cause = "it crashed the graphics driver."
    if worker.job is None:
        raise Problem("a worker process could not be started.")
    place = f"at {worker.doing}, " if worker.doing else ""
    return Report(worker.job.path, error=f"{worker.job.path}: {place}{cause}"), False


def _serve(pipe: Any) -> None:
    gpu, report = cache(headless), None
    with suppress(EOFError, OSError):
        while True:
            pipe.send(report)
            job = pipe.recv()
            try:
                report = check_file(job, gpu, pipe.send)
            except Exception as error:
                report = Report(job.path, error=f"{job.path}: Vitrail failed on it: {error!r}")
            if gpu.cache_info().currsize:
                gpu().trim((), ())
