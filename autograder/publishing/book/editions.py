"""What a book holds in each language: the built-in course, or what an instructor has put out."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from pathlib import Path

import nbformat
from babel import Locale
from markupsafe import Markup
from nbformat import NotebookNode

from autograder import files
from autograder.assignment.course import Course
from autograder.assignment.scaffolding import GIVEN, unpacked
from autograder.cases.trying import NUMBER
from autograder.content import catalogue_of
from autograder.errors import CourseError
from autograder.publishing import order
from autograder.publishing.courses import main_language, open_notebook
from autograder.publishing.handouts import (
    course_lesson,
    further_languages,
    handout_folder,
    lesson_files,
)
from autograder.publishing.leaks import TELLING_SEED, Texts, defines, leaks, texts_of
from autograder.publishing.lone import OURS, bare, built_in_lesson, lone_lesson
from autograder.publishing.releasing import lone_assignment
from autograder.publishing.sources import assignment_names, lesson_names
from autograder.runtime.language import _
from course_lib import textbook
from course_lib.language import speaking

LAST_CLOCK = timezone(timedelta(hours=-12))  # a time with no zone has passed once it has there
OWN_PAGES = ("index", "search")


@dataclass(frozen=True)
class Chapter:
    """A lesson or an assignment."""

    name: str
    notebook: bytes  # it runs alone, unless it is held back
    beside: dict[str, bytes] = field(default_factory=dict)  # the files that go with it
    is_held_back: bool = False  # it has no set-up cell, and is only shown as a page

    def read(self) -> NotebookNode:
        """A copy, as its author wrote it."""
        return bare(nbformat.reads(self.notebook.decode("utf-8-sig"), as_version=4))

    @property
    def path(self) -> str:
        """One with files gets a folder, since another's may have the same names."""
        return f"{self.name}/{self.name}.ipynb" if self.beside else f"{self.name}.ipynb"

    @property
    def files(self) -> dict[str, bytes]:
        beside = {f"{self.name}/{path}": content for path, content in self.beside.items()}
        return beside | {self.path: self.notebook}


@dataclass(frozen=True)
class Edition:
    language: str
    lessons: list[Chapter]
    assignments: list[Chapter]

    @property
    def chapters(self) -> list[Chapter]:
        return [*self.lessons, *self.assignments]

    @property
    def title(self) -> str:
        with speaking(self.language):
            return _("Decision trees and random forests")

    @property
    def language_name(self) -> str:
        """What the language calls itself."""
        name = Locale.parse(self.language).display_name or self.language
        return name[0].upper() + name[1:]


def built_in_edition(language: str, without: Collection[str] = ()) -> Edition:
    lessons = [
        Chapter(name, _as_file(lone_lesson(built_in_lesson(name, language))))
        for name in lesson_names()
        if name not in without
    ]
    assignments = [
        Chapter(name, _as_file(lone_assignment(name, language)))
        for name in assignment_names()
        if name not in without
    ]
    return Edition(language, lessons, assignments)


def _as_file(notebook: NotebookNode) -> bytes:
    return nbformat.writes(notebook).encode()


def closing_time(course: Course, name: str) -> datetime | None:
    """When an assignment is due for the last of its students."""
    if (due := course.due.get(name)) is None:
        return None
    longest = max(course.extensions.get(name, {}).values(), default=0)
    try:
        return due.replace(tzinfo=due.tzinfo or LAST_CLOCK) + timedelta(days=longest)
    except OverflowError:
        return None


class _LeftOut(Exception):
    """Its message is the reason."""


