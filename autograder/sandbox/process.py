"""The outside's end of one process: ask it something, and stop it if it goes past a limit."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

from autograder.sandbox.limits import MB, Limits

TICK = 0.05
PATIENCE = 60  # times the limit: the last resort, where idling cannot be told from waiting
MAX_FILES = 1000


class Stopped(Exception):
    """The process is gone. The reason is "timeout" or "crash"."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Process:
    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], scratch: Path, limits: Limits
    ) -> None:
        self.process = psutil.Process(pid)
        self.requests, self.replies, self.scratch, self.limits = requests, replies, scratch, limits
        self.start_clock()

    def start_clock(self) -> None:
        """Give the process its full time again."""
        self.started = self.last_seen = self._processor_time()
        self.idle = self.waited = 0.0

    def ask(self, **request: Any) -> dict[str, Any]:
        lines: list[bytes] = []

        def exchange() -> None:
            with suppress(OSError, ValueError):
                self.requests.write(json.dumps(request).encode() + b"\n")
                self.requests.flush()
                lines.append(self.replies.readline(int(self.limits.output_mb * MB)))

        talk = threading.Thread(target=exchange, daemon=True)
        talk.start()
        talk.join(TICK)
        while talk.is_alive():
            self._supervise()
            talk.join(TICK)
        if self._processor_time() - self.started > self.limits.seconds:
            raise Stopped("timeout")
        try:
            return dict(json.loads(lines[0]))
        except (IndexError, ValueError, TypeError, RecursionError):
            raise Stopped("crash") from None

    def _supervise(self) -> None:
        """Time spent waiting for a processor is not counted, so a busy machine costs nothing."""
        try:
            asleep = self.process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
            memory = self.process.memory_info().rss
        except psutil.Error:
            return  # it has ended, and the exchange is about to
        now = self._processor_time()
        self.idle += TICK * (asleep and now == self.last_seen)
        self.last_seen, self.waited = now, self.waited + TICK
        if max(now - self.started + self.idle, self.waited / PATIENCE) > self.limits.seconds:
            raise Stopped("timeout")
        with suppress(OSError):
            sizes = [path.lstat().st_size for path in self.scratch.iterdir()]
            if len(sizes) > MAX_FILES or sum(sizes) > self.limits.files_mb * MB:
                raise Stopped("crash")
        if memory > self.limits.memory_mb * MB:
            raise Stopped("crash")

    def _processor_time(self) -> float:
        try:
            return sum(self.process.cpu_times()[:2])
        except psutil.Error:
            return 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(psutil.Error):
            self.process.kill()

        def close() -> None:  # in a thread, since an unconfined child may still hold a pipe open
            for pipe in (self.requests, self.replies):
                with suppress(OSError):
                    pipe.close()

        threading.Thread(target=close, daemon=True).start()
