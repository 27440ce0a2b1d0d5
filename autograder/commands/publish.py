"""`treecourse publish`: try each assignment as it will be marked, and then hand it out."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from autograder.assignment.course import Course
from autograder.commands.shared import say
from autograder.content import catalogue_of
from autograder.errors import CourseError
from autograder.grading.workers import open_workers
from autograder.publishing import order
from autograder.publishing.advice import advice_on
from autograder.publishing.courses import foreign_folders, main_language
from autograder.publishing.handouts import (
    further_languages,
    lesson_files,
    library_of,
    write_lessons,
)
from autograder.publishing.libraries import Library
from autograder.publishing.sharing import add_seed, keep_shared_settings
from autograder.publishing.sources import edition_folder, lesson_names
from autograder.publishing.teaching import write_kit
from autograder.records.locking import locked

IN_HANDOUTS = "These handouts carry solutions, so the assignment in brackets must be due first:"
IN_LESSONS = "These lessons call the course's functions, so their set-up cells hold them:"


def run(course: Path, assignments: list[str], lang: list[str] | None = None) -> int:
    add_seed(course)
    opened = Course.open(course)
    foreign = foreign_folders(opened)
    for name in assignments:
        if name not in foreign:
            opened.source(name)  # refuses an unknown one
    return publish(opened, assignments or [*opened.assignments, *foreign], lang or [])


def publish(course: Course, names: list[str], languages: list[str], untouched: bool = False) -> int:
    """An assignment with a fault keeps its earlier handouts, and stops no other.

    Notebooks that are `untouched`, fresh from this package, need no trial.
    """
    for language in languages:
        edition_folder(language)  # refuses an unknown one
    for package in course.packages:
        if find_spec(package.partition(".")[0]) is None:
            raise CourseError(f"treecourse.toml allows {package}, but it is not installed here")
    for name in set(course.skip_lessons) - set(lesson_names()):
        raise CourseError(f"skip_lessons has {name}; the lessons are {', '.join(lesson_names())}")
    further = further_languages(course, languages)
    published: dict[str, order.Carried] = {}
    # The packing is done aside, while nbgrader writes releases and the gradebook here.
    with locked(course), open_workers(1, None) as worker:
        packed = {name: worker.submit(_packed, course, name) for name in names}
        lessons = worker.submit(_release_lessons, course, further)
        # These import nbgrader, which takes as long as packing the first assignment does.
        from autograder.commands.trial import faults_of
        from autograder.publishing import releasing

        for name in names:
            faults = [] if untouched else faults_of(course, name)
            if faults:
                say(f"{name} was not published. In {course.root / 'source' / name}:")
                for line in "\n".join(faults).splitlines():
                    say(f"  {line}")
                continue
            library, published[name] = packed[name].result()
            for note in releasing.release(course, name, library, further) + _notes(course, name):
                say(note)
        notes, in_lessons = lessons.result()
        for note in notes:
            say(note)
        keep_shared_settings(course.root)
        for name in releasing.withdraw_dropped(course):
            say(f"{name} has no source any more, so its release and handouts were removed.")
    if published:
        say(f"Published in {course.root / 'handouts'}: {', '.join(published)}.")
    _list(IN_HANDOUTS, published)
    if list(published) == course.assignments:
        _list(IN_LESSONS, in_lessons)
    return 0 if list(published) == names else 1


def _packed(course: Course, name: str) -> tuple[Library, order.Carried]:
    return library_of(course, name), order.carried_by_assignment(course, name, course.exercises())


def _release_lessons(
    course: Course, further: list[str]
) -> tuple[list[str], dict[str, order.Carried]]:
    """With their slides, and the plans. Returns notes, and the solutions in each lesson."""
    in_use = (main_language(course), *further)
    notes = [note for language in in_use for note in write_lessons(course, language)]
    notes += write_kit(course, further)
    asked, carried = course.exercises(), {}
    for path in lesson_files(course, main_language(course)):
        with suppress(CourseError):  # it is among the notes
            carried[path.stem] = order.carried_by_lesson(path, asked)
    return notes, carried


def _list(heading: str, carried: dict[str, order.Carried]) -> None:
    if any(carried.values()):
        say(heading)
    alike: dict[str, list[str]] = {}
    for name, solutions in carried.items():
        if solutions:
            alike.setdefault(order.in_words(solutions), []).append(name)
    for words, names in alike.items():
        say(f"  {', '.join(names)}: {words}")


def _notes(course: Course, name: str) -> list[str]:
    assignment = course.assignment(name)
    asked, catalogue = assignment.exercises, catalogue_of(course, assignment)
    own = [catalogue.own[exercise] for exercise in asked if exercise in catalogue.own]
    return [f"{name}: {advice}" for exercise in own for advice in advice_on(exercise)] + [
        f"{name}: {exercise} now takes your answer, {answer:.3f}. To have its mistakes named too, "
        f"give its numbers in exercises/{exercise}.py; see docs/changing-the-course.md."
        for exercise, answer in catalogue.answers
        if exercise in asked
    ]
