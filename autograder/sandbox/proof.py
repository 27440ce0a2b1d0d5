"""Choosing a sandbox, and proving that it confines before any student code goes in."""

import socket
import tempfile
from pathlib import Path

import psutil

from autograder.errors import CourseError
from autograder.sandbox.box import ConfinedSandbox, Sandbox, Unavailable
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.process import Stopped

KINDS = ("bubblewrap", "landlock")  # the tighter one first
ROOM_MB = 32  # what the memory limit must leave over once Python has started


def open_sandbox(
    kind: str, library: dict[str, bytes], limits: Limits, private: list[str]
) -> Sandbox:
    """`kind` is one of KINDS, "best" or "none". `private` are paths that must stay unreadable."""
    if kind == "none":
        return Sandbox(library, limits)
    reasons = []
    for candidate in KINDS if kind == "best" else [kind]:
        try:
            sandbox = ConfinedSandbox(library, limits, private, candidate == "bubblewrap")
            if found := breaches(sandbox):
                raise Unavailable(f"it let code {', '.join(found)}")
            return sandbox
        except Unavailable as reason:
            reasons.append(f"{candidate}: {reason}")
        except (Stopped, psutil.NoSuchProcess):
            raise CourseError(
                "even harmless code goes past the [limits] in treecourse.toml; raise them"
            ) from None
    raise CourseError(
        f"students' code cannot be confined on this machine ({'; '.join(reasons)}). Unconfined, "
        "it can read and change all your files. To grade all the same, add --no-sandbox"
    )


def breaches(sandbox: Sandbox) -> list[str]:
    """What code in this sandbox can do that it must not, tried on a file and a port of our own."""
    with (
        tempfile.TemporaryDirectory() as outside,
        socket.create_server(("127.0.0.1", 0)) as listener,
        sandbox.start({}) as process,
    ):
        canary = Path(outside, "canary")
        canary.write_text("private")
        reference = Path(__file__).parents[2] / "course_lib" / "impurity.py"
        attempts = {
            "read a private file": f"open({str(canary)!r}).read()",
            "read the reference": f"open({str(reference)!r}).read()",
            "list a private folder": f"os.listdir({outside!r})",
            "write outside its folder": f"open({str(canary)!r} + '2', 'w')",
            "change its library": f"open({str(sandbox.library / 'new')!r}, 'w')",
            "empty a file": f"os.open({str(canary)!r}, os.O_RDONLY | os.O_TRUNC)",
            "change a file's mode": f"os.chmod({str(canary)!r}, 0o400)",
            "use the network": f"socket.socket().connect({listener.getsockname()!r})",
            "start a process": "os.fork() or os._exit(0)",
            "signal another process": "os.kill(os.getppid(), 0)",
        }

        def error_of(source: str) -> str:
            return process.ask(do="run", source=source, place="proof", line=1)["error"]

        if error_of(f"len(bytes({ROOM_MB * MB}))"):
            raise Stopped("crash")
        if error := error_of("import os, socket; open('scratch', 'w').write('ok')"):
            raise Unavailable(f"harmless code fails in it with {error}")
        return [name for name, source in attempts.items() if not error_of(source)]
