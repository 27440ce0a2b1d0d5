"""Grading one submission, item by item. This touches no course folder, so it runs anywhere."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar

from autograder.assignment.notebook import CellKind, HandedInFile
from autograder.assignment.statements import StatementKind
from autograder.errors import CourseError
from autograder.grading.answers import answer_cells, cell_repairs, written_answer
from autograder.grading.choosing import Work, WrongAssignment, choose
from autograder.grading.concerns import Concern
from autograder.grading.instructors_tests import Attempt
from autograder.grading.job import Assessment, Job
from autograder.grading.notes import (
    code_repairs,
    copy_concerns,
    exercise_concerns,
    loading_faults,
    test_concerns,
)
from autograder.grading.outputs import outputs_of
from autograder.grading.prepared_job import PreparedJob, prepare
from autograder.grading.programs import Reading
from autograder.grading.running import SandboxRunner
from autograder.grading.sandbox.kinds import Interrupted
from autograder.runtime.checking.calling import Outcome, Trouble
from autograder.runtime.checking.clues import Clue, Search
from autograder.runtime.checking.judge import Judge
from autograder.runtime.checking.key import Key
from autograder.runtime.checking.verdict import State, Verdict
from autograder.runtime.checking.wording import verbatim
from autograder.runtime.setting import Item, ItemKind
from course_lib.language import languages, speaking


class Assessor:
    def __init__(
        self, prepared: PreparedJob, work: Work, assessment: Assessment, last_try: bool
    ) -> None:
        self.prepared, self.work, self.assessment = prepared, work, assessment
        self.job, self.assignment = prepared.job, prepared.job.assignment
        self.runner = SandboxRunner(prepared.sandbox, self._working_folder(), last_try)
        self._outcomes_of: dict[tuple, list[Outcome]] = {}

    def fill_in(self) -> None:
        assessment = self.assessment
        assessment.repairs += cell_repairs(self.assignment, self.work)
        for item in self.assignment.items:
            assessment.scores[item.grade_id] = self._score(item)
        assessment.repairs += code_repairs(self.work, self.runner, self.prepared.handed_out)
        assessment.repairs = list(dict.fromkeys(assessment.repairs))
        assessment.concerns += copy_concerns(self.work, self.assignment.exercises)
        given = self.job.given_files
        modules = self.work.own_modules.items()
        assessment.helper_files = {name: text for name, text in modules if name not in given}
        self._copy_cells()

    def _working_folder(self) -> dict[str, bytes]:
        """The student's own files, but for any with the name of a given file or folder."""
        given = self.job.given_files
        taken = {PurePosixPath(path).parts[0] for path in given}
        own = {name: data for name, data in self.work.side_files.items() if name not in taken}
        return own | given

    def _copy_cells(self) -> None:
        """Keep what the student wrote, for people to read."""
        copied = set()
        for grade_id in self.assignment.answer_ids:
            cells = answer_cells(grade_id, self.work)
            copied |= {cell.number for cell in cells}
            text = "\n\n".join(dict.fromkeys(cell.source for cell in cells))
            self.assessment.answers.setdefault(grade_id, text)
        for cell in self.work.notebook.cells:
            is_new = cell.number not in copied and not self.prepared.handed_out.holds(cell)
            if cell.kind is CellKind.CODE and is_new:
                self.assessment.other_cells.append(cell.source)

    def _score(self, item: Item) -> float | None:
        """None where a person is to give the mark."""
        if item.kind is ItemKind.TASK:
            return None
        if item.kind is ItemKind.WRITTEN:
            return None if self._find_written_answer(item) else 0
        points, credit = item.points, 1.0
        if item.kind is ItemKind.EXERCISE:
            self.assessment.verdicts[item.grade_id] = verdict = self._verdict(item)
            credit = verdict.credit
        if item.code and credit:
            points = self._points_from_test(item)
        return round(points * credit, 6)

    def _find_written_answer(self, item: Item) -> str:
        assessment = self.assessment
        answer = written_answer(item.grade_id, self.assignment, self.work, self.prepared.handed_out)
        assessment.answers[item.grade_id] = answer.text
        if answer.repair:
            assessment.repairs.append(answer.repair)
        if not answer.text and self.work.documents:
            where = ", ".join(self.work.documents)
            assessment.concerns.append(
                Concern.of("answer-in-document", item=item.name, files=where)
            )
        if self.assignment.cells[item.cell - 1].kind is CellKind.CODE and answer.text:
            with speaking(assessment.language):
                outputs = outputs_of(answer.cells, answer.work.code, self.runner)
            assessment.outputs[item.grade_id] = outputs
        return answer.text

    def _points_from_test(self, item: Item) -> float:
        """From the instructor's own lines in a test cell."""
        test, code = self.prepared.test(item), self.work.code
        attempt = test.run(code, self.runner)
        self.assessment.repairs += attempt.repairs
        if attempt.points < item.points:
            faults = loading_faults(test.students_names, attempt.program, code, self.runner)
            lines = [*(faults[0].lines if faults else []), *test.failure(attempt)]
            self.assessment.errors[item.grade_id] = "\n".join(lines)
            self.assessment.concerns += test_concerns(item, attempt, test.on_model, faults)
        return attempt.points

    def _verdict(self, item: Item) -> Verdict:
        """The best of the notebook's readings. Most notebooks have only one."""
        code, keys = self.work.code, self.job.keys(item.seed)
        judges: dict[Reading, Judge] = {}
        verdicts: dict[Reading, Verdict] = {}
        for reading in code.readings({item.name}, item.grade_id):
            if reading.wide and any(v.facts and not v.error for v in verdicts.values()):
                break  # an examiner has measured it; the student's trial fits would only cost time
            run, locate = partial(self._outcomes, reading), partial(self._clue, reading)
            judges[reading] = Judge(keys, run, code.is_own, locate)
            verdicts[reading] = judges[reading].verdict(item.name)
            if verdicts[reading].credit == 1:
                break
        best = max(verdicts, key=lambda reading: _merit(verdicts[reading]))
        self.assessment.repairs += code.repairs({item.name}, best)
        if best.until > min(reading.until for reading in verdicts):
            self.assessment.repairs.append(f"{item.name} was marked as later cells leave it.")
        if verdicts[best].state is not State.PASSED:
            self._explain(judges[best].point(verdicts[best]), replace(best, wide=False))
        return verdicts[best]

    def _outcomes(self, reading: Reading, key: Key, stand_ins: dict[str, str]) -> list[Outcome]:
        """The same code on the same cases is run once, whichever judge asks."""
        program = self.work.code.program({key.name}, reading)
        definitions = [statement for statement in program if key.name in statement.binds]
        if definitions and definitions[-1].kind is StatementKind.STUB:
            return [
                Outcome(trouble=Trouble.ERROR, error="NotImplementedError") for _case in key.cases
            ]
        cases = repr([(case.args, case.runs) for case in key.cases])
        run = (key.name, cases, tuple(program), tuple(stand_ins))
        if run not in self._outcomes_of:
            self._outcomes_of[run] = self.runner.outcomes(program, key, stand_ins)
        return self._outcomes_of[run]

    def _clue(self, reading: Reading, search: Search, stand_ins: dict[str, str]) -> Clue | None:
        return self.runner.clue(self.work.code.program({search.name}, reading), search, stand_ins)

    def _explain(self, verdict: Verdict, reading: Reading) -> None:
        """Tell the student what would not load, and the instructor what deserves a look."""
        code = self.work.code
        program = code.program({verdict.exercise}, reading)
        faults = loading_faults({verdict.exercise}, program, code, self.runner)
        if verdict.state is State.NOT_STARTED and any(fault.is_syntax for fault in faults):
            verdict.state = State.MISSING
        for fault in faults:
            verdict.example += map(verbatim, fault.lines)
        self.assessment.concerns += exercise_concerns(verdict, faults, self.work, self.prepared)


