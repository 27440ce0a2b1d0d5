"""Trying an assignment as it will be handed out and marked, before it is published."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode

from autograder.assignment.course import Course
from autograder.assignment.notebook import Cell, HandedInFile, nbgrader_metadata
from autograder.cases.drawing import SHORTEST_SEED, Deck
from autograder.cases.trying import NUMBER
from autograder.commands.shared import best_sandbox_or_none, open_job
from autograder.content import catalogue_of
from autograder.errors import CourseError
from autograder.grading.assessing import assess, faults_in_tests
from autograder.publishing.clearing import cleared
from autograder.publishing.courses import foreign_folders, open_notebook, read_source
from autograder.publishing.leaks import Texts, leaks, missing_imports, texts_of, uses_of_dropped
from autograder.publishing.lone import cells_of
from autograder.runtime.checking.verdict import feedback
from autograder.runtime.setting import ItemKind


def faults_of(course: Course, name: str) -> list[str]:
    """Why it must not go out. Each line names its cell or file."""
    if name in foreign_folders(course):
        return [
            f"an assignment is one notebook, {name}.ipynb. To make one of each notebook here, "
            f"run: treecourse add {name}"
        ]
    try:
        source = read_source(course, name)
        if NUMBER in course.assignment(name).exercises and (course.seed or 0) < SHORTEST_SEED:
            return [
                "the course's seed is so short that a student could find it by trying. Delete "
                "its line from treecourse.toml, and run `treecourse init` here for a new one"
            ]
        assignment = open_job(course, name, "none", []).assignment  # refuses what cannot be marked
        catalogue = catalogue_of(course, assignment)
        own = {name: catalogue.own[name] for name in assignment.exercises if name in catalogue.own}
        for exercise in own.values():
            exercise.verify()
        blank = cleared(source)
        declared = {name: exercise.body() for name, exercise in own.items()}
        return [
            *leaks(assignment, _all_that_goes_out(course, name, blank), declared),
            *missing_imports(assignment),
            *uses_of_dropped(cells_of(blank), catalogue.exercises),
            *_wrong_marks(course, name, blank),
        ]
    except CourseError as error:
        return [str(error)]


def _all_that_goes_out(course: Course, name: str, blank: NotebookNode) -> Texts:
    public = {f"cell {number}": cell.source for number, cell in enumerate(blank.cells, start=1)}
    for file, content in course.given_files(name).items():
        public |= texts_of(file, content)
    for path in course.other_notebooks(name):
        try:
            public[path.name] = "\n".join(c.source for c in cleared(open_notebook(path)).cells)
        except CourseError as error:
            raise CourseError(f"{path.name} would go out too, but: {error}") from None
    return public


def _wrong_marks(course: Course, name: str, blank: NotebookNode) -> Iterator[str]:
    """The instructor's own solutions must earn everything, and an untouched notebook nothing."""
    job = best_sandbox_or_none(open_job(course, name, "best", []))
    public = replace(catalogue_of(course, job.assignment), deck=Deck())
    job = replace(job, keys=public)  # the model solution of a8_case is for a public case
    solved = {"cells": [_as_json(cell) for cell in job.model_cells]}
    own, untouched = (
        assess(job, [HandedInFile(f"{name}.ipynb", json.dumps(notebook).encode())])
        for notebook in (solved, blank)
    )
    for assessment in (own, untouched):
        if assessment.problem:
            raise CourseError(assessment.problem)
    failing = faults_in_tests(job)
    for item in job.assignment.items:
        if item.kind not in (ItemKind.EXERCISE, ItemKind.TEST):
            continue
        answers = [c.number for c in job.assignment.cells if c.grade_id == item.name]
        place = f"cell {answers[0] if answers else item.cell} ({item.name})"
        earned = own.scores[item.grade_id] or 0
        if earned < item.points:
            yield f"{place}: your own solution gets {earned:g} of {item.points:g}"
            if (verdict := own.verdicts.get(item.grade_id)) and verdict.credit < 1:
                yield from (f"  {line}" for line in feedback(verdict).splitlines())
            yield from (f"  {line}" for line in failing.get(item.grade_id, "").splitlines())
        if free := untouched.scores[item.grade_id]:
            yield f"{place}: a notebook that nobody has touched gets {free:g} of {item.points:g}"
    if failing:  # the cause may be in another cell
        yield from (repair for repair in own.repairs if " raised " in repair)


def _as_json(cell: Cell) -> dict[str, Any]:
    metadata = {"nbgrader": nbgrader_metadata(cell.role, cell.grade_id, cell.points)}
    return {"cell_type": cell.kind, "id": cell.id, "source": cell.source, "metadata": metadata}
