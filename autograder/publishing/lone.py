"""Notebooks that run alone in an empty folder: a folded cell carries what their cells use."""

import ast
import re
import sys
from functools import cache
from importlib.metadata import packages_distributions

import nbformat
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from autograder.assignment.notebook import Cell, language_of, read_cell, role_of
from autograder.assignment.scaffolding import CARRIED, guarded, set_up_code, without_scaffolding
from autograder.publishing.libraries import Library, imports_in, lesson_library
from autograder.publishing.sources import edition_folder
from course_lib.language import speaking

FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "deletable": False}  # and Colab's
LINK_TO_NOTEBOOK = re.compile(r"\[([^][]*)\]\((\w+)\.ipynb(?:#[^()\s]*)?\)")
OURS = ("autograder", "course_lib")
DRAWING = ("course_lib.plots", "course_lib.widgets")


def built_in_lesson(name: str, language: str) -> NotebookNode:
    """With its outputs."""
    return nbformat.read(edition_folder(language) / f"{name}.ipynb", as_version=4)


def lone_lesson(lesson: NotebookNode) -> NotebookNode:
    """Make a lesson run alone, in place. One that uses none of our code needs no set-up."""
    cells = cells_of(lesson)
    if not uses_our_code(cells):
        return lesson
    with speaking(language_of(lesson)):  # a reader may go straight to the practice problems
        for cell in [cell for cell in lesson.cells if cell.cell_type == "code"][1:]:
            if re.fullmatch(r"from autograder import practice\s+\w+ = .*", cell.source.strip()):
                cell.source = guarded(cell.source, "_treecourse_set_up")
    return carrying(lesson, lesson_library(cells))


def bare(notebook: NotebookNode) -> NotebookNode:
    """Take off, in place, all that made a notebook run alone."""
    for cell in list(notebook.cells):
        if cell.cell_type == "code":
            was_set_up = CARRIED.search(cell.source)
            cell.source = without_scaffolding(cell.source)
            if was_set_up:
                cell.metadata, cell.outputs = NotebookNode(), []
                if not cell.source.strip():
                    notebook.cells.remove(cell)
    return notebook


def cells_of(notebook: NotebookNode) -> list[Cell]:
    return [read_cell(cell, number) for number, cell in enumerate(notebook.cells, start=1)]


def uses_our_code(cells: list[Cell]) -> bool:
    return any(path.partition(".")[0] in OURS for _cell, path in imports_in(cells))


def carrying(notebook: NotebookNode, carried: Library) -> NotebookNode:
    """Add the set-up cell, in place.

    A first cell that holds only imports becomes part of it, so they cannot be run out of order.
    """
    code_cells = [place for place, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    if not carried or not code_cells:
        return notebook
    place = code_cells[0]
    first = notebook.cells[place]
    imported = [] if read_cell(first).grade_id else _only_imports(first.source)
    with speaking(language_of(notebook)):
        code = set_up_code(carried, _needs(first, carried), imported)
    if imported:
        code += "\n" + notebook.cells.pop(place).source.strip()
    notebook.cells.insert(place, new_code_cell(code, id="set-up", metadata=from_dict(FOLDED)))
    notebook.nbformat_minor = max(5, notebook.nbformat_minor)  # the first with cell ids
    for number, cell in enumerate(notebook.cells, start=1):
        cell.setdefault("id", f"added-{number}")
    return notebook


def keep_links(notebook: NotebookNode, beside: list[str]) -> NotebookNode:
    """Turn links to notebooks into plain text, in place, unless they lead to one of these."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not read_cell(cell).grade_id:
            cell.source = LINK_TO_NOTEBOOK.sub(
                lambda link: link[0] if link[2] in beside else link[1], cell.source
            )
    return notebook


@cache
def installed_packages() -> dict[str, str]:
    """Pip's name for each package here, by the name that is imported."""
    return {module: names[0] for module, names in sorted(packages_distributions().items())}


def _needs(first: NotebookNode, carried: Library) -> dict[str, str]:
    """The packages without which the first cell would fail."""
    paths = []
    for statement in [] if role_of(first).is_filled_in else _parsed(first.source):
        if isinstance(statement, ast.Import):
            paths += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            paths.append(statement.module or "")
    modules = ["numpy"] if "autograder/__init__.py" in carried else []
    modules += ["matplotlib" if p.startswith(DRAWING) else p.partition(".")[0] for p in paths]
    others = [name for name in modules if name not in OURS and name not in sys.stdlib_module_names]
    known = installed_packages()
    return {name: known[name] for name in others if name in known}


def _only_imports(source: str) -> list[str]:
    """The names that a cell gives the student; none if it does more than import and set up."""
    names = []
    for statement in _parsed(source):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            names += [alias.asname or alias.name for alias in statement.names]
        elif not ast.unparse(statement).startswith(("set_language(", "begin(")):
            return []
    return [name for name in names if name not in ("begin", "ready", "set_language")]


def _parsed(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return []
