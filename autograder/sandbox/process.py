"""The outside's end of one process: ask it something, and stop it if it goes past a limit."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, Self

import psutil

from autograder.sandbox.limits import MB, Limits

TICK = 0.05
PATIENCE = 60  # times the limit: the last resort, where idling cannot be told from waiting
MAX_FILES = 1000
MAX_DIGITS = 60  # more than any whole number on the wire has


class Stopped(Exception):
    """The process is gone. The reason is "timeout" or "crash"."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Process:
    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], scratch: Path, limits: Limits
    ) -> None:
        self.process = psutil.Process(pid)
        self.scratch, self.limits = scratch, limits
        self.given_bytes, self.looked = sum(self._file_sizes()), time.monotonic()
        self.processor = 0.0
        self.start_clock()
        self.to_send: SimpleQueue[dict[str, Any] | None] = SimpleQueue()  # None ends the talk
        self.received: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._talk, args=(requests, replies), daemon=True).start()

    def start_clock(self) -> None:
        """Give the process its full time again."""
        self.started = self.last_seen = self._processor_time()
        self.idle = self.waited = 0.0

    def time_used(self) -> float:
        """When last looked at. Waiting for a processor is free, so a busy machine costs nothing."""
        return max(self.processor - self.started + self.idle, self.waited / PATIENCE)

    def ask(self, **request: Any) -> dict[str, Any]:
        self.to_send.put(request)
        line = None
        while line is None:
            try:
                line = self.received.get(timeout=TICK)
            except Empty:
                self._count_idling()
            self._enforce_limits()
        try:
            return dict(json.loads(line, parse_int=_whole_number))
        except (ValueError, TypeError, RecursionError):
            raise Stopped("crash") from None

    def _talk(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        """In a thread of its own, since the other end can block either pipe for ever."""
        while (request := self.to_send.get()) is not None:
            line = b""
            with suppress(OSError, ValueError, RecursionError):
                requests.write(json.dumps(request).encode() + b"\n")
                requests.flush()
                line = replies.readline(int(self.limits.output_mb * MB))
            self.received.put(line)
        for pipe in (requests, replies):
            with suppress(OSError):
                pipe.close()

    def _count_idling(self) -> None:
        with suppress(psutil.Error):  # it has ended, and the exchange is about to
            asleep = self.process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
            self.idle += TICK * (asleep and self._processor_time() == self.last_seen)
        self.last_seen = self._processor_time()
        self.waited += TICK

    def _enforce_limits(self) -> None:
        self._processor_time()
        if self.time_used() > self.limits.seconds:
            raise Stopped("timeout")
        if time.monotonic() - self.looked < TICK:
            return
        self.looked, sizes = time.monotonic(), self._file_sizes()
        if len(sizes) > MAX_FILES or sum(sizes) - self.given_bytes > self.limits.files_mb * MB:
            raise Stopped("crash")
        with suppress(psutil.Error):
            if self.process.memory_info().rss > self.limits.memory_mb * MB:
                raise Stopped("crash")

    def _file_sizes(self) -> list[int]:
        sizes = []
        for path in self.scratch.iterdir():
            with suppress(OSError):  # deleted meanwhile
                sizes.append(path.lstat().st_size)
        return sizes

    def _processor_time(self) -> float:
        with suppress(psutil.Error):
            self.processor = sum(self.process.cpu_times()[:2])
        return self.processor

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(psutil.Error):
            self.process.kill()
        self.to_send.put(None)


def _whole_number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError("a number too large to be turned into a float")
    return int(digits)
