"""Opening a download: find its layout, and sort its files by student."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.folders import Folders, is_one_students, top_level
from autograder.lms.listing import Entry, open_entries, unzip
from autograder.lms.students import hashed_id
from autograder.lms.submissions import Submission, Upload, assemble
from autograder.lms.systems import lms_reader

MAX_WRAPPERS = 5


@dataclass(frozen=True)
class Download:
    """One submission for each student, by id, and the paths of files that belong to nobody."""

    submissions: list[Submission]
    strays: list[str]


@contextmanager
def open_download(path: Path, assignment: str) -> Iterator[Download]:
    """Read an LMS zip, a folder or a notebook. Its files can be read inside the `with` block."""
    with open_entries(path) as entries:
        yield _sort_out(entries, assignment)


def _sort_out(entries: list[Entry], assignment: str) -> Download:
    entries, wrapper, strays = _unwrapped(entries, assignment)
    read = lms_reader(entries, assignment)
    if read is None:
        _refuse_nested_download(entries, assignment)
        folders = Folders(entries, assignment)
        entries = [entry for entry in entries if not folders.is_other_assignment(entry)]
        read = folders.read

    by_student: dict[str, list[Upload]] = {}
    for entry in entries:
        if upload := read(entry):
            by_student.setdefault(upload.student.id, []).append(upload)
        elif not entry.is_folder:
            strays.append(wrapper + "/".join(entry.parts))
    submissions = [assemble(by_student[key], assignment) for key in sorted(by_student)]
    if any(submission.student.system == "brightspace" for submission in submissions):
        strays = [stray for stray in strays if stray != f"{wrapper}index.html"]
    return Download(_distinct(submissions), sorted(strays))


def _unwrapped(entries: list[Entry], assignment: str) -> tuple[list[Entry], str, list[str]]:
    """The entries inside any folders that only wrap the class; that path; the files beside it."""
    wrapper, strays = "", []
    for _ in range(MAX_WRAPPERS):
        top = top_level(entries)
        inside = [replace(e, parts=e.parts[1:]) for e in entries if len(e.parts) > 1]
        if len(top) != 1 or not inside or lms_reader(entries, assignment):
            break
        if not lms_reader(inside, assignment) and is_one_students(inside, assignment):
            break
        strays += [wrapper + entry.name for entry in entries if entry.parts[0] not in top]
        entries, wrapper = inside, f"{wrapper}{top.pop()}/"
    return entries, wrapper, strays


def _refuse_nested_download(entries: list[Entry], assignment: str) -> None:
    """An LMS's zip or folder, alone or nearly so, would pass for one student's many notebooks."""
    top = top_level(entries)
    for name in sorted(top) if len(top) <= 2 else []:
        own = [entry for entry in entries if entry.parts[0] == name]
        inside = [replace(entry, parts=entry.parts[1:]) for entry in own if len(entry.parts) > 1]
        if not inside and own[0].is_zip:
            with suppress(CourseError):
                inside = unzip(own[0])
        if read := lms_reader(inside, assignment):
            uploads = filter(None, map(read, inside))
            if len({upload.student.id for upload in uploads}) > 1:
                raise CourseError(f"{name} is a whole download: give the path of that itself")


def _distinct(submissions: list[Submission]) -> list[Submission]:
    """Windows and macOS would store Ana and ana in one folder, so Ana's id gains a hash."""
    taken = Counter(submission.student.id.casefold() for submission in submissions)
    return [
        replace(s, student=replace(s.student, id=hashed_id(s.student.id)))
        if taken[s.student.id.casefold()] > 1 and s.student.id != s.student.id.casefold()
        else s
        for s in submissions
    ]
