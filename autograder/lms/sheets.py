"""Filling in the grade sheet that the instructor downloaded, and changing nothing else."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.lms.cells import Cell, number, parse, rewrite
from autograder.lms.listing import MB
from autograder.lms.matching import label, match
from autograder.lms.results import Result, as_text, written
from autograder.lms.rosters import Roster, Seat, find_roster, is_named_after

MAX_SHEET_BYTES = 20 * MB
PROTECTED = {"EX": "is excused", "N/A": "does not have this assignment in Canvas"}


@dataclass(frozen=True)
class FilledSheet:
    """`filled` counts the rows that now hold their student's mark."""

    content: bytes
    filled: int
    warnings: list[str]


def fill_sheet(
    sheet: bytes,
    assignment: str,
    results: list[Result],
    column: str | None = None,
    overwrite: bool = False,
    assignments: Collection[str] = (),
) -> FilledSheet:
    """Write the marks into a Canvas gradebook export or a Moodle grading worksheet.

    A column that is named after another of the course's `assignments` is never guessed at.
    """
    text = _decoded(sheet)
    separator, roster = _recognised(text, assignment, column)
    matched, unmatched = match(roster, results)
    decimal_mark = _decimal_mark(roster, separator)
    scalings: list[str] = []
    warnings, filled = _about_a_guess(roster.guessed_title, assignments), 0
    changes: list[tuple[Cell, str]] = []
    for place, result in matched.items():
        seat, who = roster.seats[place], label(result)
        old = seat.mark.value
        if old.upper() in PROTECTED:
            warnings.append(f"{who}: {PROTECTED[old.upper()]}, so {old} stays.")
            continue
        if result.score is None or result.status == "not_graded":
            warnings.append(f"{who}: not graded, so the row is unchanged.")
            continue
        score, scaling = _scaled(result.score, result.max_score, seat)
        scalings += scaling
        new = written(score).replace(".", decimal_mark)
        if number(old) != number(new):
            if old not in ("", "-") and not overwrite:
                warnings.append(f"{who}: kept the sheet's {old}; --overwrite would write {new}.")
                continue
            changes.append((seat.mark, new))
        filled += 1
        if result.status == "needs_review":
            warnings.append(f"{who}: filled in, but the mark still needs review.")
        if seat.feedback and not seat.feedback.value and result.comment:
            # Moodle stores the comment as HTML.
            changes.append((seat.feedback, as_text(html.escape(result.comment, quote=False))))
    content = rewrite(text, separator, changes).encode(errors="replace")
    return FilledSheet(content, filled, list(dict.fromkeys(scalings + warnings + unmatched)))


def _about_a_guess(title: str, assignments: Collection[str]) -> list[str]:
    for other in assignments:
        if is_named_after(title, other):
            raise CourseError(
                f"the sheet's only assignment, {title!r}, seems to be {other}. "
                "To fill it in all the same, name it with --column"
            )
    return [f"Used the sheet's only assignment, {title!r}."] if title else []


def _scaled(score: float, out_of: float, seat: Seat) -> tuple[float, list[str]]:
    """The score on the sheet's scale, and what the instructor should know about that."""
    maximum = 0 if seat.maximum is None else number(seat.maximum)
    if maximum is None or maximum < 0:
        raise CourseError(f"the sheet's maximum for {seat.name} is {seat.maximum!r}, not a number")
    if not maximum or not out_of:
        return score, [f"The sheet has no maximum to scale to: marks are out of {written(out_of)}."]
    if written(maximum) == written(out_of):
        return score, []
    warning = f"Marks are scaled from {written(out_of)} points to the sheet's {written(maximum)}."
    return score * maximum / out_of, [warning]


def _decoded(sheet: bytes) -> str:
    if len(sheet) > MAX_SHEET_BYTES:
        raise CourseError(f"the sheet is too large: the limit is {MAX_SHEET_BYTES // MB} MB")
    try:
        return sheet.decode()
    except UnicodeDecodeError as error:
        raise CourseError(
            'the sheet is not a UTF-8 CSV file: use it as downloaded, or save it as "CSV UTF-8"'
        ) from error


def _recognised(text: str, assignment: str, column: str | None) -> tuple[str, Roster]:
    for separator in ",;\t":
        if roster := find_roster(parse(text, separator), assignment, column):
            return separator, roster
    raise CourseError(
        "the sheet is neither a Canvas gradebook export (columns Student and ID) nor a Moodle "
        "grading worksheet marked in points (Identifier, Grade, Maximum Grade). "
        "If it is one, its rows or columns were moved or removed, or a quotation mark is not "
        "closed: download it again"
    )


def _decimal_mark(roster: Roster, separator: str) -> str:
    """The one that the sheet's numbers use, or else the one that goes with its separator."""
    for value in [s.maximum or "" for s in roster.seats] + [s.mark.value for s in roster.seats]:
        if decimals := re.search(r"\d([.,])\d+$", value):
            return decimals[1]
    return "," if separator == ";" else "."
