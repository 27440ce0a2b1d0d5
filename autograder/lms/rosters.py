"""Where the students and their marks are in a Canvas gradebook or a Moodle grading worksheet."""

import re
from dataclasses import dataclass
from itertools import takewhile

from autograder.errors import CourseError
from autograder.lms.cells import Cell, Row, number
from autograder.lms.students import letters_and_digits, words

CANVAS_TITLE = re.compile(r"(.*?) *\((\d+)\)", re.DOTALL)
CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade) \(")
CANVAS_LOGINS = ["sisuserid", "sisloginid", "integrationid"]
PARTICIPANT = re.compile(r"[^\W\d][^\d@]*(\d+)")  # "Participant 123", in any language


@dataclass(frozen=True)
class Seat:
    """One student's row."""

    lms_id: str
    name: str
    logins: list[str]
    mark: Cell
    maximum: str | None  # None if the sheet states none
    feedback: Cell | None = None


@dataclass(frozen=True)
class Roster:
    """The students' rows of a sheet."""

    system: str
    seats: list[Seat]
    guessed_title: str = ""  # of a column that was taken only because there is no other


def find_roster(rows: list[Row], assignment: str, column: str | None) -> Roster | None:
    """The roster in these rows, or None if they are neither system's sheet."""
    for place, row in enumerate(rows[:10]):  # someone may have typed a title above the header
        keys = [letters_and_digits(value) for value in row.values]
        if "id" in keys and ("student" in keys or "lastname" in keys):
            return _canvas(row, keys, rows[place + 1 :], assignment, column)
        if roster := _moodle(row, keys, rows[place + 1 :], column):
            return roster
    return None


def _canvas(
    header: Row, keys: list[str], rows: list[Row], assignment: str, column: str | None
) -> Roster:
    ids = keys.index("id")
    names = [i for i, key in enumerate(keys) if key in ("student", "lastname", "firstname")]
    logins = [i for i, key in enumerate(keys) if key in CANVAS_LOGINS]
    marks, guessed = _canvas_column(header.values, assignment, column)
    # Above the students, the rows without an id are the posting policy and Points Possible.
    above = takewhile(lambda row: not row[ids], rows)
    maxima = [row[marks] for row in above if any(row[i] for i in names) or number(row[marks])]
    seats = [
        Seat(
            row[ids].removesuffix(".0"),  # as pandas saves a column with gaps
            ", ".join(row[i] for i in names),
            [row[i] for i in logins],
            row.cell(marks),
            maxima[0] if maxima and maxima[0] else None,
        )
        for row in rows
        if number(row[ids]) or any(row[i] for i in logins if row[ids] != header[ids])
    ]
    return Roster("canvas", seats, header[marks] * guessed)


def _canvas_column(headers: list[str], assignment: str, named: str | None) -> tuple[int, bool]:
    """The assignment's column, and whether its title gave no sign of that."""
    titles = {
        i: match
        for i, header in enumerate(headers)
        if (match := CANVAS_TITLE.fullmatch(header)) and not CANVAS_TOTAL.search(header)
    }
    if named is not None:
        found = _columns_named(headers, named) or [
            i for i, match in titles.items() if named.strip().casefold() in _folded(match.groups())
        ]
    else:
        fits = {i: _fit(match[1], assignment) for i, match in titles.items()}
        found = [i for i, fit in fits.items() if fit == max(fits.values()) and fit >= 0]
        if len(titles) == len(found) == 1 and fits[found[0]] == 0:
            return found[0], True
        found = [i for i in found if fits[i] > 0]
    if len(found) == 1:
        return found[0], False
    if not titles:
        raise CourseError(
            "the Canvas sheet has no assignment column: publish the assignment and export the "
            "gradebook again, or name a column with --column"
        )
    choices = ", ".join(repr(headers[i]) for i in titles)
    raise CourseError(
        f"cannot tell which column of the sheet is {named or assignment!r}. "
        f"Name one of these with --column: {choices}"
    )


def is_named_after(header: str, assignment: str) -> bool:
    """Whether a Canvas column's header names this assignment."""
    return _fit(header.rpartition("(")[0], assignment) > 0


def _fit(title: str, assignment: str) -> int:
    """How well a title names the assignment: 3 at best, 0 not at all, -1 if it names another."""
    if letters_and_digits(title) == letters_and_digits(assignment):
        return 3
    given, wanted = words(title), words(assignment)
    if set(wanted) <= set(given):
        return 2
    topic = [word for word in wanted if word.isalpha()]
    numbers = {digits.lstrip("0") for digits in re.findall(r"\d+", title)}
    if topic and set(topic) <= set(given):
        return int(given == topic or not numbers.isdisjoint(re.findall(r"\d+", assignment)))
    return -any(re.fullmatch(r"a\d+", word) and word not in wanted for word in given)


def _moodle(header: Row, keys: list[str], rows: list[Row], column: str | None) -> Roster | None:
    """Headers are in the instructor's language, but the columns always come in one order."""

    def english(key: str) -> int | None:
        return keys.index(key) if key in keys else None

    ids = english("identifier") or 0
    students = [(match[1], row) for row in rows if (match := PARTICIPANT.fullmatch(row[ids]))]
    if not students or PARTICIPANT.fullmatch(header[ids]):
        return None
    marks, maxima = english("grade"), english("maximumgrade")
    if "scale" in keys and maxima is None:
        raise CourseError("this Moodle assignment is marked on a scale: change it to points")
    if english("identifier") is None or marks is None:
        # With neither a "Last modified (grade)" nor a "Participant 1", it is someone's own list.
        is_moodle = any(value.endswith(")") for value in header.values) or " " in rows[0][ids]
        if not is_moodle or rows[0] is not students[0][1] or len(keys) < 3:
            return None
        maxima = _moodle_maximum([row for _, row in students], len(keys))
        marks = None if maxima is None else maxima - 1
    if column is not None:
        found = _columns_named(header.values, column)
        marks = found[0] if len(found) == 1 else None
    if marks is None:
        raise CourseError(
            "cannot find the sheet's column of grades. In a Moodle worksheet it comes just before "
            "the maximum grade, which is one number in every row. "
            f"Name one of these with --column: {', '.join(map(repr, header.values))}"
        )

    feedback = english("feedbackcomments")
    dated = [i for i, value in enumerate(header.values) if value.endswith(")") and i > marks]
    if english("identifier") is None and dated and header[dated[-1] + 1]:
        feedback = dated[-1] + 1  # it follows "Last modified (grade)"
    names = english("fullname")
    logins = [i for i in range(len(keys)) if ids < i < marks or keys[i] == "emailaddress"]
    seats = [
        Seat(
            lms_id,
            row[ids + 1 if names is None else names],
            [row[i] for i in logins],
            row.cell(marks),
            None if maxima is None else row[maxima],
            None if feedback is None else row.cell(feedback),
        )
        for lms_id, row in students
    ]
    return Roster("moodle", seats)


def _moodle_maximum(rows: list[Row], width: int) -> int | None:
    """The last column that has one number in every row and follows a column of marks."""
    for i in range(width - 1, 1, -1):
        maxima = {number(row[i]) for row in rows}
        before = [row[i - 1] for row in rows if row[i - 1]]
        are_marks = 2 * sum(number(value) is not None for value in before) >= len(before)
        if len(maxima) == 1 and None not in maxima and are_marks:
            return i
    return None


def _columns_named(headers: list[str], name: str) -> list[int]:
    return [i for i, header in enumerate(_folded(headers)) if header == name.strip().casefold()]


def _folded(texts: list[str] | tuple[str, ...]) -> list[str]:
    return [text.casefold() for text in texts]
