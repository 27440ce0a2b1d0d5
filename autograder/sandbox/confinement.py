"""The Linux kernel's walls around one process: resource limits, Landlock and seccomp."""

import ctypes
import errno
import math
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Action, CmpOp, Filter

from autograder.sandbox.limits import MB, Limits

# All that computing, importing and using a flat scratch folder takes. So there is no socket, no
# new process, no signal to another, no new folder or link, and no change of owner, mode or time.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    ftruncate unlink unlinkat rename renameat renameat2 stat lstat fstat newfstatat statx statfs
    fstatfs access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir umask
    brk mmap munmap mremap mprotect madvise futex set_robust_list rseq sched_yield membarrier
    sched_getaffinity getcpu rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid exit exit_group
"""
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
HARMLESS_FCNTL = (0, 1, 2, 3, 1030)  # duplicate a descriptor, read its flags, close it on exec
READ = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE


class Confinement:
    """Prepared once, and entered by each forked process."""

    def __init__(self, limits: dict[str, float], readable: list[str] | None, scratch: str) -> None:
        self.limits = Limits(**limits)
        self.files = None if readable is None else _file_rules(readable, scratch)
        self.calls = _call_rules()
        self.prctl = ctypes.CDLL(None).prctl

    def enter(self) -> None:
        self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, amount in (
            (resource.RLIMIT_AS, self.limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, self.limits.files_mb * MB),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (math.ceil(amount), math.ceil(amount)))
        if self.files:
            self.files.restrict()
            self.files.close()
        self.calls.load()


def _file_rules(readable: list[str], scratch: str) -> Ruleset:
    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    for path in readable:
        rules.allow_path(path, READ if Path(path).is_dir() else AccessFS.READ_FILE)
    for folder in {str(Path(path).parent) for path in readable if "-packages" in path}:
        rules.allow_path(folder, AccessFS.READ_DIR)  # `import` lists the folder first
    rules.allow_path(os.devnull, AccessFS.READ_FILE | WRITE)
    rules.allow_path(scratch, READ | WRITE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE)
    return rules


def _call_rules() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in SYSTEM_CALLS.split():
        with suppress(ValueError):  # Arm has no use for the older calls
            rules.allow(name)
    # Older Landlock lets a file that may only be read be emptied, by opening it with O_TRUNC.
    rules.allow("openat", args=[(2, CmpOp.MASKED_EQ, 0, os.O_TRUNC)])
    for mode in (os.O_WRONLY, os.O_RDWR):
        rules.allow("openat", args=[(2, CmpOp.MASKED_EQ, mode, os.O_ACCMODE)])
    for command in HARMLESS_FCNTL:
        rules.allow("fcntl", args={1: command})
    rules.allow("prlimit64", args={2: 0})  # reading a limit
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # the C library then falls back on clone
    rules.errno("ioctl", errno.ENOTTY)
    assert rules.program  # compile it now, not after every fork
    return rules
