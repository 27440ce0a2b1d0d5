"""Writing files so that a killed process leaves either the old one or the new one."""

import fnmatch
import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

MB = 2**20
HOME = Path(__file__).parent.parent  # where the packages are installed
# What a browser or an LMS adds to the stem of a file that it has seen before: "-1" or " (1)".
REUPLOAD = re.compile(r"(?:-(\d{1,2})| ?\((\d{1,3})\))$")


# What systems, editors and sync tools leave in folders by themselves.
LITTER = [
    *(".*", "~$*", "*~", "#*#", "*.tmp", "*.swp", "*.pyc", "__pycache__", "__MACOSX"),
    *("Thumbs.db", "desktop.ini", "Icon\r"),
]
_LITTER = re.compile("|".join(map(fnmatch.translate, LITTER)), re.IGNORECASE)


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name is nobody's work."""
    return _LITTER.match(name) is not None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def write(path: Path, content: bytes | str) -> None:
    """Replace a file in one step, making its folders if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.part")
    data = content if isinstance(content, bytes) else content.encode(errors="replace")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, data: Any) -> None:
    write(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    """None if there is no such file."""
    return json.loads(path.read_bytes()) if path.exists() else None


def zipped(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files give the same bytes. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, method, compresslevel=1)
    return buffer.getvalue()


def write_zip(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    write(path, zipped(files))


def package_files(*patterns: str) -> dict[str, bytes]:
    """Files of the installed packages, by patterns such as "course_lib/data/*"."""
    return {
        path.relative_to(HOME).as_posix(): path.read_bytes()
        for pattern in patterns
        for path in sorted(HOME.glob(pattern))
        if path.is_file() and "__pycache__" not in path.parts
    }


def whole_library() -> dict[str, bytes]:
    """Both packages, reference and all."""
    return package_files("course_lib/**/*", "autograder/**/*")
