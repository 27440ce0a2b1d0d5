"""A test cell that the instructor wrote. It runs in a sandbox of its own, and calls across to
the student's, so that the student's code cannot reach it. `sandbox/bridge.py` has the two ends."""

import builtins
from dataclasses import dataclass, field, replace

from autograder.assignment.notebook import Cell, CellKind
from autograder.assignment.source import HIDDEN, Assignment, earned
from autograder.assignment.statements import Statement, StatementKind, changed_names, statements_of
from autograder.grading.programs import Code, Reading, needed
from autograder.grading.running import SandboxRunner
from autograder.grading.sandbox.kinds import Stopped, StopReason
from autograder.grading.sandbox.messages import (
    Call,
    CallBack,
    CalledBack,
    Finished,
    Found,
    LookUp,
    Raised,
    Returned,
    RunTest,
)
from autograder.runtime.setting import Item

TABLES_SHARE = 1 / 16  # of the memory limit, for one reply to a test: it may be a table


@dataclass
class Attempt:
    """What came of a test on one reading of a notebook."""

    points: float
    finished: Finished = field(default_factory=Finished)
    stopped: StopReason | None = None
    program: list[Statement] = field(default_factory=list)  # the student's statements that ran
    repairs: list[str] = field(default_factory=list)

    @property
    def fault(self) -> str:
        """In a word or two. It tells nothing of a hidden input."""
        return self.finished.error or self.stopped or f"it gives {self.points:g} points"


class InstructorsTest:
    def __init__(self, item: Item, assignment: Assignment, runner: SandboxRunner) -> None:
        """The `runner` is for the test's own code."""
        self.item, self.assignment, self.runner = item, assignment, runner
        self.on_model = Attempt(0)
        visible = HIDDEN.sub("", assignment.cells[item.cell - 1].source)
        self.visible_lines = {
            line.strip() for s in _statements(visible) for line in s.source.splitlines()
        }
        self._share_out(makes_its_own_data=True)

    def learn_from(self, model: Code, runner: SandboxRunner) -> None:
        """Try the model solution, to see how the test is meant to go.

        It is safest for the test to make the given data itself, since a student could replace
        theirs. If the model solution then fails, as when that data is random, the test takes the
        student's, as it would in one notebook.
        """
        self.on_model = self.run(model, runner)
        if self.on_model.points < self.item.points:
            self.on_model = Attempt(0)
            self._share_out(makes_its_own_data=False)
            self.on_model = self.run(model, runner)

    def _share_out(self, makes_its_own_data: bool) -> None:
        """Decide which names the test sets up for itself, and which are the student's."""
        assignment, answered = self.assignment, self.assignment.given.answered
        uses: set[str] = set()
        for statement in reversed(_statements(self.item.code)):  # not those that it sets first
            uses = (uses - statement.binds) | statement.uses | (statement.binds & answered)
        above = [c for c in assignment.cells[: self.item.cell] if c.kind is CellKind.CODE]
        imports = [s for c in above for s in statements_of(c) if s.kind is StatementKind.IMPORT]
        later = [s for s in assignment.given.later if s.cell < self.item.cell]
        given = assignment.given.alone + later
        given = [s for s in given if makes_its_own_data or s.kind is not StatementKind.OTHER]
        tests = [
            s for i in assignment.items if i.cell < self.item.cell for s in _statements(i.code)
        ]
        ours = [s for s in imports + given + tests if s.binds and not changed_names(s) & answered]
        self.prelude = needed(ours, uses)
        uses = uses.union(*(statement.uses for statement in self.prelude))
        its_own = {name for statement in self.prelude for name in statement.binds}
        self.students_names = uses - its_own - (set(vars(builtins)) - answered)

    def run(self, code: Code, student: SandboxRunner) -> Attempt:
        """The best over the notebook's readings."""
        attempts = []
        for reading in code.readings(self.students_names, self.item.grade_id):
            attempts.append(self._on_reading(code, reading, student))
            if attempts[-1].points == self.item.points:
                break
        return max(attempts, key=lambda attempt: attempt.points)

    def _on_reading(self, code: Code, reading: Reading, student: SandboxRunner) -> Attempt:
        program = code.program(self.students_names, reading)
        attempt = self._attempt(program, student, sees_changes=True)
        is_unlike_model = self.on_model.points and not self.on_model.finished.saw_changes
        if attempt.points and attempt.finished.saw_changes and is_unlike_model:
            # Or code could pass by emptying the list from which the test works out what is right.
            unseen = self._attempt(program, student, sees_changes=False)
            attempt = min(attempt, unseen, key=lambda attempt: attempt.points)
        return replace(attempt, program=program, repairs=code.repairs(self.students_names, reading))

    def _attempt(
        self, program: list[Statement], student: SandboxRunner, sees_changes: bool
    ) -> Attempt:
        names, plain = sorted(self.students_names), self.on_model.finished.plain
        try:
            with student.loaded(program) as theirs, self.runner.loaded([]) as ours:
                for process in (theirs, ours):
                    process.allow_replies(process.limits.memory_mb * TABLES_SHARE)
                found = theirs.ask(LookUp(names, plain), Found).values
                request = RunTest(
                    prelude=[statement.source for statement in self.prelude],
                    source=self.item.code,
                    values={name: found[name] for name in names if name in found},
                    shared=sorted(self.students_names & self.assignment.given.answered),
                    plain=plain,
                    sees_changes=sees_changes,
                )
                said = ours.ask(request, Call, Finished)
                while not isinstance(said, Finished):
                    reply = theirs.ask(said, Returned, Raised, CallBack)
                    said = ours.ask(reply, Call, CalledBack, Finished)
        except Stopped as stop:
            return Attempt(0, stopped=stop.reason)
        return Attempt(0 if said.error else earned(said.shown, self.item.points), said)

    def failure(self, attempt: Attempt) -> list[str]:
        """What a student may be told: a hidden line stays hidden, and so does any message."""
        line = attempt.finished.line
        told = [attempt.finished.error or attempt.stopped or ""]
        return [text for text in [*told, line if line in self.visible_lines else ""] if text]


def _statements(code: str) -> list[Statement]:
    return statements_of(Cell(0, CellKind.CODE, code))
