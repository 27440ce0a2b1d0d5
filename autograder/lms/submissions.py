"""From all that one student handed in to the files worth grading, best first."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from autograder.errors import CourseError
from autograder.lms.listing import MAX_FILE_BYTES, NOTEBOOK, Entry, unzip
from autograder.lms.students import Student, letters_and_digits

MAX_NOTEBOOKS_IN_ZIP = 100
REUPLOAD = re.compile(r"(?:-(\d{1,2})| ?\((\d{1,3})\))$")


@dataclass(frozen=True)
class File:
    """`read` raises CourseError with the cause, and works while the download is open.

    If a student's notebooks lie in several folders, their names include the folders.
    """

    name: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Submission:
    """The attempt that counts. `submitted` is naive, and `late` is Canvas's mark."""

    student: Student
    files: list[File]
    submitted: datetime | None
    late: bool
    notes: list[str]


@dataclass(frozen=True)
class Upload:
    """What the download says about one entry. The entry's path is the student's own."""

    student: Student
    entry: Entry | None  # None for a receipt, an empty folder or typed text
    submitted: datetime | None = None
    late: bool = False
    serial: int = 0  # higher for a later file of the same attempt
    note: str = ""


def assemble(uploads: list[Upload], assignment: str) -> Submission:
    """The latest of one student's attempts that has a notebook, or else the latest."""
    attempts: dict[tuple[datetime, bool], list[Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: -upload.serial):
        attempts.setdefault((upload.submitted or datetime.min, upload.late), []).append(upload)
    latest_first = [attempts[key] for key in sorted(attempts, reverse=True)]
    contents = [_ranked(attempt, assignment) for attempt in latest_first]
    chosen = next((i for i, found in enumerate(contents) if found and found[0].is_notebook), 0)

    attempt, total = latest_first[chosen], len(attempts)
    notes = list(dict.fromkeys(upload.note for upload in attempt if upload.note))
    if chosen:
        notes.append(f"attempt {total - chosen} of {total}, because no later one has a notebook")
    elif total > 1:
        notes.append(f"the latest of {total} attempts")
    entries = contents[chosen] + _sent_apart(contents, chosen)
    scattered = len({entry.parts[:-1] for entry in entries if entry.is_notebook}) > 1
    files = [
        File(
            "/".join(entry.parts) if scattered and entry.is_notebook else entry.name,
            partial(entry.read, MAX_FILE_BYTES),
        )
        for entry in entries
    ]
    return Submission(attempt[0].student, files, attempt[0].submitted, attempt[0].late, notes)


def _sent_apart(contents: list[list[Entry]], chosen: int) -> list[Entry]:
    """What came in attempts that have no notebook, such as a helper that had been forgotten."""
    if not any(entry.is_notebook for entry in contents[chosen]):
        return []
    apart = [found for found in contents if not any(entry.is_notebook for entry in found)]
    return [entry for found in apart for entry in found]


def stem(entry: Entry) -> str:
    """The name of a notebook or a zip without its ending."""
    return entry.name[:-4] if entry.is_zip else NOTEBOOK.sub("", entry.name)


def _original_name(entry: Entry) -> str:
    """The stem, comparable and without the number that a second upload gains."""
    return letters_and_digits(REUPLOAD.sub("", stem(entry)))


def _ranked(attempt: list[Upload], assignment: str) -> list[Entry]:
    def rank(entry: Entry) -> tuple[object, ...]:
        number = REUPLOAD.search(stem(entry))
        return (
            not entry.is_notebook,
            not entry.is_zip,
            letters_and_digits(assignment) not in letters_and_digits(stem(entry)),
            -int(number[1] or number[2]) if number else 0,
            _original_name(entry) != letters_and_digits(assignment),
            len(entry.parts),
        )

    handed_in = [upload.entry for upload in attempt if upload.entry]
    files = [file for entry in handed_in for file in _opened(entry) if not file.is_folder]
    proper = [file for file in files if not stem(file).endswith("-checkpoint")]
    return sorted(proper if any(file.is_notebook for file in proper) else files, key=rank)


def _opened(entry: Entry) -> list[Entry]:
    """A zip's contents; a bad zip stays, as a file whose `read` says what is wrong."""
    if not entry.is_zip:
        return [entry]
    try:
        inside = unzip(entry)
    except CourseError as error:
        return [replace(entry, read=partial(_refuse, str(error)))]
    if sum(file.is_notebook for file in inside) > MAX_NOTEBOOKS_IN_ZIP:
        cause = f"{entry.name} holds too many notebooks: the limit is {MAX_NOTEBOOKS_IN_ZIP}"
        return [replace(entry, read=partial(_refuse, cause))]
    return [replace(file, parts=(*entry.parts, *file.parts)) for file in inside]


def _refuse(cause: str, _limit: int) -> bytes:
    raise CourseError(cause)
