"""`treecourse export`."""

from pathlib import Path

from autograder.commands.shared import say, syllabus
from autograder.course import Course
from autograder.errors import CourseError
from autograder.exercises import ASSIGNMENTS
from autograder.grading import batch, exporting
from autograder.grading.pages import write_pages
from autograder.grading.standings import standings
from autograder.lms import fill_sheet, plain_csv


def run(
    assignment: str,
    course: Path,
    output: Path,
    sheet: Path | None = None,
    column: str | None = None,
    overwrite: bool = False,
    force: bool = False,
) -> None:
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise CourseError(f"an export is CSV, which spreadsheets open: name it {output.stem}.csv")
    opened = Course.open(course)
    with batch.locked(opened):
        master = batch.read_master(opened, assignment, syllabus(assignment))
        everybody = standings(opened, master)
        if not everybody:
            raise CourseError(
                f"nothing has been graded for {assignment}; run treecourse grade first"
            )
        results = [exporting.as_result(standing) for standing in everybody]
        warnings = exporting.warnings(opened, master, everybody)
        if sheet:
            filled = fill_sheet(
                sheet.read_bytes(), assignment, results, column, overwrite, ASSIGNMENTS
            )
            content, count, warnings = filled.content, filled.filled, warnings + filled.warnings
        else:
            content, count = plain_csv(results, [item.name for item in master.items]), len(results)
        in_place = sheet is not None and output.resolve() == sheet.resolve()
        exporting.save(opened, output, content, force or in_place)
        write_pages(opened, master, everybody)
    print(f"Wrote {output}. Students: {count}.")
    for line in warnings:
        say(f"  {line}")
    print(f"Feedback, with your comments: {opened.feedback_zip(assignment)}")
