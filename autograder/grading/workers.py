"""Grading a class in processes on this machine, or on a Dask cluster.

No submission can stop another.
"""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from autograder.assignment.notebook import HandedInFile
from autograder.errors import CourseError
from autograder.grading.assessing import assess
from autograder.grading.job import Assessment, Job
from autograder.remembering import code_version

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # for the cluster's first worker to appear
SAME_CODE = "the cluster needs the same treecourse as this machine"


class LocalWorkers:
    """If one process dies the pool is lost, with every task in it. The next starts a new one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.pool = self._new_pool(is_first=True)

    def _new_pool(self, is_first: bool = False) -> ProcessPoolExecutor:
        """A fork need not import everything again, but is safe only before any thread starts."""
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork and is_first else "spawn")
        return ProcessPoolExecutor(self.count, context, _settle_in)

    def submit(self, task: Callable[..., Any], *args: Any) -> Future[Any]:
        try:
            return self.pool.submit(task, *args)
        except BrokenProcessPool:
            self.pool = self._new_pool()
            return self.pool.submit(task, *args)

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)


def _settle_in() -> None:
    """Leave Ctrl-C to the grader, and end when it does, however it ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what came with the fork is never garbage, and is slow to search
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class ClusterWorkers:
    """Dask runs a lost worker's tasks again elsewhere. A task carries all that it needs."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CourseError('--scheduler needs Dask: run pip install ".[cluster]"') from None
        for name in ("distributed", "distributed.client"):  # they log a lost link as a traceback
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        self.address = address
        with ExitStack() as on_failure:
            try:
                self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
                on_failure.callback(self.close)
                self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except (OSError, ValueError) as error:
                raise CourseError(f"no Dask scheduler with workers at {address}: {error}") from None
            self._require_our_code()
            on_failure.pop_all()
        self.count = max(1, len(self.client.nthreads()))
        self.executor = self.client.get_executor(pure=False)

    def _require_our_code(self) -> None:
        try:
            self.client.run_on_scheduler(code_version)
            versions = self.client.run(code_version)
        except Exception as error:  # Dask passes on a failed import as a plain Exception
            raise CourseError(f"{SAME_CODE}: {error}") from None
        if others := [worker for worker, found in versions.items() if found != code_version()]:
            raise CourseError(f"{SAME_CODE}, and it differs on {', '.join(others)}")

    def submit(self, task: Callable[..., Any], *args: Any) -> Future[Any]:
        if self.client.status != "running":
            raise CourseError(f"the scheduler at {self.address} has gone. Run it again to go on")
        # As a partial, so that Dask does not search the arguments for tasks.
        return self.executor.submit(_on_our_code, code_version(), partial(task, *args))

    def close(self) -> None:
        self.client.close()


def _on_our_code(version: str, task: Callable[[], Any]) -> Any:
    """A worker may join after the start."""
    if version != code_version():
        raise CourseError(f"{SAME_CODE}, and it differs on {socket.gethostname()}")
    return task()


Workers = LocalWorkers | ClusterWorkers


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = ClusterWorkers(scheduler) if scheduler else LocalWorkers(jobs or min(cores or 1, 60))
    try:
        yield workers
    finally:
        workers.close()


Owner = TypeVar("Owner")  # whatever the caller knows a student by


def assess_all(
    job: Job, workers: Workers, owners: list[Owner], files_of: Callable[[Owner], list[HandedInFile]]
) -> Iterator[tuple[Owner, Assessment, bool]]:
    """Each owner with their marking, and whether it is lasting: false if the grader failed.

    Work on which it fails is tried again at the end, alone, so that it takes no other with it.
    """
    waiting, again = deque(owners), []
    running: dict[Future[Assessment], Owner] = {}
    while waiting or running:
        while waiting and len(running) < 2 * workers.count:
            owner = waiting.popleft()
            running[workers.submit(assess, job, files_of(owner))] = owner
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            owner = running.pop(future)
            if future.cancelled() or future.exception():
                again.append(owner)
            else:
                yield owner, future.result(), True
    for owner in again:
        try:
            assessment = workers.submit(assess, job, files_of(owner)).result()
        except CourseError:
            raise  # the sandbox has gone, which is no student's doing
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            yield owner, Assessment(f"the grader failed on this work ({cause})"), False
        else:
            yield owner, assessment, True
