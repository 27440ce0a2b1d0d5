"""Finding, anywhere in a notebook, the statements that an answer needs.

Those are run first, and alone. Reading code cannot show all that it depends on, so an answer that
loses points is tried again after every other statement that might matter.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from autograder.assignment.notebook import Cell, CellKind
from autograder.assignment.source import Assignment
from autograder.assignment.statements import Statement, StatementKind, Unreadable, split_cell
from autograder.errors import CourseError

MAX_STATEMENTS = 3000
CHECKER = {"check", "ready", "grade", "solution", "set_language", "begin", "summary", "practice"}
ANYTHING = {"exec", "eval", "globals", "setattr", "vars"}  # may set or use a name that is not seen


@dataclass(frozen=True)
class Reading:
    """One way to take a program out of a notebook."""

    until: int  # the last cell that counts
    wide: bool = False  # with every statement that does something, needed or not
    tidy: bool = False  # without accidents such as `np = 3` or `sum = 0`


class Code:
    """A notebook's code, after the instructor's own imports and helpers."""

    def __init__(self, cells: list[Cell], assignment: Assignment) -> None:
        self.cells, self.given = cells, assignment.given.alone
        found = (part for c in self.cells if c.kind is CellKind.CODE for part in split_cell(c))
        parts = list(islice(found, MAX_STATEMENTS + 1))
        self.unreadable = [part for part in parts if isinstance(part, Unreadable)]
        self.statements = [part for part in parts if isinstance(part, Statement)]
        self.from_text: list[Cell] = []  # cells that hold an answer but are not code cells
        for name in assignment.exercises:
            for cell in self.cells:
                if (
                    cell.kind is not CellKind.CODE
                    and _defines(cell.source, name)
                    and not self.answer(name)
                ):
                    self.from_text.append(cell)
                    plain = replace(cell, source=re.sub(r"^```.*", "", cell.source, flags=re.M))
                    self.statements += [s for s in split_cell(plain) if isinstance(s, Statement)]
        self.statements[:0] = self._deleted(assignment)
        self.statements.sort(key=lambda statement: statement.cell)
        if max(len(parts), len(self.statements)) > MAX_STATEMENTS:
            raise CourseError(f"the notebook has more than {MAX_STATEMENTS:,} statements")
        answered = {
            name for s in self.statements if s.kind is not StatementKind.STUB for name in s.binds
        }
        self.usable = [
            s for s in self.statements if s.kind is not StatementKind.STUB or not s.binds & answered
        ]
        tools = set(vars(builtins)).union(*(s.tools for s in self.given + self.usable))
        self.overwrites = {s: s.binds & tools for s in self.usable if not s.tools}
        self.programs: dict[tuple[frozenset[str], Reading], list[Statement]] = {}

    def _deleted(self, assignment: Assignment) -> Iterator[Statement]:
        """Given code that follows an answer and is gone, placed at the graded cell after it."""
        places = {cell.grade_id: cell.number for cell in self.cells if cell.grade_id}
        bound = {name for statement in self.statements for name in statement.binds}
        for statement in assignment.given.later:
            after = [c.grade_id for c in assignment.cells[statement.cell :] if c.grade_id in places]
            if after and statement.binds and not statement.binds & bound:
                yield replace(statement, cell=places[after[0]])

    def definitions(self, name: str) -> list[Statement]:
        return [statement for statement in self.statements if name in statement.binds]

    def answer(self, name: str) -> list[Statement]:
        """The statements that set this name, other than the stub that was handed out."""
        return [
            statement
            for statement in self.definitions(name)
            if statement.kind is not StatementKind.STUB
        ]

    def is_own(self, name: str) -> bool:
        """Whether they wrote anything, readable or not, but an import of the course's function."""
        sources = [part.source for part in self.definitions(name)]
        return bool(self.broken(name)) or any(not s.startswith("from course_lib") for s in sources)

    def broken(self, name: str) -> list[Unreadable]:
        """Definitions of this function that are not Python."""
        return [part for part in self.unreadable if _defines(part.source, name)]

    def readings(self, names: set[str], test_id: str) -> Iterator[Reading]:
        """Those that give different programs for these names: the notebook up to their test cell
        and up to its end, narrowly and then widely, as it is and then tidied."""
        tests = [cell.number for cell in self.cells if test_id in (cell.grade_id, cell.id)]
        tests = tests or [s.cell for s in self.usable if "check" in s.called and s.uses & names]
        ends = [min(tests, default=len(self.cells)), len(self.cells)]
        if not any(s.cell <= ends[0] and s.binds & names for s in self.usable):
            del ends[0]
        seen = []
        for wide, until, tidy in product((False, True), ends, (False, True)):
            reading = Reading(until, wide, tidy)
            if (program := self.program(names, reading)) not in seen:
                seen.append(program)
                yield reading

    def program(self, names: set[str], reading: Reading) -> list[Statement]:
        key = frozenset(names), reading
        if key not in self.programs:
            own = [s for s in self.usable if s.cell <= reading.until]
            own = [s for s in own if not (reading.tidy and self.overwrites.get(s))]
            self.programs[key] = needed(self.given + own, names, reading.wide)
        return self.programs[key]

    def repairs(self, names: set[str], reading: Reading) -> list[str]:
        """The tidying that this reading takes."""
        program = self.program(names, replace(reading, tidy=False)) if reading.tidy else []
        spoilt = sorted({name for s in program for name in self.overwrites.get(s, ())})
        return [f"The name {name} had been overwritten, and was restored." for name in spoilt]


