"""A test cell that the instructor wrote. It runs in a sandbox of its own, and calls across to
the student's, so that it sees only plain data and the student's code cannot reach it."""

import builtins

from autograder.cells import earned
from autograder.grading.master import Item, Master, statements_of
from autograder.grading.notebooks import Cell
from autograder.grading.programs import Code, needed
from autograder.grading.running import Runner
from autograder.grading.statements import Statement
from autograder.sandbox.process import Stopped


def examine(
    item: Item, master: Master, code: Code, student: Runner, examiner: Runner
) -> tuple[float, str, list[str]]:
    """The points earned, the type of the error if there was one, and any repairs."""
    earlier = [other for other in master.items if other.cell < item.cell]
    shared = master.given + [s for other in earlier for s in _statements(other)]
    uses: set[str] = set()
    for statement in reversed(_statements(item)):  # not the names that it sets for itself
        uses = (uses - statement.binds) | statement.uses
    prelude = needed([s for s in shared if s.binds and not s.binds & set(master.exercises)], uses)
    uses = uses.union(*(statement.uses for statement in prelude))
    names = uses - {name for s in prelude for name in s.binds} - set(vars(builtins))
    results = []
    for reading in code.readings(names, item.grade_id):
        program = code.program(names, reading)
        try:
            with student.loaded(program) as theirs, examiner.loaded([]) as ours:
                offer = theirs.ask(do="offer", names=sorted(names))
                functions, values = offer.get("functions"), offer.get("values")
                if not isinstance(functions, list) or not isinstance(values, dict):
                    raise Stopped("crash")
                reply = ours.ask(
                    do="test",
                    prelude=[statement.source for statement in prelude],
                    source=item.code,
                    functions=[name for name in names if name in functions],
                    values={name: values[name] for name in names if name in values},
                )
                while "call" in reply:
                    answer = theirs.ask(do="call", name=reply["call"], arguments=reply["arguments"])
                    reply = ours.ask(
                        **{k: answer[k] for k in ("value", "generators", "error") if k in answer}
                    )
        except Stopped as stop:
            reply = {"error": stop.reason}
        error = reply.get("error", "")
        points = 0 if error else earned(reply["shown"], item.points)
        results.append((points, error, code.repairs(names, reading)))
        if points == item.points:
            break
    return max(results, key=lambda result: result[0])


def _statements(item: Item) -> list[Statement]:
    return statements_of(Cell(0, "code", item.code, "", ""))
