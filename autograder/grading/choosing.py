"""Which of a student's files is the submission, and is it for this assignment?"""

from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.grading.notebooks import Notebook, read_notebook
from autograder.grading.paper import Marking, Paper, Upload
from autograder.grading.programs import Code


@dataclass
class Work:
    file: str
    notebook: Notebook
    code: Code


def choose(paper: Paper, uploads: list[Upload], marking: Marking) -> Work | None:
    """The first notebook that holds an answer. If there is none to mark, says why."""
    master = paper.master
    works, problems = [], []
    for upload in uploads:
        try:
            if upload.problem:
                raise CourseError(upload.problem)
            notebook = read_notebook(upload.content)
            code = Code(notebook, master.given, master.exercises)
            _require_this_assignment(paper, code)
        except CourseError as error:
            problems.append(f"{upload.name}: {error}")
            continue
        works.append(Work(upload.name, notebook, code))
        if any(code.answer(name) or code.broken(name) for name in master.exercises):
            break
    if not works:
        marking.problem = "; ".join(problems) or "no file was handed in"
        return None
    marking.concerns += [f"Another file was marked in place of {text}" for text in problems]
    if len(uploads) > 1:
        marking.repairs.append(f"Of {len(uploads)} files, {works[-1].file} was marked.")
    elif works[-1].file != f"{master.name}.ipynb":
        marking.repairs.append(f"The file was named {works[-1].file}.")
    return works[-1]


def _require_this_assignment(paper: Paper, code: Code) -> None:
    """An earlier assignment's functions may be helpers here; a later one's give it away."""

    def share(names: list[str]) -> float:
        return sum(code.is_own(name) or bool(code.broken(name)) for name in names) / len(names)

    name, assignments = paper.master.name, paper.syllabus.assignments
    own = share(paper.master.exercises) if paper.master.exercises else 1
    rivals = list(assignments)[list(assignments).index(name) + 1 if own else 0 :]
    closest = max(rivals, key=lambda other: share(assignments[other]), default=name)
    if closest != name and share(assignments[closest]) > own:
        raise CourseError(f"this is work for {closest}, the wrong assignment")
    if not own and not any(code.definitions(exercise) for exercise in paper.master.exercises):
        raise CourseError(f"the notebook defines none of the functions of {name}")
