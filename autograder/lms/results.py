"""A student's marks, and the plain CSV of a class."""

import csv
import io
import re
from dataclasses import dataclass

from autograder.lms.students import Student


@dataclass(frozen=True)
class Result:
    """`note` is for the instructor and `comment` for the student."""

    student: Student
    status: str  # "graded", "needs_review", or "not_graded" with no score
    score: float | None
    max_score: float
    columns: dict[str, float | None]
    note: str
    comment: str


def plain_csv(results: list[Result], columns: list[str]) -> bytes:
    """One row for each result. The byte-order mark tells Excel that the file is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student", "status", "score", "max_score", *map(_one_line, columns), "name", "note"]
    )
    for result in results:
        student = result.student
        marks = [result.score, result.max_score, *map(result.columns.get, columns)]
        writer.writerow(
            [
                _one_line(student.name if student.system == "folder" else student.id),
                result.status,
                *("" if mark is None else written(mark, places=4) for mark in marks),
                _one_line(student.name),
                _one_line(result.note),
            ]
        )
    return text.getvalue().encode("utf-8-sig", errors="replace")


def written(number: float, places: int = 2) -> str:
    """A mark without an exponent or trailing zeros."""
    return f"{number:z.{places}f}".rstrip("0").rstrip(".")


def as_text(text: str) -> str:
    """An apostrophe wherever a spreadsheet could start a formula.

    Where the decimal mark is a comma, Excel starts a new cell at each semicolon.
    """
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", text)


def _one_line(text: str) -> str:
    return as_text(re.sub(r"[\x00-\x1f]+", " ", text))
