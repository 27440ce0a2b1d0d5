"""Sending a process a request and reading a line back, although it can block either pipe."""

import os
import select
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

CHUNK = 65536


class PolledPipes:
    """It waits on both pipes at once, which grades a few per cent quicker than a thread."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], longest: int) -> None:
        self.requests, self.replies, self.longest = requests, replies, longest
        os.set_blocking(requests.fileno(), False)
        self._unsent, self._received = b"", bytearray()
        self._is_open = True

    def send(self, request: bytes) -> None:
        self._unsent += request
        self._write()

    def receive(self, seconds: float) -> bytes | None:
        """A line, cut off at the longest length. None if there is none within this time."""
        end, searched = time.monotonic() + seconds, 0
        while not (length := self._received.find(b"\n", searched, self.longest) + 1):
            if (searched := len(self._received)) >= self.longest:
                length = self.longest
                break
            if (left := end - time.monotonic()) <= 0:
                return None
            self._wait(left)
        line = bytes(self._received[:length])
        del self._received[:length]
        return line

    def close(self) -> None:
        self.requests.close()
        self.replies.close()

    def _wait(self, seconds: float) -> None:
        poll = select.poll()
        if self._is_open:
            poll.register(self.replies, select.POLLIN)
        if self._unsent:
            poll.register(self.requests, select.POLLOUT)
        for pipe, _event in poll.poll(1000 * seconds):
            if pipe == self.requests.fileno():
                self._write()
            else:
                chunk = os.read(pipe, CHUNK)
                self._received += chunk
                self._is_open = bool(chunk)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self.requests.fileno(), self._unsent) :]
        except BlockingIOError:  # the pipe is full for now
            pass
        except BrokenPipeError:  # the process has ended, or closed its pipe
            self._unsent = b""


class ThreadedPipes:
    """The same for Windows, which cannot wait on a pipe."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], longest: int) -> None:
        self.requests, self.replies, self.longest = requests, replies, longest
        self._to_send: SimpleQueue[bytes | None] = SimpleQueue()  # None ends the talk
        self._received: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._talk, daemon=True).start()

    def send(self, request: bytes) -> None:
        self._to_send.put(request)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._received.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        self._to_send.put(None)

    def _talk(self) -> None:
        while (request := self._to_send.get()) is not None:
            with suppress(OSError):  # the process has ended, or closed its pipe
                self.requests.write(request)
                self.requests.flush()
                line = self.replies.readline(self.longest)
                if line.endswith(b"\n") or len(line) == self.longest:
                    self._received.put(line)
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()


Pipes = PolledPipes if hasattr(select, "poll") else ThreadedPipes
