"""An assignment, as its instructor's notebook states it, and what a test cell earns.

Stock nbgrader and `treecourse grade` both go by this module, so they give the same marks.
"""

import json
import re
import sys
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from autograder.assignment.notebook import (
    Cell,
    CellKind,
    Role,
    language_of,
    read_notebook,
)
from autograder.assignment.statements import (
    Statement,
    StatementKind,
    changed_names,
    split_cell,
    statements_of,
)
from autograder.errors import CourseError
from autograder.runtime.language import N_
from autograder.runtime.setting import Item, ItemKind

HIDDEN = re.compile(r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*\n?", re.M | re.S)
GRADE_CALL = re.compile(
    r"""^grade\(\s*["'](\w+)["'](?:,\s*(?:seed\s*=\s*)?(\d+))?\s*\)[ \t]*$""", re.M
)
SOLUTION = re.compile(r"BEGIN SOLUTION[^\n]*\n(.*?)\n[^\n]*END SOLUTION", re.S)
AUTOTEST = re.compile(r"^\s*#+ *(HASHED +)?AUTOTEST ", re.M)
HEADING = re.compile(r"^#+ +(.*\S)", re.M)
CHECK_CALL = re.compile(r"^check\((\w+)\)[ \t]*$", re.M)
CODE_STUB = N_("YOUR CODE HERE")
TEXT_STUB = N_("YOUR ANSWER HERE")
INSTRUCTOR_ONLY = "instructor-only"  # the tag of a cell that feedback must leave out


def exercise_test(name: str) -> str:
    """A student sees only the last line."""
    return (
        "### BEGIN HIDDEN TESTS\n"
        "from autograder import check, grade\n"
        f'grade("{name}")\n'
        "### END HIDDEN TESTS\n"
        f"check({name})"
    )


def earned(value: str, points: float) -> float:
    """The points for a test cell that ran without error and showed this as its value."""
    text = re.sub(r"^np\.\w+\((.*)\)$|^np\.(False|True)_$", lambda m: m[1] or m[2], value)
    try:
        number = float(text)
    except ValueError:
        return 0 if text == "False" else points
    return min(number, points) if number > 0 else 0


@dataclass(frozen=True)
class GivenCode:
    """The code that students are handed, up to the last cell with points."""

    alone: list[Statement]  # imports, helpers and data
    later: list[Statement]  # what builds on an answer, and so must come after it
    answered: frozenset[str]  # the names that the answers set or change


@dataclass(frozen=True)
class Assignment:
    """An instructor's notebook, parsed: what is marked, for how many points, and how."""

    name: str
    data: dict[str, Any]  # the notebook's JSON
    cells: list[Cell]
    language: str
    items: list[Item]

    @classmethod
    def read(cls, path: Path, seed: int | None = None) -> "Assignment":
        try:
            return cls.parse(path.stem, path.read_bytes(), seed)
        except CourseError as error:
            raise CourseError(f"{path}: {error}") from None

    @classmethod
    @lru_cache(maxsize=32)  # publishing asks for each many times
    def parse(cls, name: str, content: bytes, seed: int | None = None) -> "Assignment":
        """`seed` is for the exercises whose test cells name none."""
        cells, data = read_notebook(content).cells, json.loads(content, strict=False)
        items = [_item(cell, cells, seed) for cell in cells if cell.role.has_points]
        _require_distinct([cell.grade_id for cell in cells if cell.grade_id])
        _require_distinct([item.name for item in items])
        return cls(name, data, cells, language_of(data), items)

    @cached_property
    def given(self) -> GivenCode:
        return _given_code(self.cells[: max((item.cell for item in self.items), default=0)])

    @property
    def exercises(self) -> list[str]:
        return [item.name for item in self.items if item.kind is ItemKind.EXERCISE]

    @property
    def answer_ids(self) -> list[str]:
        """The ids of the cells that students fill in."""
        return [cell.grade_id for cell in self.cells if cell.role.is_filled_in]

    @property
    def outside_modules(self) -> list[str]:
        """Those that its cells import at their top level, other than ours and Python's own."""
        code = [cell for cell in self.cells if cell.kind is CellKind.CODE]
        imports = [s for c in code for s in statements_of(c) if s.kind is StatementKind.IMPORT]
        known = {"autograder", "course_lib", *sys.stdlib_module_names}
        modules = dict.fromkeys(statement.source.split()[1] for statement in imports)
        return [module for module in modules if module.partition(".")[0] not in known]

    @property
    def public_items(self) -> list[Item]:
        """The items as a student may know them."""
        return [replace(item, seed=None, code="") for item in self.items]


def _given_code(cells: list[Cell]) -> GivenCode:
    given, later = [], []
    modules: set[str] = set()
    answered: set[str] = set()
    dependent: set[str] = set()  # those, and whatever is made from them
    for cell in cells:
        for statement in statements_of(cell) if cell.kind is CellKind.CODE else ():
            if statement.kind is StatementKind.IMPORT:
                modules |= statement.binds
            if cell.role.is_filled_in:
                answered |= changed_names(statement) - modules
                dependent |= answered
            elif cell.role is Role.GIVEN:
                builds_on_an_answer = bool(statement.uses & dependent)
                if builds_on_an_answer:
                    dependent |= changed_names(statement) - modules
                if builds_on_an_answer and statement.kind is StatementKind.OTHER:
                    later.append(statement)
                else:
                    given.append(replace(statement, cell=0))
    return GivenCode(given, later, frozenset(answered))


def _require_distinct(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise CourseError(f"two cells stand for {name!r}")


def _item(cell: Cell, cells: list[Cell], seed: int | None) -> Item:
    if not cell.grade_id or cell.points is None or not cell.points >= 0:
        raise CourseError(f"cell {cell.number} is graded, so it needs an id and points, 0 or more")
    title = _heading_above(cell, cells)
    item = Item(ItemKind.TEST, cell.grade_id, cell.grade_id, float(cell.points), cell.number, title)
    if cell.role is Role.WRITTEN:
        return replace(item, kind=ItemKind.WRITTEN)
    if cell.role is Role.TASK or cell.kind is not CellKind.CODE:
        return replace(item, kind=ItemKind.TASK)
    code = cell.source
    if AUTOTEST.search(code):
        raise CourseError(
            f"cell {cell.number}: only nbgrader can expand an AUTOTEST line. Run `nbgrader "
            "generate_assignment --source_with_tests`, and use the notebook that it writes"
        )
    if call := GRADE_CALL.search(code):
        seed = int(call[2]) if call[2] else seed
        item = replace(item, kind=ItemKind.EXERCISE, name=call[1], seed=seed)
        code = CHECK_CALL.sub("", GRADE_CALL.sub("", code, count=1))
    elif call := CHECK_CALL.fullmatch(code.strip()):  # as in a student's copy
        return replace(item, kind=ItemKind.EXERCISE, name=call[1], seed=seed)
    return replace(item, code=_instructors_lines(replace(cell, source=code)))


def _heading_above(cell: Cell, cells: list[Cell]) -> str:
    for above in reversed(cells[: cell.number]):
        is_prose = above.kind is CellKind.MARKDOWN and not above.role.is_filled_in
        if is_prose and (headings := HEADING.findall(above.source)):
            return headings[-1]
    return ""


def _instructors_lines(cell: Cell) -> str:
    """A test cell's code, once our own calls are out of it. Empty if only our import is left."""
    parts = list(split_cell(cell))
    for part in parts:
        if not isinstance(part, Statement):
            raise CourseError(f"cell {cell.number}, line {part.line}: {part.error}")
    if all(part.source.startswith("from autograder ") for part in parts):
        return ""
    ending = ";" if cell.source.rstrip().endswith(";") else ""
    return "\n".join(part.source for part in parts) + ending
