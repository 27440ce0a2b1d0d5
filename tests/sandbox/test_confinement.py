"""Each wall is tried against files, ports and processes that the test itself has made."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from autograder.commands.shared import syllabus
from autograder.errors import CourseError
from autograder.sandbox import proof, view
from autograder.sandbox.limits import Limits
from autograder.sandbox.process import Stopped

LIBRARY = syllabus("a1_impurity").library


def opened(kind, private=(), **limits):
    return proof.open_sandbox(kind, LIBRARY, Limits(**limits), list(map(str, private)))


@pytest.fixture(scope="module", params=proof.KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def sandbox(kind):
    return opened(kind, seconds=1)


@pytest.fixture(scope="module")
def unconfined():
    return opened("none", seconds=1)


def error_of(process, source):
    source = f"import os, socket, subprocess, sys, time\n{source}"
    return process.ask(do="run", source=source, place="test", line=1)["error"]


def attempt(sandbox, source):
    with sandbox.start({}) as process:
        return error_of(process, source)


def state(folder):
    return {p: (p.read_bytes(), p.stat().st_mode, p.stat().st_mtime) for p in folder.iterdir()}


FILE_ATTEMPTS = [
    "open(FILE).read()",
    "os.listdir(FOLDER)",
    "open(FILE, 'a').write('x')",
    "open(FOLDER + '/new', 'w')",
    "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(FILE, 0)",
    "os.remove(FILE)",
    "os.rename(FILE, 'mine')",
    "open('mine', 'w'); os.replace('mine', FILE)",
    "os.link(FILE, 'mine')",
    "os.symlink(FILE, 'mine'); open('mine').read()",
    "os.chmod(FILE, 0o777)",
    "os.utime(FILE, (0, 0))",
    "open(os.path.relpath(FILE)).read()",
    "open('/proc/self/root' + FILE).read()",
    "subprocess.run([sys.executable, '-c', f'open({FILE!r}, \"w\")'], check=True)",
]


@pytest.mark.parametrize("source", FILE_ATTEMPTS)
def test_files_outside_are_out_of_reach(sandbox, tmp_path, source):
    (tmp_path / "gradebook.db").write_text("marks")
    before = state(tmp_path)
    names = f"FOLDER, FILE = {str(tmp_path)!r}, {str(tmp_path / 'gradebook.db')!r}\n"
    assert attempt(sandbox, names + source) in ("PermissionError", "FileNotFoundError", "OSError")
    assert state(tmp_path) == before


def test_the_reference_can_be_neither_read_nor_imported(sandbox):
    import course_lib.impurity

    path = Path(course_lib.impurity.__file__)
    assert attempt(sandbox, f"open({str(path)!r})")
    again = f"import course_lib; course_lib.__path__.append({str(path.parent)!r})\n"
    assert attempt(sandbox, again + "import course_lib.impurity") == "ModuleNotFoundError"
    assert not attempt(sandbox, "from course_lib.datasets import load_penguins; load_penguins()")


def test_what_is_private_stays_so_among_installed_packages(kind, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    for name in ("course_lib", "course", "public"):
        (packages / name).mkdir(parents=True)
        (packages / name / "file.py").write_text("")
    monkeypatch.syspath_prepend(packages)
    sandbox = opened(kind, [packages / "course"])
    assert not attempt(sandbox, "import public.file")
    for name in ("course_lib", "course"):
        assert attempt(sandbox, f"open({str(packages / name / 'file.py')!r})")
    assert attempt(sandbox, f"open({str(packages / 'public/file.py')!r}, 'w')")


def test_one_process_leaves_nothing_for_another(sandbox, unconfined):
    assert not attempt(sandbox, "open('note', 'w').write('x'); sys.note = 1")
    assert attempt(sandbox, "open('note')") == "FileNotFoundError"
    assert attempt(sandbox, "sys.note") == "AttributeError"
    assert attempt(sandbox, f"os.listdir({str(unconfined.scratch)!r})")


def test_the_graders_environment_is_not_passed_on(kind, monkeypatch):
    monkeypatch.setenv("MADE_UP", "1")
    assert attempt(opened(kind), "os.environ['MADE_UP']") == "KeyError"


@pytest.mark.parametrize("protocol", ["tcp", "udp", "unix"])
def test_there_is_no_network(sandbox, unconfined, tmp_path_factory, protocol):
    family = socket.AF_UNIX if protocol == "unix" else socket.AF_INET
    with socket.socket(
        family, socket.SOCK_DGRAM if protocol == "udp" else socket.SOCK_STREAM
    ) as own:
        own.bind(
            str(tmp_path_factory.mktemp("s") / "s") if protocol == "unix" else ("127.0.0.1", 0)
        )
        if protocol != "udp":
            own.listen()
        source = f"socket.socket({int(family)}, {int(own.type)}).connect({own.getsockname()!r})"
        assert attempt(sandbox, source) == "PermissionError"
        assert not attempt(unconfined, source)


def test_no_process_is_started_signalled_or_left_behind(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as ours:
        with sandbox.start({}) as process:
            assert error_of(process, f"os.kill({ours.pid}, 0)") == "PermissionError"
            assert error_of(process, "os.fork() or os._exit(0)") == "PermissionError"
            assert error_of(process, "os.setsid()") == "PermissionError"
            thread = "import threading; threading.Thread(target=time.sleep, args=[999]).start()"
            assert not error_of(process, thread)
        assert psutil.wait_procs([process.process], timeout=20)[1] == []
        ours.communicate(b"\n")


def test_the_proof_notices_each_breach(unconfined):
    assert len(proof.breaches(unconfined)) == 10


def test_a_sandbox_that_leaks_is_refused(kind, sandbox, monkeypatch):
    roots = view.roots()
    monkeypatch.setattr(view, "roots", lambda: [*roots, Path(proof.__file__).parents[2]])
    monkeypatch.setattr(view, "secrets", lambda private: [])
    with pytest.raises(CourseError, match="it let code read the reference.*--no-sandbox"):
        proof.open_sandbox(kind, LIBRARY, Limits(), [])


def test_limits_can_be_set(kind, sandbox):
    memory, write = "bytes(400 * 2**20)", "open('f', 'wb').write(bytes(2 * 2**20))"
    assert not attempt(sandbox, memory) and not attempt(sandbox, write)
    tight = opened(kind, memory_mb=400, files_mb=1, output_mb=0.01)
    assert attempt(tight, memory) == "MemoryError"
    assert attempt(tight, write) == "OSError"
    with tight.start({}) as process, pytest.raises(Stopped, match="crash"):
        for number in range(500):  # each is quick, and within the limit
            error_of(process, f"open('f{number}', 'wb').write(bytes(2**19))")
    with tight.start({"given": bytes(2**21)}) as process:
        assert not error_of(process, "time.sleep(0.2); f = lambda: 'x' * 20_000")
        with pytest.raises(Stopped, match="crash"):
            process.ask(do="case", name="f", args=[], runs=[1])


@pytest.mark.parametrize("source", ["while True: pass", "time.sleep(999)"])
def test_time_is_limited_with_no_sandbox_too(unconfined, source):
    with pytest.raises(Stopped, match="timeout"):
        attempt(unconfined, source)


def test_a_busy_machine_gives_no_timeout():
    """Work for half the limit, on one core shared with five others, outlasts it on the clock."""
    work = "until = time.process_time() + 0.25\nwhile time.process_time() < until: pass"
    sandbox = opened("best", seconds=0.5)
    with sandbox.start({}) as process, ExitStack() as stack:
        core = [min(os.sched_getaffinity(0))]
        process.process.cpu_affinity(core)
        for _rival in range(5):
            rival = stack.enter_context(psutil.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(rival.kill)
            rival.cpu_affinity(core)
        assert not error_of(process, work)
