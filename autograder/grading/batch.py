"""`treecourse grade`: take the work in, mark what has changed, and write the pages."""

import json
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from tqdm import tqdm

from autograder import files
from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.intake import take_in_download
from autograder.grading.marking import confinement, mark
from autograder.grading.master import Master
from autograder.grading.paper import Marking, Paper, Syllabus
from autograder.grading.rebuilding import rebuilt
from autograder.grading.records import Record, all_records
from autograder.grading.workers import Workers

if TYPE_CHECKING:
    from autograder.grading.gradebook import Entry


@dataclass
class Run:
    sandbox: str
    marked: int
    unchanged: int
    notes: list[str]


def read_master(course: Course, assignment: str, syllabus: Syllabus) -> Master:
    return Master.read(course.source(assignment), syllabus.keys(None).names)


def set_paper(
    course: Course, master: Master, syllabus: Syllabus, sandbox: str, private: list[Path]
) -> Paper:
    beside = sorted(course.source(master.name).parent.iterdir())
    given = {p.name: p.read_bytes() for p in beside if p.is_file() and p.suffix != ".ipynb"}
    code = files.package_files("course_lib/**/*.py", "autograder/**/*.py", "autograder/**/*.mo")
    cells = [(cell.kind, cell.source, cell.grade_id) for cell in master.notebook.cells]
    settings = repr((cells, list(given), course.limits, sandbox == "none")).encode()
    fingerprint = master.scheme + files.digest(
        b"".join([settings, *given.values(), *code.values()])
    )
    hidden = [str(path.resolve()) for path in (course.root, *private)]
    return Paper(master, syllabus, given, course.limits, sandbox, hidden, fingerprint)


@contextmanager
def locked(course: Course) -> Iterator[None]:
    """The system frees the lock when its holder ends, even if that was killed."""
    lock = FileLock(course.root / ".treecourse.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(
            "Another treecourse is at work on this course. Waiting for it to finish...", flush=True
        )
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def grade(
    course: Course, paper: Paper, workers: Workers, download: Path | None, student: str | None
) -> Run:
    """The course must be locked. Each submission is saved whole, so a kill loses nothing."""
    name = paper.master.name
    proofs = [workers.submit(confinement, paper) for _worker in range(workers.count)]
    from autograder.grading.gradebook import open_gradebook  # slow, so while the workers start

    sandbox = ", ".join(sorted({proof.result() for proof in proofs}))
    with open_gradebook(course, paper.master) as book:
        book.follow_source()
        path = download or course.root / "submitted"
        notes = take_in_download(course, paper, path, student) if download or path.exists() else []
        if student is None and (download or notes):
            files.write_json(course.records(name) / "notes.json", notes)
        records, entered = list(all_records(course.records(name))), book.entries()
        if not records:
            raise CourseError(f"nothing to grade: name a download, or put work in {path}")
        to_do = [record for record in records if not _is_done(record, paper, entered)]
        results = _marked(paper, workers, to_do)
        for record, marking, lasting in tqdm(
            results, name, len(to_do), disable=None, unit=" students"
        ):
            before = record.last_marking()[0]
            if not marking.problem:
                book.record(record.receipt, marking, before)
                notebook = course.step("autograded", record.receipt.student.id, name, ".ipynb")
                files.write(notebook, json.dumps(rebuilt(paper.master, marking), indent=1))
                if record.receipt.submitted:
                    files.write(notebook.with_name("timestamp.txt"), record.receipt.submitted)
            elif before:
                marking.answers = before.answers  # what any marks in the gradebook were given for
            record.save_marking(marking, paper.fingerprint if lasting else "")
    return Run(sandbox, len(to_do), len(records) - len(to_do), notes)


def _is_done(record: Record, paper: Paper, entered: dict[str, "Entry"]) -> bool:
    marking, work, fingerprint = record.last_marking()
    if marking is None or (work, fingerprint) != (record.receipt.digest, paper.fingerprint):
        return False
    entry = entered.get(record.receipt.student.id)
    return bool(marking.problem or (entry and entry.agrees_with(marking)))


def _marked(
    paper: Paper, workers: Workers, records: list[Record]
) -> Iterator[tuple[Record, Marking, bool]]:
    """Each record with its marking, and whether another run would come to the same result.

    A job that fails is tried again at the end, alone, so that it takes no other with it.
    """
    waiting, again = deque(records), []
    running: dict[Future[Marking], Record] = {}
    while waiting or running:
        while waiting and len(running) < 2 * workers.count:
            record = waiting.popleft()
            running[workers.submit(mark, paper, record.uploads())] = record
        for job in wait(running, return_when=FIRST_COMPLETED).done:
            record = running.pop(job)
            if job.cancelled() or job.exception():
                again.append(record)
            else:
                yield record, job.result(), True
    for record in again:
        try:
            yield record, workers.submit(mark, paper, record.uploads()).result(), True
        except CourseError:
            raise  # the sandbox has gone, which is no student's doing
        except Exception as error:
            yield record, Marking(f"the grader failed on this work: {error!r}"), False
