"""What a course gives its students: each notebook alone, and in a zip with the files beside it."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder import files
from autograder.assignment.course import Course
from autograder.content import catalogue_of
from autograder.errors import CourseError
from autograder.publishing.courses import main_language, open_notebook
from autograder.publishing.libraries import Library, assignment_library
from autograder.publishing.lone import (
    bare,
    built_in_lesson,
    installed_packages,
    keep_links,
    lone_lesson,
    uses_our_code,
)
from autograder.publishing.sources import lesson_names
from autograder.runtime.setting import USUAL_PACKAGES, Packages
from course_lib.language import languages

MAX_CARRIED_DATA = 2 * files.MB  # of an instructor's files, inside the notebook itself


def library_of(course: Course, name: str) -> Library:
    """An ordinary nbgrader assignment, which uses none of our code, gets none."""
    assignment = course.assignment(name)
    if not assignment.exercises and not uses_our_code(assignment.cells):
        return {}
    promised = list(dict.fromkeys([*USUAL_PACKAGES, *course.packages_for(name)]))
    keys = catalogue_of(course, assignment)(None)
    packages = Packages(promised, list(installed_packages()))
    return assignment_library(assignment, keys, packages, course.limits)


def fits_in_the_notebook(given: dict[str, bytes]) -> bool:
    return sum(map(len, given.values())) <= MAX_CARRIED_DATA


def write_handout(
    course: Course, name: str, notebook: bytes, library: Library, folder: Path
) -> None:
    """The zip has the files that nbgrader released, and the packages as folders too."""
    release = course.root / "release" / name
    others = {p.name: (release / p.name).read_bytes() for p in course.other_notebooks(name)}
    content = course.given_files(name) | others | {f"{name}.ipynb": notebook} | library
    files.write_zip(folder / f"{name}.zip", ((f"{name}/{p}", data) for p, data in content.items()))
    files.write(folder / f"{name}.ipynb", notebook)


def further_languages(course: Course, wanted: list[str]) -> list[str]:
    """Those that are asked for now, or were before, besides the course's own."""
    earlier = [code for code in languages() if (course.root / "handouts" / code).is_dir()]
    return sorted({*earlier, *wanted} - {main_language(course)})


def handout_folder(course: Course, language: str) -> Path:
    return course.root / "handouts" / ("" if language == main_language(course) else language)


def lesson_files(course: Course, language: str) -> list[Path]:
    """The course's lessons in this language, the instructor's own among them, in order."""
    found = sorted((handout_folder(course, language) / "lessons").glob("*.ipynb"))
    return [p for p in found if p.stem not in course.skip_lessons and not files.is_litter(p.name)]


def course_lesson(path: Path) -> NotebookNode:
    """A lesson as the instructor left it, without its set-up code."""
    return bare(open_notebook(path))


def write_lessons(course: Course, language: str) -> Iterator[str]:
    """Add the built-in lessons that are missing. Yields what the instructor should know.

    One that is there may have been changed, so its cells stay. Only its set-up is made anew, to
    carry what those cells now use.
    """
    folder = handout_folder(course, language) / "lessons"
    for path in lesson_files(course, language):
        try:
            lesson = nbformat.writes(lone_lesson(course_lesson(path))).encode()
        except CourseError as error:
            yield f"{error}. It was left as it is."
        else:
            if lesson != path.read_bytes():
                files.write(path, lesson)
    wanted = [name for name in lesson_names() if name not in course.skip_lessons]
    for name in wanted:
        if not (folder / f"{name}.ipynb").exists():
            fresh = keep_links(lone_lesson(built_in_lesson(name, language)), wanted)
            files.write(folder / f"{name}.ipynb", nbformat.v4.writes(fresh))
    for name in course.skip_lessons:
        if (folder / f"{name}.ipynb").exists():
            yield f"{folder / name}.ipynb is in skip_lessons: delete it, or do not hand it out."