def _merit(verdict: Verdict) -> tuple[float, bool]:
    """Of two readings with equal credit, the one that ran to a wrong value says more."""
    return verdict.credit, verdict.state is State.WRONG and not verdict.error


TRIES = 3

Result = TypeVar("Result")

_one_at_a_time = threading.Lock()  # the language in use and the prepared job belong to the process


def confinement(job: Job) -> str:
    """The name of the sandbox that this worker has proved. CannotConfine if there is none."""
    try:
        return _despite_interruptions(lambda _last_try: prepare(job).sandbox.name)
    except Interrupted as cause:
        raise CourseError(f"the sandbox could not be started: {cause}") from None


def assess(job: Job, handed_in: list[HandedInFile]) -> Assessment:
    """Raises Interrupted if the machine spoils every try."""
    return _despite_interruptions(lambda last_try: _assess(prepare(job), handed_in, last_try))


def faults_in_tests(job: Job) -> dict[str, str]:
    """For the instructor: where and why each test of theirs fails their own solution."""

    def find(_last_try: bool) -> dict[str, str]:
        prepared = prepare(job)
        tried = {item: prepared.test(item).on_model for item in job.assignment.items if item.code}
        return {i.grade_id: _in_full(tried[i]) for i in tried if tried[i].points < i.points}

    return _despite_interruptions(find)


def _in_full(attempt: Attempt) -> str:
    end = attempt.finished
    if attempt.stopped:
        return f"It ended with a {attempt.stopped}: see [limits] in treecourse.toml."
    if not end.error:
        return f"Its last line shows {end.shown}, and that is taken for its points."
    return (
        f"{end.line}\n{end.error}: {end.message}\nIf it passes in your notebook, see "
        '"What a test cannot do" in docs/changing-the-course.md.'
    )


def _despite_interruptions(task: Callable[[bool], Result]) -> Result:
    """Nothing of a spoilt try is kept. The task is told whether this one is its last."""
    with _one_at_a_time:
        for _try in range(TRIES - 1):
            with suppress(Interrupted):
                return task(False)
        return task(True)


def _assess(prepared: PreparedJob, handed_in: list[HandedInFile], last_try: bool) -> Assessment:
    job = prepared.job
    language = job.assignment.language
    assessment = Assessment(language=language, sandbox=prepared.sandbox.name)
    try:
        work = choose(job.assignment, job.course_exercises, handed_in)
    except CourseError as error:
        assessment.problem = str(error)
        assessment.wrong_assignment = isinstance(error, WrongAssignment)
        return assessment
    assessment.file, assessment.repairs, assessment.concerns = (
        work.file,
        work.repairs,
        work.concerns,
    )
    if work.notebook.language in languages():
        assessment.language = work.notebook.language
    Assessor(prepared, work, assessment, last_try).fill_in()
    return assessment
