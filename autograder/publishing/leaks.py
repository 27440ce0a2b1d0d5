"""What a handout would give away, or lack. Each fault names the cell or the file that it is in."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from markupsafe import Markup

from autograder import files
from autograder.assignment.notebook import Cell, CellKind, read_notebook
from autograder.assignment.source import GRADE_CALL, SOLUTION, Assignment
from autograder.assignment.statements import statements_of
from autograder.errors import CourseError
from autograder.publishing.libraries import imports_in, solutions_behind

MARKER = re.compile(r"\b(BEGIN|END) +(SOLUTION|HIDDEN TESTS?|MARK SCHEME)\b", re.IGNORECASE)
HAND_ANSWER = re.compile(r"\s*return +(\d+\.\d{3,})\s*")
TELLING = 30  # characters; shorter code, such as `return majority(labels)`, may be in a hint
TELLING_SEED = 10**8  # a smaller number may be in any table
MAX_UNPACKED = 50 * files.MB  # of one file in a zip, to be looked through

Texts = dict[str, str]  # by their places: "cell 3", or a file's name


def texts_of(name: str, content: bytes) -> Texts:
    """What can be read in a file. A zip, and so a Word document, is opened."""
    ending = PurePosixPath(name).suffix.lower()
    if zipfile.is_zipfile(io.BytesIO(content)):
        found: Texts = {}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for entry in archive.infolist():
                with suppress(zipfile.BadZipFile, RuntimeError):  # damaged, or locked
                    if entry.file_size <= MAX_UNPACKED:
                        found |= texts_of(f"{name}/{entry.filename}", archive.read(entry))
        return found
    if ending == ".ipynb":
        with suppress(CourseError):
            return {name: "\n".join(cell.source for cell in read_notebook(content).cells)}
    text = content.replace(b"\0", b"").decode(errors="ignore")  # code in UTF-16 can be read too
    return {name: Markup(text).striptags() if ending in (".html", ".htm", ".xml") else text}


def leaks(assignment: Assignment, public: Texts, declared: Mapping[str, str]) -> Iterator[str]:
    """Solutions, rubrics and seeds that students would get.

    `declared` has the solutions that are in exercises/, and not in the notebook.
    """
    seeds = {str(item.seed) for item in assignment.items if (item.seed or 0) > TELLING_SEED}
    for place, text in public.items():
        if marker := MARKER.search(text):
            yield f"{place}: nbgrader does not take out what {marker[0]!r} marks here"
        if GRADE_CALL.search(text):
            yield f"{place}: it shows `grade(...)`. Put that among the hidden tests"
        if any(seed in text for seed in seeds):
            yield f"{place}: it shows the seed"
        for cell in assignment.cells:
            solutions = [*SOLUTION.findall(cell.source), declared.get(cell.grade_id, "")]
            is_own = place == f"cell {cell.number}"
            if cell.role.is_filled_in and _gives_away(cell, solutions, text, is_own):
                yield f"{place}: it gives away the answer in cell {cell.number}"


def _gives_away(answer: Cell, solutions: list[str], text: str, is_own: bool) -> bool:
    """Whether a text repeats a solution, or has another definition of its function."""
    for solution in solutions:
        parts = solution.split("\n\n") if answer.kind is CellKind.MARKDOWN else [solution]
        if any(_repeats(text, part) for part in parts):
            return True
        number = HAND_ANSWER.fullmatch(solution)
        if number and is_own and number[1] in text:
            return True
    names = {answer.grade_id} | {
        name
        for statement in (statements_of(answer) if answer.kind is CellKind.CODE else [])
        if SOLUTION.search(statement.source + "\nEND SOLUTION")
        for name in statement.binds & statement.tools
    }
    return not is_own and any(defines(text, name) for name in names)


def defines(text: str, name: str) -> bool:
    """The pattern looks back only after `def`, since it is quickest to search for plain letters."""
    return re.search(rf"def(?<![`\w]def) +{re.escape(name)}\(", text) is not None


def _repeats(text: str, solution: str) -> bool:
    return len(solution.strip()) >= TELLING and "".join(solution.split()) in "".join(text.split())


def missing_imports(assignment: Assignment) -> Iterator[str]:
    """Imports from course_lib that work where it is installed, but not in the handout."""
    for number, path in imports_in(assignment.cells):
        if held := [name for name in solutions_behind([path]) if name in assignment.exercises]:
            yield (
                f"cell {number}: importing {path} would fail. The handout leaves that out, "
                f"because it holds the solution of {held[0]}"
            )


def uses_of_dropped(cells: list[Cell], exercises: Iterable[str]) -> Iterator[str]:
    """Code that calls on one of these exercises, although no cell defines it."""
    statements = [s for cell in cells if cell.kind is CellKind.CODE for s in statements_of(cell)]
    defined = {name for statement in statements for name in statement.binds}
    dropped = set() if "*" in defined else set(exercises) - defined
    for cell, name in sorted({(s.cell, name) for s in statements for name in s.uses & dropped}):
        yield f"cell {cell}: it uses `{name}`, which no cell defines. Was that exercise dropped?"
