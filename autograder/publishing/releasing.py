"""Writing an assignment's release through nbgrader, and its handouts in every language."""

import json
import logging
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from logging.handlers import BufferingHandler
from pathlib import Path

import nbformat
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config, PyFileConfigLoader

from autograder import files
from autograder.assignment.course import COURSE_ID, Course
from autograder.assignment.notebook import language_of
from autograder.assignment.scaffolding import GIVEN
from autograder.assignment.source import Assignment
from autograder.cases.briefing import lists_of
from autograder.cases.drawing import Deck
from autograder.cases.trying import NUMBER
from autograder.errors import CourseError
from autograder.exercises.catalogue import Keys
from autograder.publishing.clearing import cleared, with_guidance
from autograder.publishing.courses import main_language, read_source
from autograder.publishing.forms import instructor_notebook
from autograder.publishing.handouts import fits_in_the_notebook, write_handout
from autograder.publishing.hooks import SaveCellsAtOnce, configure
from autograder.publishing.libraries import Library, assignment_library
from autograder.publishing.lone import carrying, keep_links
from autograder.publishing.sources import notebook_metadata
from autograder.publishing.translating import own_catalogue, translated
from autograder.publishing.wordings import keep_wording
from autograder.runtime.limits import Limits
from autograder.runtime.setting import USUAL_PACKAGES, Packages
from course_lib.language import speaking


def release(course: Course, name: str, library: Library, further: list[str]) -> list[str]:
    """Returns what the instructor should know."""
    _generate(course, name, library)
    handouts, notes = course.root / "handouts", []
    released = course.root / "release" / name / f"{name}.ipynb"
    write_handout(course, name, released.read_bytes(), library, handouts)
    for language in further:
        notebook, lacking = read_source(course, name), list[int]()
        if language != language_of(notebook):
            notebook, lacking = translated(course, name, notebook, language)
        as_text = nbformat.writes(as_handed_out(course, name, cleared(notebook), library))
        write_handout(course, name, as_text.encode(), library, handouts / language)
        if lacking:
            notes.append(
                f"{name}: the {language} handout has untranslated wording in cell "
                f"{', '.join(map(str, lacking))}. Translate it in {own_catalogue(course, language)}"
            )
    if NUMBER in course.assignment(name).exercises:
        notes += _write_case_lists(course, name)
    if not fits_in_the_notebook(course.given_files(name)):
        notes.append(
            f"{name}: its files are too large for the notebook to carry. They travel in "
            f"{name}.zip and by nbgrader's exchange."
        )
    return notes


def as_handed_out(
    course: Course, name: str, notebook: NotebookNode, library: Library
) -> NotebookNode:
    """A notebook that has been cleared of solutions is made to run alone, in place.

    A student may have no lessons, so only `check` and `summary` link to them, if they find any.
    """
    for key, value in notebook_metadata(name, language_of(notebook)).items():
        notebook.metadata.setdefault(key, nbformat.from_dict(value))  # an editor may drop them
    if course.assignment(name).exercises:
        with_guidance(notebook)
    given = course.given_files(name)
    data = {f"{GIVEN}/{path}": given[path] for path in given if fits_in_the_notebook(given)}
    carrying(keep_links(notebook, []), library | data)
    keep_wording(course, name, json.dumps(notebook).encode())
    return notebook


def lone_assignment(name: str, language: str) -> NotebookNode:
    """A built-in assignment, outside any course."""
    source = instructor_notebook(name, language)
    assignment = Assignment.parse(name, json.dumps(source).encode())
    library = assignment_library(assignment, Keys(), Packages(USUAL_PACKAGES, []), Limits())
    return carrying(with_guidance(cleared(source)), library)


def _write_case_lists(course: Course, name: str) -> list[str]:
    folder = course.root / "cases"
    with speaking(main_language(course)):
        for file, content in lists_of(Deck(course.seed, course.cases)).items():
            files.write(folder / file, content)
    return [f"{name}: give each student one number from {folder / 'numbers.txt'}."]


def _generate(course: Course, name: str, library: Library) -> None:
    """As `nbgrader generate_assignment --force` does, but the earlier release goes only once the
    new one is whole."""
    config = Config()
    configure(config, str(course.root))
    config.merge(PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config())
    config.MakeItRunAlone.library = library
    if _has_submissions(course, name):  # nbgrader would refuse new cells; `grade` takes them in
        config.GenerateAssignment.no_database = True
        steps, saving = config.GenerateAssignment.preprocessors, (SaveCells, SaveCellsAtOnce)
        config.GenerateAssignment.preprocessors = [step for step in steps if step not in saving]
    log, complaints = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(100)
    log.addHandler(complaints)
    with tempfile.TemporaryDirectory(prefix=".release-", dir=course.root) as made:
        draft, release = Path(made), course.root / "release" / name
        config.CourseDirectory.release_directory = draft.name
        folder = CourseDirectory(config=config, assignment_id=name)
        try:
            GenerateAssignment(coursedir=folder, config=config, log=log, force=True).start()
        except NbGraderException as error:
            cause = _cause([record.getMessage() for record in complaints.buffer]) or error
            raise CourseError(f"nbgrader could not make the release of {name}: {cause}") from None
        release.parent.mkdir(exist_ok=True)
        if release.exists():
            release.rename(draft / ".earlier")
        (draft / name).rename(release)


def _cause(complaints: list[str]) -> str:
    """nbgrader logs a traceback, in which the last exception's line is all that matters."""
    found = re.findall(r"^[\w.]*(?:Error|Exception): (.*)", "\n".join(complaints), re.MULTILINE)
    return found[-1] if found else ""


def _has_submissions(course: Course, name: str) -> bool:
    try:
        if not course.gradebook.exists():
            _make_gradebook(course)
        with Gradebook(course.db_url, COURSE_ID) as gradebook:
            return bool(gradebook.find_assignment(name).num_submissions)
    except MissingEntry:
        return False
    except DatabaseError as error:
        raise CourseError(
            f"{course.gradebook} cannot be used: {error.orig}. If it is damaged, put back a copy, "
            "or move it away and run grade and marking --merge again"
        ) from None


def _make_gradebook(course: Course) -> None:
    """nbgrader would start a second Python to learn its schema's version, which takes seconds."""
    version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    with closing(sqlite3.connect(":memory:")) as new:
        new.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        new.execute("INSERT INTO alembic_version VALUES (?)", [version])
        new.commit()
        files.write(course.gradebook, new.serialize())


def withdraw_dropped(course: Course) -> list[str]:
    """Remove the release and handouts of assignments whose source is gone. Returns their names."""
    made = {path.parent.name for path in course.root.glob("release/*/*.ipynb")}
    made |= {path.name for path in course.root.glob("published/*")}
    dropped = []
    for name in sorted(made - {path.name for path in course.root.glob("source/*")}):
        folder = course.root / "release" / name
        handouts = [
            p for end in ("zip", "ipynb") for p in course.root.glob(f"handouts/**/{name}.{end}")
        ]
        if folder.exists() or handouts:
            dropped.append(name)
        shutil.rmtree(folder, ignore_errors=True)
        for path in handouts:
            path.unlink()
    return dropped
