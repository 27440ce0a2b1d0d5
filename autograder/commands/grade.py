"""`treecourse grade`."""

from collections import Counter
from pathlib import Path

from autograder.commands.shared import say, syllabus
from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading import batch
from autograder.grading.workers import open_workers


def run(
    assignment: str,
    download: Path | None,
    course: Path,
    student: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: str = "best",
) -> None:
    opened, content = Course.open(course), syllabus(assignment)
    if student is not None and download is None:
        raise CourseError("--student goes with a single notebook")
    with batch.locked(opened):
        master = batch.read_master(opened, assignment, content)
        paper = batch.set_paper(opened, master, content, sandbox, [download] if download else [])
        with open_workers(jobs, scheduler) as workers:
            done = batch.grade(opened, paper, workers, download, student)
        from autograder.grading import exporting, pages, standings  # these import nbgrader

        everybody = standings.standings(opened, master)
        pages.write_pages(opened, master, everybody)
    counts = Counter(standing.status for standing in everybody)
    print(f"Marked {done.marked}, unchanged {done.unchanged}. Sandbox: {done.sandbox}.")
    print(", ".join(f"{counts[name]} {name}" for name in ("graded", "needs_review", "not_graded")))
    for line in done.notes + exporting.warnings(opened, master, everybody):
        say(f"  {line}")
    print(f"Report:   {opened.report(assignment)}\nFeedback: {opened.feedback_zip(assignment)}")
