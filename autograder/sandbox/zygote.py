"""A process that has done the imports and forks a confined copy of itself on request (Linux).

It never sees a submission: each request is just the two pipes that the copy is to talk on.
"""

import os
import signal
import socket
from typing import Any

from autograder.sandbox import inside
from autograder.sandbox.confinement import Confinement


def main(settings: dict[str, Any]) -> None:
    control = socket.socket(fileno=os.dup(0))
    confinement = Confinement(**settings)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if os.fork() == 0:
            try:
                control.send(b".")  # the kernel attaches this process's id, as the outside sees it
                control.close()
                for stream, pipe in enumerate(pipes):
                    os.dup2(pipe, stream)
                    os.close(pipe)
                confinement.enter()
                inside.main()
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
