"""A process that has done the imports, and forks a confined copy of itself on request (Linux).

It never sees a submission: it is only handed the two pipes that the copy is to talk on. It has one
copy at a time.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import socket
import sys
from dataclasses import dataclass
from pathlib import Path

from landlock import FSAccess, Ruleset

from autograder.grading.sandbox import server
from autograder.grading.sandbox.messages import Command

MAX_OPEN_FILES = 64
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SECCOMP_MODE_FILTER = 2
INSTRUCTION_BYTES = 8
READ = FSAccess.READ_FILE | FSAccess.READ_DIR
WRITE = FSAccess.WRITE_FILE | FSAccess.TRUNCATE

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


@dataclass
class Plan:
    """Which walls to build. It is made outside, and comes in as JSON."""

    scratch: str
    memory_bytes: int
    file_bytes: int
    call_filter: str  # in hexadecimal
    preloaded: list[str]  # the modules to import
    readable: list[str] | None = None  # for Landlock
    jail: str | None = None  # a folder to make the root of the file system
    user: int = 0  # who to be in the jail


class FilterProgram(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class Walls:
    """Prepared once in the zygote, and entered by each process that it forks."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        instructions = bytes.fromhex(plan.call_filter)
        self.call_filter = FilterProgram(len(instructions) // INSTRUCTION_BYTES, instructions)
        self.file_rules = _file_rules(plan.readable, plan.scratch) if plan.readable else None
        if plan.jail:
            _go_to_jail(plan.jail, plan.user)

    def enter(self) -> None:
        os.chdir(self.plan.scratch)
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
        if self.file_rules:
            self.file_rules.apply()
        for kind, amount in (
            (resource.RLIMIT_AS, self.plan.memory_bytes),
            (resource.RLIMIT_FSIZE, self.plan.file_bytes),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (amount, amount))
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.call_filter))


def _file_rules(readable: list[str], scratch: str) -> Ruleset:
    rules = Ruleset()

    def allow(path: str | Path, access: FSAccess) -> None:
        rules.allow(path, rules=access & rules.restrict_rules)  # an older kernel knows fewer

    for path in readable:
        allow(path, READ if Path(path).is_dir() else FSAccess.READ_FILE)
    for folder in {Path(path).parent for path in readable}:
        if folder.name.endswith("-packages"):
            allow(folder, FSAccess.READ_DIR)  # `import` lists the folder first
    allow(os.devnull, FSAccess.READ_FILE | WRITE)
    allow(scratch, READ | WRITE | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)
    return rules


def _go_to_jail(jail: str, user: int) -> None:
    os.chroot(jail)
    os.chdir("/")
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    _prctl(PR_SET_DUMPABLE, 1)  # or the grader could not see how much a process has written


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"the kernel refused prctl option {option}")


def main(plan_file: str) -> None:
    control = socket.socket(fileno=os.dup(0))
    nothing = os.open(os.devnull, os.O_RDWR)
    plan = Plan(**json.loads(Path(plan_file).read_bytes()))
    server.preload(plan.preloaded)
    server.rehearse()
    walls = Walls(plan)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that no student is blamed for it
    gc.freeze()  # a copy then leaves these objects' pages shared
    child = None
    while True:
        command, pipes, _flags, _address = socket.recv_fds(control, 1, 2)
        if command == Command.START:
            child = os.fork()
            if child == 0:
                _be_the_copy(control, pipes, nothing, walls)
            for pipe in pipes:
                os.close(pipe)
        elif command == Command.POLL and child:
            ended, status, usage = os.wait4(child, os.WNOHANG)
            ending = None
            if ended:
                child, ending = None, [os.waitstatus_to_exitcode(status), usage.ru_maxrss]
            control.send(json.dumps(ending).encode())
        elif command == Command.STOP:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            child = None
            control.send(b"null")
        else:  # the grader has gone
            os._exit(0)


def _be_the_copy(control: socket.socket, pipes: list[int], nothing: int, walls: Walls) -> None:
    try:
        control.send(b"null")
        control.close()
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
            os.close(pipe)
        walls.enter()
        server.main(nothing)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)  # to the log, if a wall could not be built
    finally:
        os._exit(0)
