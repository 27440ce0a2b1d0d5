"""Time, memory, files and output. No limit depends on how busy the machine is."""

import os
from contextlib import ExitStack

import psutil
import pytest

from autograder.errors import CourseError
from autograder.grading.sandbox import clock
from autograder.grading.sandbox.kinds import Stopped
from autograder.grading.sandbox.messages import Reports, RunCases
from tests.sandbox.trying import attempt, error_of, needs_linux, opened

TEN_MB = "bytes(10 * 2**20)"
TOO_MANY_BYTES = {
    "open temporary files": (
        "held = [tempfile.TemporaryFile() for _ in range(20)]\n"
        f"for file in held: file.write({TEN_MB})"
    ),
    "files that are gone again": f"for _ in range(2): tempfile.TemporaryFile().write({TEN_MB})",
    "named files": f"for name in 'ab': open(name, 'wb').write({TEN_MB})",
    "in a given folder": f"for name in 'ab': open('data/' + name, 'wb').write({TEN_MB})",
}
WORK = (
    "def work():\n"
    "    until = time.process_time() + 0.3\n"
    "    while time.process_time() < until: pass\n"
)
IN_A_THREAD = (
    "from concurrent.futures import ThreadPoolExecutor\nThreadPoolExecutor().submit(work).result()"
)


@pytest.fixture(scope="module")
def brief(library):
    return opened(library, "best", seconds=0.5)


def test_memory(sandbox):
    assert not attempt(sandbox, "bytes(100 * 2**20)")
    assert attempt(sandbox, "bytes(400 * 2**20)") == "MemoryError"


@pytest.mark.parametrize("way", TOO_MANY_BYTES)
def test_writing_too_much_is_stopped(sandbox, way):
    with pytest.raises(Stopped, match="crash"):
        attempt(sandbox, TOO_MANY_BYTES[way], {"data/given": b""})


def test_no_file_can_grow_past_the_limit_or_be_written_unseen(sandbox):
    assert attempt(sandbox, "open('f', 'wb').truncate(17 * 2**20)") == "OSError"
    mapped = "import mmap; f = open('f', 'w+b'); f.truncate(9); mmap.mmap(f.fileno(), 9)"
    assert attempt(sandbox, mapped) == "PermissionError"


def test_given_files_do_not_count(sandbox):
    source = f"open('f', 'wb').write({TEN_MB}); time.sleep(0.1)"
    assert not attempt(sandbox, source, {"given": bytes(10 * 2**20)})


def test_answers_do_not_count_as_files_but_have_a_limit_each(library):
    with opened(library, "best", files_mb=0.1, output_mb=0.1).start({}) as process:
        assert not error_of(process, "f = lambda n: 'x' * n")
        for _case in range(5):
            assert process.ask(RunCases("f", [[[90_000], [1]]], 1.0), Reports).outcomes[0]["values"]
        with pytest.raises(Stopped, match="crash"):
            process.ask(RunCases("f", [[[110_000], [1]]], 1.0), Reports)


def test_limits_that_nothing_could_meet_are_refused(library):
    with pytest.raises(CourseError, match=r"\[limits\]"):
        opened(library, "best", memory_mb=10)


ENDLESS = [
    "while True: pass",
    "time.sleep(999)",
    "while True: time.sleep(0.01)",
    "import threading; t = threading.Thread(target=time.sleep, args=[999]); t.start(); t.join()",
    "os.closerange(3, 64); time.sleep(999)",
]


@pytest.mark.parametrize("source", ENDLESS)
def test_computing_and_sleeping_both_use_up_the_time(brief, source):
    with pytest.raises(Stopped, match="timeout"):
        attempt(brief, source)


@pytest.mark.parametrize("source", ENDLESS[:3])
def test_time_is_limited_with_no_sandbox_and_no_sight_of_threads(unconfined, monkeypatch, source):
    """As on macOS and Windows."""
    monkeypatch.setattr(clock, "LinuxClock", clock.PortableClock)
    with unconfined.start({}) as process, pytest.raises(Stopped, match="timeout"):
        error_of(process, source)
    assert process.seconds_used < 3


@needs_linux
@pytest.mark.parametrize("source", ["work()", IN_A_THREAD], ids=["plain", "in a thread"])
def test_a_busy_machine_costs_nothing(brief, source):
    """Work for 0.3 of the 0.5 s allowed, on one core shared with five others."""
    core = [min(os.sched_getaffinity(0))]
    with brief.start({}) as process, ExitStack() as stack:
        psutil.Process(process.child.pid).cpu_affinity(core)
        for _rival in range(5):
            spin = ["sh", "-c", "while :; do :; done"]
            rival = stack.enter_context(psutil.Popen(spin, start_new_session=True))
            stack.callback(rival.kill)
            rival.cpu_affinity(core)
        assert not error_of(process, WORK + source)
        assert process.clock.asleep < 0.1
