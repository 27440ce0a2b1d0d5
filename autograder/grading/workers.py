"""Where submissions are marked: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from autograder.errors import CourseError


class LocalWorkers:
    """If one process dies the pool is lost, with every job in it. The next job starts a new one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), _settle_in)

    def submit(self, job: Callable[..., Any], *args: Any) -> Future[Any]:
        try:
            return self.pool.submit(job, *args)
        except BrokenProcessPool:
            self.pool = self._new_pool()
            return self.pool.submit(job, *args)

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)


def _settle_in() -> None:
    """Leave Ctrl-C to the grader, and end when it does, however it ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class ClusterWorkers:
    """Dask runs a lost worker's jobs again elsewhere. A job carries all that it needs."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CourseError('--scheduler needs Dask: run pip install ".[cluster]"') from None
        try:
            self.client = Client(address, timeout=15, set_as_default=False)
            self.client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise CourseError(f"no Dask scheduler with workers at {address}: {error}") from None
        self.count = len(self.client.nthreads())
        self.executor = self.client.get_executor(pure=False)

    def submit(self, job: Callable[..., Any], *args: Any) -> Future[Any]:
        return self.executor.submit(job, *args)

    def close(self) -> None:
        self.client.close()


Workers = LocalWorkers | ClusterWorkers


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = ClusterWorkers(scheduler) if scheduler else LocalWorkers(jobs or min(cores or 1, 60))
    try:
        yield workers
    finally:
        workers.close()
