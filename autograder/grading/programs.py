"""Finding, anywhere in a notebook, the statements that an answer needs. Nothing else is run."""

import re
from collections.abc import Iterable
from dataclasses import replace

from autograder.errors import CourseError
from autograder.grading.notebooks import Cell, Notebook
from autograder.grading.statements import Statement, Unreadable, split_cell

MAX_STATEMENTS = 3000
CHECKER = {"check", "ready", "grade", "solution", "set_language"}
ANYTHING = {"exec", "eval", "globals", "setattr", "vars"}  # may set a name that we cannot see


class Code:
    """A notebook's code, after the instructor's own imports and helpers."""

    def __init__(self, notebook: Notebook, given: list[Statement], exercises: list[str]) -> None:
        self.cells, self.given = notebook.cells, given
        parts = [part for c in self.cells if c.kind == "code" for part in split_cell(c)]
        self.unreadable = [part for part in parts if isinstance(part, Unreadable)]
        self.statements = [part for part in parts if isinstance(part, Statement)]
        self.from_text: list[Cell] = []  # cells that hold an answer but are not code cells
        for name in exercises:
            for cell in self.cells:
                if cell.kind != "code" and _defines(cell.source, name) and not self.answer(name):
                    self.from_text.append(cell)
                    plain = replace(cell, source=re.sub(r"^```.*", "", cell.source, flags=re.M))
                    self.statements += [s for s in split_cell(plain) if isinstance(s, Statement)]
        self.statements.sort(key=lambda statement: statement.cell)
        if len(self.statements) > MAX_STATEMENTS:
            raise CourseError(f"the notebook has more than {MAX_STATEMENTS:,} statements")

    def definitions(self, name: str) -> list[Statement]:
        return [statement for statement in self.statements if name in statement.binds]

    def answer(self, name: str) -> list[Statement]:
        """The statements that set this name, other than the stub that was handed out."""
        return [statement for statement in self.definitions(name) if statement.kind != "stub"]

    def is_own(self, name: str) -> bool:
        """Whether the name is anything but one of the course's functions, imported."""
        return any(not s.source.startswith("from course_lib") for s in self.definitions(name))

    def broken(self, name: str) -> list[Unreadable]:
        """Definitions of this function that are not Python."""
        return [part for part in self.unreadable if _defines(part.source, name)]

    def versions(self, names: set[str], test_id: str) -> list[list[Statement]]:
        """The program for these names as it stands at their test cell and, if later cells change
        it, as it stands at the end of the notebook."""
        answered = {name for s in self.statements if s.kind != "stub" for name in s.binds}
        usable = [s for s in self.statements if s.kind != "stub" or not s.binds & answered]
        tests = [cell.number for cell in self.cells if test_id in (cell.grade_id, cell.id)]
        tests = tests or [s.cell for s in usable if "check" in s.called and s.uses & names]
        until = min(tests, default=len(self.cells))
        at_the_end = needed(self.given + usable, names)
        at_the_test = needed(self.given + [s for s in usable if s.cell <= until], names)
        if at_the_test == at_the_end or not any(s.cell and s.binds & names for s in at_the_test):
            return [at_the_end]
        return [at_the_test, at_the_end]


def needed(statements: list[Statement], names: Iterable[str]) -> list[Statement]:
    """Those that set the names, all that these use in turn, and any that may change their data."""
    own = {name for s in statements if s.kind in ("def", "other") for name in s.binds}
    statements = [s for s in statements if s.binds or not s.called & (CHECKER - own)]
    data = {name for s in statements if s.kind == "other" for name in s.binds}
    data |= {name for s in statements for name in s.declares}
    mentions: dict[str, set[str]] = {}
    for statement in statements:
        for name in statement.binds if statement.kind == "def" else ():
            mentions.setdefault(name, set()).update(statement.uses, statement.declares)
    may_change = [
        _reachable(s.uses, mentions) & (data | ANYTHING) if s.kind == "other" else set()
        for s in statements
    ]
    wanted, chosen = {*names, "*"}, [False] * len(statements)
    while True:
        changed = (wanted & data) | ANYTHING
        new = [
            i
            for i, statement in enumerate(statements)
            if not chosen[i] and (statement.binds & wanted or may_change[i] & changed)
        ]
        if not new:
            return [statement for statement, take in zip(statements, chosen) if take]
        for i in new:
            chosen[i] = True
            wanted |= statements[i].uses


def _reachable(names: frozenset[str], mentions: dict[str, set[str]]) -> set[str]:
    found, to_do = set(names), list(names)
    while to_do:
        more = mentions.get(to_do.pop(), set()) - found
        found |= more
        to_do += more
    return found


def _defines(text: str, name: str) -> bool:
    return re.search(rf"^[ \t]*def +{name}\b", text, re.M) is not None
