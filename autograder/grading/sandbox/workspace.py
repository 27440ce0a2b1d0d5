"""The files of one sandbox: a library to import from, and a scratch folder to work in."""

import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from filelock import FileLock

from autograder import files
from autograder.grading.sandbox import visible_files

PREFIX = "treecourse-"


class TemporaryFolder:
    """It is locked while in use. The system lifts the lock however its holder ends."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
        lock = FileLock(self.path / "lock", thread_local=False)
        lock.acquire()
        (self.path / "claimed").touch()
        self.remove = weakref.finalize(self, _remove, self.path, lock)
        for other in self.path.parent.glob(f"{PREFIX}*"):
            with suppress(OSError):  # it is in use, or another grader is clearing it
                if other != self.path and other.lstat().st_uid == self.path.stat().st_uid:
                    _clear_if_abandoned(other)


def _clear_if_abandoned(folder: Path) -> None:
    if (folder / "claimed").exists():  # or it is not ours, or is about to be locked
        lock = FileLock(folder / "lock")
        lock.acquire(blocking=False)
        _remove(folder, lock)


def _remove(folder: Path, lock: FileLock) -> None:
    """The mark goes last, so that a folder which is left half removed is still known."""
    for path in folder.glob("*/"):
        shutil.rmtree(path, ignore_errors=True)
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)


RUN_INSIDE = (
    "runtime/**/*",
    "grading/__init__",
    "grading/sandbox/__init__",
    "grading/sandbox/bridge",
    "grading/sandbox/copies",
    "grading/sandbox/messages",
    "grading/sandbox/showing",
    "grading/sandbox/server",
    "grading/sandbox/zygote",
)
PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR")
FIXED_VARIABLES = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
}


class Workspace:
    def __init__(self, library: dict[str, bytes]) -> None:
        self._folder = TemporaryFolder()
        self.home = self._folder.path  # only the two folders below can be seen from inside
        self.library, self.scratch = self.home / "library", self.home / "scratch"
        self.scratch.mkdir()
        _write_all(self.library, library)
        _copy_our_code(self.library)

    def lay_out(self, given: dict[str, bytes]) -> None:
        """Leave only these files in the scratch folder. Their paths may have folders."""
        for path in self.scratch.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
        _write_all(self.scratch, given)

    def environment(self) -> dict[str, str]:
        passed_on = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        return passed_on | dict.fromkeys(SCRATCH_VARIABLES, str(self.scratch)) | FIXED_VARIABLES

    def python_arguments(self, code: str) -> list[str]:
        """For a Python that finds our packages in the library, and not where they are installed."""
        paths = [str(self.library), *visible_files.import_path()]
        return ["-S", "-P", "-c", f"import sys; sys.path[:0] = {paths!a}; {code}"]


def _copy_our_code(library: Path) -> None:
    """With the files' times and compiled forms, so that Python need not compile them again."""
    sources = [path for name in RUN_INSIDE for path in files.HOME.glob(f"autograder/{name}.py")]
    compiled = [s.parent / "__pycache__" / Path(cache_from_source(str(s))).name for s in sources]
    for path in filter(Path.exists, sources + compiled):
        copy = library / path.relative_to(files.HOME)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)


def _write_all(folder: Path, contents: dict[str, bytes]) -> None:
    for name, content in contents.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
