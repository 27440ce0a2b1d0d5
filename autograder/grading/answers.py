"""Finding a student's answers as text, and listing the repairs that their notebook needed."""

from collections import Counter

from autograder.cells import TEXT_STUB
from autograder.grading.choosing import Work
from autograder.grading.master import Item, Master, statements_of
from autograder.grading.notebooks import Cell
from autograder.grading.programs import CHECKER
from autograder.grading.running import Runner
from autograder.grading.statements import Statement, Unreadable, split_cell

MAX_REPAIRS = 30


class HandedOut:
    """The cells and statements that came with the notebook, in any language."""

    def __init__(self, cells: list[Cell]) -> None:
        self.texts = {_squeezed(cell.source) for cell in cells}
        self.prose = [(c.id, set(c.source.split())) for c in cells if c.kind == "markdown"]
        self.code = {s.source for c in cells if c.kind == "code" for s in statements_of(c)}

    def holds(self, cell: Cell) -> bool:
        return _squeezed(cell.source) in self.texts or not cell.source.strip()

    def resembles(self, cell: Cell) -> bool:
        """Whether it is the course's own prose as it was before some small rewording."""
        words = set(cell.source.split())
        same_place = [ours for cell_id, ours in self.prose if cell_id == cell.id]
        return any(len(words - ours) < min(5, len(words) / 2) for ours in same_place)


def written_answer(
    item: Item, master: Master, work: Work, handed_out: HandedOut
) -> tuple[str, str]:
    """The text, and the repair that it took to find it, if any."""
    cells, kind = work.notebook.cells, master.notebook.cells[item.cell - 1].kind
    own = [cell for cell in cells if item.grade_id in (cell.grade_id, cell.id)]
    found, repair = [cell for cell in own if not handed_out.holds(cell)], ""
    if not found and kind != "code":
        own = own or [cell for cell in cells if cell.source.strip() == TEXT_STUB]
        beside = {cell.number + step for cell in own for step in (-1, 1)}
        others = {*master.answer_ids, *(i.grade_id for i in master.items)} - {item.grade_id}
        texts = [c for c in cells if c.grade_id not in others and not handed_out.holds(c)]
        texts = [c for c in texts if c not in work.code.from_text and not handed_out.resembles(c)]
        found = [cell for cell in texts if cell.number in beside and _is_prose(cell)]
        found = found or [cell for cell in texts if cell.kind != "code"]
        if not found and not own:
            found = [cell for cell in texts if not cell.grade_id and _is_prose(cell)]
        if found:
            numbers = ", ".join(str(cell.number) for cell in found)
            repair = f"The answer to {item.name} was taken from cell {numbers}."
        elif not own:
            repair = f"The cell for {item.name} is gone, and no other text was found."
    parts = dict.fromkeys(cell.source.replace(TEXT_STUB, "").strip() for cell in found)
    text = "\n\n".join(parts)
    if "![" in text or "<img" in text:
        repair += f" The answer to {item.name} has a picture: see the original in records/."
    return text, repair.strip()


def _is_prose(cell: Cell) -> bool:
    """A new cell is a code cell, and some type their sentences into it, as comments or bare."""
    parts = split_cell(cell) if cell.kind == "code" else ()
    return not any(isinstance(part, Statement) and (part.binds or part.acts) for part in parts)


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


def _squeezed(text: str) -> str:
    return "".join(text.split())