def needed(
    statements: list[Statement], names: Iterable[str], wide: bool = False
) -> list[Statement]:
    """Those that set the names, all that these use in turn, and any that may change their data."""
    own = {name for s in statements if s.kind is not StatementKind.IMPORT for name in s.binds}
    idle = {*CHECKER, "get_ipython"} - own  # no answer depends on a check or a magic
    openings = tuple(f"{prefix}{name}(" for name in idle for prefix in ("", "if "))
    active = [s.acts and not s.source.startswith(openings) for s in statements]
    data = {name for s in statements if s.kind is StatementKind.OTHER for name in s.binds}
    data |= {name for s in statements for name in s.declares}
    setting, acting_on, mentioning = (defaultdict[str, list[int]](list) for _ in range(3))
    for place, statement in enumerate(statements):
        for name in statement.binds:
            setting[name].append(place)
        for name in statement.uses if active[place] else ():
            acting_on[name].append(place)
        if statement.kind is StatementKind.FUNCTION:
            for name in statement.uses | statement.declares:
                mentioning[name].append(place)

    chosen = [False] * len(statements)
    to_choose = [place for place, s in enumerate(statements) if wide and active[place] and s.cell]
    # To follow is to look for what may change wanted data, itself or through a function.
    to_want, to_follow = [*names, "*"], list(ANYTHING)
    wanted: set[str] = set()
    followed: set[str] = set()
    while to_choose or to_want or to_follow:
        if to_choose and not chosen[place := to_choose.pop()]:
            chosen[place] = True
            to_want += statements[place].uses
        if to_want and (name := to_want.pop()) not in wanted:
            wanted.add(name)
            to_choose += setting[name]
            to_follow += {name} & data
            if wide and name in ANYTHING:
                to_choose += [place for place, s in enumerate(statements) if s.binds and not s.acts]
        if to_follow and (name := to_follow.pop()) not in followed:
            followed.add(name)
            to_choose += acting_on[name]
            to_follow += [bound for place in mentioning[name] for bound in statements[place].binds]
    return [statement for statement, take in zip(statements, chosen) if take]


def _defines(text: str, name: str) -> bool:
    return re.search(rf"^[^\w\n`]*def +{name}\b", text, re.M) is not None