class Selection:
    """Picks what a course's book may show. `notes` then says what was kept out, and why."""

    def __init__(
        self, course: Course, without: Collection[str] = (), now: datetime | None = None
    ) -> None:
        self.course, self.without = course, without
        self.notes: dict[str, str] = {}  # by the lesson or assignment
        now = now or datetime.now(UTC)
        # One that cannot be read stops the book, for there is no telling what gives it away.
        self.assignments = {name: course.assignment(name) for name in course.assignments}
        self.open = {
            name: assignment
            for name, assignment in self.assignments.items()
            if ((end := closing_time(course, name)) is None or now <= end)
            and NUMBER not in assignment.exercises  # each student's case has a solution of its own
        }

    def editions(self) -> list[Edition]:
        found = []
        for language in (main_language(self.course), *further_languages(self.course, [])):
            paths = [p for p in lesson_files(self.course, language) if p.stem not in self.without]
            names = [name for name in self.assignments if name not in self.without]
            lessons = self._kept({path.stem: partial(self._lesson, path) for path in paths})
            handouts = self._kept({name: partial(self._handout, name, language) for name in names})
            found.append(Edition(language, list(lessons), list(handouts)))
        return [edition for edition in found if edition.chapters]

    def _kept(self, makers: dict[str, Callable[[], Chapter]]) -> Iterator[Chapter]:
        for name, make in makers.items():
            try:
                yield make()
            except _LeftOut as reason:
                self.notes[name] = f"is left out: {reason}"

    def _lesson(self, path: Path) -> Chapter:
        name, lesson = path.stem, course_lesson(path)
        if name in self.assignments:
            raise CourseError(f"{path} has the name of an assignment; rename it")
        shown, beside = _shown_in(lesson), _named_by(lesson, path.parent)
        if fault := self._fault(name, shown | _texts(beside)):
            raise _LeftOut(fault)
        alone = lone_lesson(course_lesson(path))
        if reason := self._solutions_in(name, _carried_by(alone), {}):
            self.notes[name] = f"is a page only, with no notebook: {reason}"
            return Chapter(name, _as_file(lesson), beside, is_held_back=True)
        return Chapter(name, _as_file(alone), beside)

    def _handout(self, name: str, language: str) -> Chapter:
        """As it was last published, whatever its source has become since."""
        path = handout_folder(self.course, language) / f"{name}.ipynb"
        if not path.is_file():
            raise _LeftOut(f"it is not published in {language}")
        try:
            carried = _carried_by(open_notebook(path))
            beside = _handed_out_with(path)
        except (ValueError, FileNotFoundError, zipfile.BadZipFile):
            raise _LeftOut("its handout is old or damaged; run treecourse publish") from None
        given = {file: content for file, content in carried.items() if file.startswith(f"{GIVEN}/")}
        chapter = Chapter(name, path.read_bytes(), beside)
        texts = _shown_in(chapter.read()) | _texts(given | beside)
        if reason := self._solutions_in(name, carried, texts) or self._fault(name, texts):
            raise _LeftOut(reason)
        return chapter

    def _solutions_in(self, name: str, carried: dict[str, bytes], texts: Texts) -> str:
        """Which open assignments a notebook gives away by its set-up cell or these texts."""
        packed = [
            exercise
            for exercise in textbook.__all__
            if defines(carried.get(_file_of(exercise), b"").decode(), exercise)
        ]
        found: order.Carried = {}
        for other, assignment in self.open.items():
            shown = "" if other == name else "\n".join(texts.values())
            if held := [e for e in assignment.exercises if e in packed or defines(shown, e)]:
                found[other] = held
        if not found:
            return ""
        return "it carries solutions of " + ", ".join(map(self._state, found))

    def _fault(self, name: str, texts: Texts) -> str:
        """Why these texts may not be shown at all, if they may not."""
        if name in OWN_PAGES:
            return "the book has a page of that name; rename it"
        seeds = {self.course.seed, *(i.seed for a in self.assignments.values() for i in a.items)}
        for place, text in texts.items():
            if any(str(seed) in text for seed in seeds if (seed or 0) > TELLING_SEED):
                return f"its {place} shows the seed"
        for other, assignment in self.open.items():
            if other == name:  # `publish` has checked it against its own answers
                continue
            own = catalogue_of(self.course, assignment).own
            declared = {e: own[e].body() for e in assignment.exercises if e in own}
            for leak in leaks(assignment, texts, declared):
                return f"{leak} of {self._state(other)}"
        return ""

    def _state(self, name: str) -> str:
        end = closing_time(self.course, name)
        return f"{name} (open until {end.astimezone(UTC):%Y-%m-%d %H:%M} UTC)" if end else name


def _file_of(exercise: str) -> str:
    return getattr(textbook, exercise).__module__.replace(".", "/") + ".py"


def _carried_by(notebook: NotebookNode) -> dict[str, bytes]:
    return {path: part for cell in notebook.cells for path, part in unpacked(cell.source).items()}


def _handed_out_with(notebook: Path) -> dict[str, bytes]:
    """The instructor's files in a handout's zip."""
    with zipfile.ZipFile(notebook.with_suffix(".zip")) as archive:
        paths = {entry.partition("/")[2]: entry for entry in archive.namelist()}
        return {
            path: archive.read(entry)
            for path, entry in paths.items()
            if path != notebook.name and path.partition("/")[0] not in OURS
            if not entry.endswith("/") and ".." not in path.split("/")
        }


def _named_by(lesson: NotebookNode, folder: Path) -> dict[str, bytes]:
    """The tables and pictures beside a lesson that its cells mention."""
    text = "\n".join(cell.source for cell in lesson.cells)
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*.*")) if path.is_file()]
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if path.suffix != ".ipynb" and not any(map(files.is_litter, path.parts))
        if path.as_posix() in text
    }


def _texts(given: dict[str, bytes]) -> Texts:
    return {place: text for file in given.items() for place, text in texts_of(*file).items()}


def _shown_in(notebook: NotebookNode) -> Texts:
    """The places are not "cell 3", which `leaks` would take for the assignment's own cell."""
    return {
        f"cell no. {number}": "\n".join([cell.source, *_outputs_of(cell)])
        for number, cell in enumerate(notebook.cells, start=1)
    }


def _outputs_of(cell: NotebookNode) -> Iterator[str]:
    for output in cell.get("outputs", []):
        yield output.get("text", "")
        yield from output.get("traceback", [])
        for kind, data in output.get("data", {}).items():
            if kind.startswith("text/"):
                yield Markup(data).striptags() if kind == "text/html" else data
