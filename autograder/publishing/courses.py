"""`treecourse init`: an nbgrader course with its source, release, gradebook and handouts."""

import logging
import secrets
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from autograder import files
from autograder.course import COURSE_ID, NEW_SETTINGS, SETTINGS_FILE, Course
from autograder.errors import CourseError
from autograder.exercises import ASSIGNMENTS
from autograder.publishing.assignments import instructor_notebook
from autograder.publishing.handouts import handout_library
from autograder.publishing.sources import edition_folder

CONFIG = """\
from pathlib import Path

from autograder.publishing.hooks import configure

c = get_config()  # noqa: F821
configure(c, root=str(Path(__file__).resolve().parent))

# Your own nbgrader settings go below.
"""


def init_course(root: Path, languages: list[str]) -> Course:
    """Make what is missing, keep what is there, and zip the handouts afresh from release/.

    A new course is in the first language. The others get handouts in folders of their own.
    """
    editions = {language: edition_folder(language) for language in languages}
    config = root / "nbgrader_config.py"
    if not (root / SETTINGS_FILE).exists():
        if config.exists() or (root / "gradebook.db").exists():
            raise CourseError(f"{root} already holds another nbgrader course; choose a new folder")
        files.write(root / SETTINGS_FILE, NEW_SETTINGS)
    if not config.exists():
        files.write(config, CONFIG)
    (root / "submitted").mkdir(exist_ok=True)
    has_gradebook = (root / "gradebook.db").exists()
    seed = secrets.randbits(62)
    for name in ASSIGNMENTS:
        source = root / "source" / name / f"{name}.ipynb"
        if not source.exists():
            files.write(source, nbformat.writes(instructor_notebook(name, languages[0], seed)))
        release = root / "release" / name / source.name
        if not (release.exists() and has_gradebook):
            _generate(root, name)
        released = {p.name: p.read_bytes() for p in release.parent.iterdir() if p.is_file()}
        library = handout_library(name)
        _zip(root / "handouts", name, released | library)
        own = nbformat.read(release, as_version=4).metadata.get("treecourse", {}).get("language")
        for language in editions.keys() - {own}:
            notebook = {source.name: (editions[language] / source.name).read_bytes()}
            _zip(root / "handouts" / language, name, released | notebook | library)
    return Course.open(root)


def _generate(root: Path, name: str) -> None:
    folder = CourseDirectory(root=str(root.resolve()), assignment_id=name, course_id=COURSE_ID)
    log = logging.Logger("nbgrader", logging.ERROR)
    try:
        GenerateAssignment(coursedir=folder, log=log, force=True).start()
    except NbGraderException as error:
        raise CourseError(f"nbgrader could not make the release of {name}: {error}") from error


def _zip(folder: Path, name: str, content: dict[str, bytes]) -> None:
    files.write_zip(folder / f"{name}.zip", ((f"{name}/{p}", data) for p, data in content.items()))
