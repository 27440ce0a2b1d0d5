"""The instructor's form of an assignment: each stub with its solution, and a cell to test it."""

import textwrap

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from autograder.assignment.notebook import Role, nbgrader_metadata
from autograder.assignment.source import exercise_test
from autograder.exercises import model_answer
from autograder.publishing.sources import source_notebook


def instructor_notebook(name: str, language: str) -> NotebookNode:
    """Each stub gets its model solution and a test cell. Prose stays unlocked, so that
    nbgrader leaves a notebook in another language as it is."""
    notebook = source_notebook(name, language)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        points = cell.metadata.pop("points", 0)
        if exercise := cell.metadata.pop("exercise", None):
            cells.append(finish_exercise(cell, exercise, model_answer(exercise), points))
        elif written := cell.metadata.pop("written", None):
            give_role(cell, Role.WRITTEN, written, points)
    notebook.cells = cells
    return notebook


def finish_exercise(stub: NotebookNode, name: str, solution: str, points: float) -> NotebookNode:
    """Put the solution's lines into the stub, and return the cell that tests it."""
    region = f"### BEGIN SOLUTION\n{textwrap.dedent(solution)}\n### END SOLUTION"
    stub.source += "\n" + textwrap.indent(region, "    ")
    test = new_code_cell(exercise_test(name))
    give_role(stub, Role.ANSWER, name)
    give_role(test, Role.TEST, f"test_{name}", points)
    return test


def give_role(cell: NotebookNode, role: Role, grade_id: str, points: float | None = None) -> None:
    cell.metadata.nbgrader = from_dict(nbgrader_metadata(role, grade_id, points))
    cell.id = grade_id
