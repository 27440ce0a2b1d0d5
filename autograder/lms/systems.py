"""How Canvas, Moodle, Blackboard and Brightspace name the files in a download."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autograder.errors import CourseError
from autograder.lms.listing import MB, Entry
from autograder.lms.students import lms_student, words
from autograder.lms.submissions import Upload

Reader = Callable[[Entry], Upload | None]  # None for an entry that is nobody's

CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^ .]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<serial>\d{1,30})_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\b\d{4}\b[^-]*?)(?: - (?P<file>.+))?"
)
BRIGHTSPACE_TIME = re.compile(
    r"(?:(?P<day_first>\d\d?) )?(?P<month>[a-z]{3})[a-z]*\.?,? (?:(?P<day>\d\d?),? )?"
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?m\.?)?"
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
TYPED_TEXT = "handed in online text or a link, which is not graded"


def lms_reader(entries: list[Entry], assignment: str) -> Reader | None:
    """The reader for the system that named these entries, if any did."""
    top = {entry.parts[0] for entry in entries}
    if any(map(MOODLE.fullmatch, top)):
        return _moodle
    if any(map(BLACKBOARD.fullmatch, top)):
        return _Blackboard(entries, assignment).read
    if any(map(BRIGHTSPACE.fullmatch, top)):
        return _brightspace
    return _canvas if _is_canvas(entries) else None


def _own(entry: Entry, file: str | None) -> Entry | None:
    """The entry without the LMS's prefix or folder."""
    parts = (file, *entry.parts[1:]) if file else entry.parts[1:]
    return replace(entry, parts=parts) if parts else None


def _is_canvas(entries: list[Entry]) -> bool:
    """People's own file names can fit Canvas's pattern, so one match proves nothing.

    Half of the work must fit, and the ids must tell files apart: hw_2026_10_ana.ipynb and
    hw_2026_10_bo.ipynb are not two files of user 2026.
    """
    files = [entry.name for entry in entries if len(entry.parts) == 1 and not entry.is_folder]
    matches = [match for match in map(CANVAS.fullmatch, files) if match]
    work = {entry.parts[0] for entry in entries if entry.is_notebook or entry.is_zip}
    others = work - {match.string for match in matches}
    ids = {match.group("id", "anonymous", "serial") for match in matches}
    return len(matches) >= len(others) and 2 * len(ids) > len(matches)


def _canvas(entry: Entry) -> Upload | None:
    if not (match := CANVAS.fullmatch(entry.parts[0])):
        return None
    lms_id = match["id"] or match["anonymous"]
    return Upload(
        lms_student("canvas", match["name"] or lms_id, lms_id),
        _own(entry, match["file"]),
        late=bool(match["late"] or match["anonymous_late"]),
        serial=int(match["serial"] or 0),
        note="" if match["file"] else TYPED_TEXT,
    )


def _moodle(entry: Entry) -> Upload | None:
    if not (match := MOODLE.fullmatch(entry.parts[0])):
        return None
    student = lms_student("moodle", match["name"], match["id"])
    own = _own(entry, match["file"])
    if match["kind"] == "onlinetext" and not (own and own.is_notebook):
        return Upload(student, None, note=TYPED_TEXT)
    return Upload(student, own)


class _Blackboard:
    """Names start with TITLE_USER, and both may hold underscores. The receipts say which."""

    def __init__(self, entries: list[Entry], assignment: str) -> None:
        self.assignment_words = words(assignment)
        self.receipts: dict[str, tuple[str, str]] = {}  # TITLE_USER -> full name, user name
        for entry in entries:
            match = BLACKBOARD.fullmatch(entry.parts[0])
            if match and not match["file"]:
                with suppress(CourseError):
                    self._note_receipt(match["head"], entry.read(MB).decode(errors="replace"))
        self.titles = {head.removesuffix(user) for head, (_, user) in self.receipts.items()}

    def _note_receipt(self, head: str, receipt: str) -> None:
        person = re.match(r"[^:\n]*: *(.*?) *\(([^()\n]+)\)\s*$", receipt, re.MULTILINE)
        if person and head.endswith(f"_{person[2]}"):
            self.receipts[head] = (person[1], person[2])

    def _person(self, head: str) -> tuple[str, str]:
        if head in self.receipts:
            return self.receipts[head]
        for title in sorted(self.titles, reverse=True):
            if head.startswith(title):
                return head.removeprefix(title), head.removeprefix(title)
        # A title cut too short lengthens a user name; one cut too long could merge two people.
        rest = head.split("_")[1:]
        while len(rest) > 1 and self._continues_title(rest[0]):
            del rest[0]
        return "_".join(rest), "_".join(rest)

    def _continues_title(self, piece: str) -> bool:
        is_small_number = piece.isdigit() and len(piece) <= 2
        return " " in piece or is_small_number or piece.casefold() in self.assignment_words

    def read(self, entry: Entry) -> Upload | None:
        if not (match := BLACKBOARD.fullmatch(entry.parts[0])):
            return None
        try:
            submitted = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        student = lms_student("blackboard", *self._person(match["head"]))
        return Upload(student, _own(entry, match["file"]), submitted)


def _brightspace(entry: Entry) -> Upload | None:
    if not (match := BRIGHTSPACE.fullmatch(entry.parts[0])):
        return None
    submitted = _brightspace_time(match["time"])
    note = "" if submitted else f"cannot read the time {match['time']!r}, so check the attempt"
    student = lms_student("brightspace", match["name"], match["id"])
    return Upload(student, _own(entry, match["file"]), submitted, note=note)


def _brightspace_time(text: str) -> datetime | None:
    """strptime would take the unpadded "122 PM" for 12:02."""
    if not (time := BRIGHTSPACE_TIME.fullmatch(text.lower())):
        return None
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] == "p" else 0)
    try:
        month, day = MONTHS.index(time["month"]) + 1, int(time["day"] or time["day_first"] or 0)
        return datetime(int(time["year"]), month, day, hour, int(time["minute"]))
    except ValueError:
        return None
