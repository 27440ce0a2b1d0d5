"""Each wall is tried against files, ports and processes that the test itself has made."""

import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import course_lib.impurity
from autograder.grading.sandbox import opening, visible_files
from autograder.grading.sandbox.kinds import CannotConfine
from tests.sandbox.trying import attempt, error_of, opened

REFUSED = ("PermissionError", "FileNotFoundError", "OSError")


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
    (tmp_path / "gradebook.db").chmod(0o666)
    tmp_path.chmod(0o777)
    before = state(tmp_path)
    names = f"FOLDER, FILE = {str(tmp_path)!r}, {str(tmp_path / 'gradebook.db')!r}\n"
    assert attempt(sandbox, names + source) in REFUSED
    assert state(tmp_path) == before


def test_the_reference_can_be_neither_read_nor_imported(sandbox):
    path = Path(course_lib.impurity.__file__)
    assert attempt(sandbox, f"open({str(path)!r})")
    again = f"import course_lib; course_lib.__path__.append({str(path.parent)!r})\n"
    assert attempt(sandbox, again + "import course_lib.impurity") == "ModuleNotFoundError"
    assert not attempt(sandbox, "from course_lib.datasets import load_penguins; load_penguins()")


def test_private_files_and_settings_stay_so_among_installed_packages(
    library, kind, tmp_path, monkeypatch
):
    packages = tmp_path / "site-packages"
    for name in ("course_lib", "course", "public"):
        (packages / name).mkdir(parents=True)
        (packages / name / "file.py").write_text("")
    monkeypatch.syspath_prepend(packages)
    (packages / "public" / "link.py").symlink_to(packages / "course" / "file.py")
    (packages / "public" / "file.py").chmod(0o666)
    monkeypatch.setenv("MADE_UP", "1")
    sandbox = opened(library, kind, [packages / "course"])
    assert attempt(sandbox, "os.environ['MADE_UP']") == "KeyError"
    assert attempt(sandbox, f"open({str(packages / 'public/link.py')!r})")
    assert not attempt(sandbox, "import public.file")
    for name in ("course_lib", "course"):
        assert attempt(sandbox, f"open({str(packages / name / 'file.py')!r})")
    assert attempt(sandbox, f"open({str(packages / 'public/file.py')!r}, 'w')")


def test_one_process_leaves_nothing_for_another(sandbox, unconfined):
    assert not attempt(sandbox, "open('note', 'w').write('x'); sys.note = 1")
    assert attempt(sandbox, "open('note')") == "FileNotFoundError"
    assert attempt(sandbox, "sys.note") == "AttributeError"
    assert attempt(sandbox, f"os.listdir({str(unconfined.workspace.scratch)!r})")


def test_the_systems_temporary_folders_are_out_of_reach(sandbox):
    """The file has no name, so nothing is left if this goes wrong."""
    for folder in ("/tmp", "/var/tmp", "/dev/shm"):
        assert attempt(sandbox, f"tempfile.TemporaryFile(dir={folder!r})") in REFUSED


def test_what_honest_code_does_works(sandbox):
    given = {"data/loans.csv": b"1,2", "notes.txt": b""}
    source = (
        "import bz2, decimal, sqlite3, zlib\n"
        "assert open('data/loans.csv').read() == '1,2'\n"
        "open('notes.txt', 'a').write('x'); os.remove('data/loans.csv')\n"
        "print('unseen', file=open(os.devnull, 'w'))\n"
        "with tempfile.TemporaryFile() as file: file.write(b'x'); os.fsync(file.fileno())"
    )
    for _again in range(2):  # each process gets the files afresh
        assert not attempt(sandbox, source, given)
    assert attempt(sandbox, "open('data/loans.csv')") == "FileNotFoundError"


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
        assert not psutil.pid_exists(process.child.pid)
        ours.communicate(b"\n")


def test_the_proof_notices_each_breach(unconfined):
    assert len(opening.breaches(unconfined)) == 10


def test_a_sandbox_that_leaks_is_refused(library, kind, sandbox, monkeypatch):
    roots = [*visible_files.roots(), Path(course_lib.impurity.__file__)]
    monkeypatch.setattr(visible_files, "roots", lambda: roots)
    monkeypatch.setattr(visible_files, "secrets", lambda private: [])
    with pytest.raises(CannotConfine, match="it let code read the reference.*--no-sandbox"):
        opened(library, kind)


def test_every_process_starts_with_no_names_and_the_same_chance(sandbox, unconfined):
    """Those are the first numbers of Python's generator and of NumPy's, with the seed 0."""
    source = (
        "import random, numpy\n"
        "assert random.random() == 0.8444218515250481\n"
        "assert numpy.random.random() == 0.5488135039273248\n"
        "assert 'same' not in globals() and sys.path.count('') == 1"
    )
    for supply in (sandbox, sandbox, unconfined):
        assert not attempt(supply, source)
