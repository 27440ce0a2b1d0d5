"""The form of an assignment that a student opens: without solutions, and with guidance."""

import ast
import copy
import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader import preprocessors

from autograder.assignment.notebook import language_of, read_cell, role_of
from autograder.assignment.scaffolding import guarded
from autograder.assignment.source import CODE_STUB, TEXT_STUB
from autograder.errors import CourseError
from autograder.runtime.language import _
from course_lib.language import speaking

BEGIN = "\n\nfrom autograder import begin, summary\n\nbegin()"
NEEDS_THE_FIRST_CELL = re.compile(r"^(check\(|if ready\(|summary\(\))", re.MULTILINE)


class ClearSolutions(preprocessors.ClearSolutions):
    """nbgrader's step, with the stubs in the notebook's language."""

    code_stub: Any
    text_stub: Any

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        usual = self.code_stub, self.text_stub
        with speaking(language_of(nb)):
            self.code_stub = {k: v.replace(CODE_STUB, _(CODE_STUB)) for k, v in usual[0].items()}
            self.text_stub = self.text_stub.replace(TEXT_STUB, _(TEXT_STUB))
        try:
            return super().preprocess(nb, resources)
        finally:
            self.code_stub, self.text_stub = usual


def cleared(source: NotebookNode) -> NotebookNode:
    """A copy without solutions, hidden tests and outputs, as nbgrader would release it."""
    notebook = copy.deepcopy(source)
    steps = [
        preprocessors.LockCells(),
        ClearSolutions(),
        preprocessors.ClearOutput(),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(),
    ]
    for number, cell in enumerate(notebook.cells, start=1):
        alone = NotebookNode(cells=[cell], metadata=notebook.metadata)  # so an error has a place
        try:
            for step in steps:
                step.preprocess(alone, {})
        except (RuntimeError, ValueError) as error:
            raise CourseError(f"cell {number}: {error}") from None
    return notebook


def with_guidance(notebook: NotebookNode) -> NotebookNode:
    """Add, in place, what tells a student where they stand: reminders, and a summary at the end."""
    with speaking(language_of(notebook)):
        closing = _("Before you finish, restart the kernel and run all the cells.")
        heading = "## " + _("Where you stand") + f"\n\n{closing}"
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not any(cell.source.strip() == "summary()" for cell in code_cells):
        only_here = {"tags": ["notebook-only"]}
        notebook.cells.append(new_markdown_cell(heading, id="where-you-stand", metadata=only_here))
        notebook.cells.append(new_code_cell("summary()", id="summary", metadata=only_here))
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    if not is_plain(first):
        notebook.cells.insert(notebook.cells.index(first), new_code_cell(id="begin"))
    first, *others = (cell for cell in notebook.cells if cell.cell_type == "code")
    first.source = (first.source + BEGIN).strip()
    with speaking(language_of(notebook)):
        for cell in others:
            if not role_of(cell).is_filled_in and _can_be_guarded(cell.source):
                cell.source = guarded(cell.source, "check")
    notebook.nbformat_minor = max(5, notebook.nbformat_minor)  # the first with cell ids
    for number, cell in enumerate(notebook.cells, start=1):
        cell.setdefault("id", f"added-{number}")
    return preprocessors.ComputeChecksums().preprocess(notebook, {})[0]


def is_plain(cell: NotebookNode) -> bool:
    """Whether it is code that nbgrader has no part in, and more can be added to it."""
    return not read_cell(cell).grade_id and not cell.source.startswith("%%")


def _can_be_guarded(source: str) -> bool:
    """Indenting would change a string of several lines, and hide the value of a last line."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return False
    if not NEEDS_THE_FIRST_CELL.search(source) or '"""' in source or "'''" in source:
        return False
    last = statements[-1]
    return not isinstance(last, ast.Expr) or bool(NEEDS_THE_FIRST_CELL.match(ast.unparse(last)))
