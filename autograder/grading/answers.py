"""Finding the cells of a student's code, and listing the repairs that their notebook needed."""

from collections import Counter

from autograder.grading.choosing import Work
from autograder.grading.handed_out import HandedOut
from autograder.grading.master import Master
from autograder.grading.notebooks import Cell
from autograder.grading.programs import CHECKER
from autograder.grading.running import Runner
from autograder.grading.statements import Statement, Unreadable

MAX_REPAIRS = 30


def answer_cells(grade_id: str, work: Work) -> list[Cell]:
    """The cell with this id, and any other that defines a function of this name."""
    places = {s.cell for s in work.code.definitions(grade_id)}
    places |= {part.cell for part in work.code.broken(grade_id)}
    return [c for c in work.notebook.cells if c.number in places or c.grade_id == grade_id]


def cell_repairs(master: Master, work: Work) -> list[str]:
    """What was wrong with the notebook's cells. The master's are used, so none of it matters."""
    counts = Counter(cell.grade_id for cell in work.notebook.cells)
    ids = [cell.grade_id for cell in master.notebook.cells if cell.grade_id]
    repairs = [f"The cell {name} appears {counts[name]} times." for name in ids if counts[name] > 1]
    if missing := [name for name in ids if not counts[name]]:
        which = "All the graded cells" if missing == ids else f"The cells {', '.join(missing)}"
        repairs.append(f"{which} were missing or had lost their metadata, and were put back.")
    repairs += [
        f"Cell {cell.number} is text, but was read as code." for cell in work.code.from_text
    ]
    for name in master.exercises:
        cells = sorted({statement.cell for statement in work.code.answer(name)})
        home = [cell.number for cell in work.notebook.cells if cell.grade_id == name]
        if home and cells and cells != home:
            repairs.append(f"{name} was found in cell {', '.join(map(str, cells))}.")
    return repairs


def code_repairs(work: Work, runner: Runner, handed_out: HandedOut) -> list[str]:
    """The lines that were left out or got past."""
    repairs = [f"{_at(part)} is not Python: {part.error}." for part in work.code.unreadable]
    repairs += [f"{_at(s)} raised {error}" for s, error in runner.errors.items()]
    repairs += [f"{_at(s)} was skipped after a {why}." for s, why in runner.skipped.items()]
    left_out: dict[int, Statement] = {}
    for statement in work.code.statements:
        expected = statement.source in handed_out.code or statement.called & CHECKER
        if statement not in runner.run and statement.kind != "stub" and not expected:
            left_out.setdefault(statement.cell, statement)
    repairs += [
        f"{_at(s)} was not run, as no answer needs it: {s.source.splitlines()[0][:80]}"
        for s in left_out.values()
    ]
    more = len(repairs) - MAX_REPAIRS
    return repairs[:MAX_REPAIRS] + [f"There were {more} more like these."] * (more > 0)


def _at(part: Statement | Unreadable) -> str:
    return f"Cell {part.cell}, line {part.line}," if part.cell else "The course's set-up"
