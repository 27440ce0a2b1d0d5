"""What a course's nbgrader_config.py adds to stock nbgrader. Courses import `configure`."""

from datetime import datetime
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader import utils
from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor, SaveCells
from traitlets import Dict

from autograder.assignment.course import COURSE_ID, Course
from autograder.assignment.notebook import Role, read_cell, role_of
from autograder.assignment.scaffolding import without_scaffolding
from autograder.assignment.source import CHECK_CALL, GRADE_CALL, HIDDEN, INSTRUCTOR_ONLY, earned
from autograder.files import LITTER
from autograder.publishing import clearing

Step = tuple[NotebookNode, Any]


def configure(c: Any, root: str) -> None:
    """A release that runs alone, partial credit, no points lost to a warning, and no hidden test
    in the feedback."""
    count_graded_work()
    c.CourseDirectory.root = root
    c.CourseDirectory.course_id = COURSE_ID
    # A handout's partial packages would shadow the installed ones if they were handed in too.
    ours = ["autograder", "course_lib"]
    c.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), *ours, *LITTER]
    steps = GenerateAssignment.preprocessors.default()
    steps[steps.index(ClearSolutions)] = clearing.ClearSolutions
    steps[steps.index(SaveCells)] = SaveCellsAtOnce
    c.GenerateAssignment.preprocessors = [*steps, MakeItRunAlone]
    c.Autograde.sanitize_preprocessors = [
        DropScaffolding,
        *Autograde.sanitize_preprocessors.default(),
    ]
    steps = Autograde.autograde_preprocessors.default()
    at = steps.index(Execute)
    steps[at : at + 1] = [SkipVisibleChecks, Execute, AwardCredit]
    c.Autograde.autograde_preprocessors = steps
    c.GenerateFeedback.preprocessors = [HideTests, *GenerateFeedback.preprocessors.default()]


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and role_of(cell) is Role.TEST


class SaveCellsAtOnce(SaveCells):
    """In one transaction. nbgrader commits each cell, and so waits for the disk every time."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        session = self.gradebook.db
        commit, session.commit = session.commit, session.flush
        super()._create_notebook(nb)
        commit()


class MakeItRunAlone(NbGraderPreprocessor):
    """So nbgrader's own command and button release the same notebook as `treecourse publish`."""

    # What the notebook carries, if `publish` has made that already.
    library = Dict(default_value=None, allow_none=True).tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> Step:
        from autograder.publishing import handouts, releasing  # only a release needs the keys

        name = resources["nbgrader"]["assignment"]
        if resources["nbgrader"]["notebook"] == name:
            course = Course.open(Path(self.config.CourseDirectory.root))
            library = handouts.library_of(course, name) if self.library is None else self.library
            releasing.as_handed_out(course, name, nb, library)
        return nb, resources


class DropScaffolding(NbGraderPreprocessor):
    """The code that a notebook carries is never run: the installed package does the marking."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Step:
        for cell in nb.cells:
            cell.source = without_scaffolding(cell.source)
        nb.cells = [
            c for c in nb.cells if c.source != "summary()" and c.get("id") != "where-you-stand"
        ]
        return nb, resources


class SkipVisibleChecks(NbGraderPreprocessor):
    """`grade` covers the visible cases too, and `check` would fail a cell that is partly right."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        if is_test(cell) and GRADE_CALL.search(cell.source):
            cell.source = CHECK_CALL.sub(r"# \g<0>", cell.source)
        return cell, resources


class AwardCredit(NbGraderPreprocessor):
    """End each test cell with the points that it earned, as the float that nbgrader reads."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        if not is_test(cell):
            return cell, resources
        points = full = float(read_cell(cell).points or 0)
        credit = 0 if GRADE_CALL.search(cell.source) else 1  # until `grade` has been heard from
        kept = []
        for output in cell.outputs:
            credit = output.get("metadata", {}).get("credit", credit)
            if output.output_type == "execute_result":
                points = earned(output.data.get("text/plain", ""), full)
            elif output.get("name") != "stderr":
                kept.append(output)
        mark = {"text/plain": repr(round(points * credit, 6))}
        cell.outputs = [*kept, new_output("execute_result", mark)]
        if utils.has_failed(cell):
            cell.outputs = kept
        return cell, resources


class HideTests(NbGraderPreprocessor):
    """Take out hidden tests, whatever they printed or raised, and the rubrics."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Step:
        nb.cells = [c for c in nb.cells if INSTRUCTOR_ONLY not in c.metadata.get("tags", [])]
        for cell in nb.cells:
            cell.source, hidden = HIDDEN.subn("", cell.source)
            if hidden and cell.cell_type == "code":
                cell.outputs = [o for o in cell.outputs if "credit" in o.get("metadata", {})]
        return nb, resources


_in_submitted = NbGraderAPI.get_submitted_students
_time_in_submitted = NbGraderAPI.get_submitted_timestamp


def count_graded_work() -> None:
    """nbgrader has no setting for where the formgrader looks, so its two lookups are replaced."""
    NbGraderAPI.get_submitted_students = _students
    NbGraderAPI.get_submitted_timestamp = _time


def _students(api: NbGraderAPI, assignment_id: str) -> set[str]:
    folders: CourseDirectory = api.coursedir
    graded = Path(folders.root, folders.autograded_directory).glob(f"*/{assignment_id}")
    return _in_submitted(api, assignment_id) | {folder.parent.name for folder in graded}


def _time(api: NbGraderAPI, assignment_id: str, student_id: str) -> datetime | None:
    folders: CourseDirectory = api.coursedir
    if Path(folders.root, folders.submitted_directory, student_id, assignment_id).is_dir():
        return _time_in_submitted(api, assignment_id, student_id)
    graded = Path(folders.root, folders.autograded_directory, student_id, assignment_id)
    return folders.get_existing_timestamp(str(graded))
