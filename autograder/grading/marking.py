"""The job for one submission. It touches no course folder, so it can run on any machine."""

import threading
from functools import cached_property

from autograder.checking.calling import Outcome
from autograder.checking.judging import Judge, Verdict
from autograder.checking.key import Key
from autograder.checking.wording import headline
from autograder.files import whole_library
from autograder.grading import answers
from autograder.grading.choosing import Work, choose
from autograder.grading.examining import examine
from autograder.grading.master import Item
from autograder.grading.notebooks import read_notebook
from autograder.grading.paper import Marking, Paper, Upload
from autograder.grading.running import Runner
from autograder.grading.statements import Statement
from autograder.sandbox.box import Sandbox
from autograder.sandbox.proof import open_sandbox
from course_lib.language import languages, speaking

# These may come of the grader's surroundings rather than of the answer.
ENVIRONMENT_ERRORS = (
    "Import",
    "ModuleNotFound",
    "Permission",
    "FileNotFound",
    "OS",
    "Memory",
    "EOF",
)

_one_at_a_time = threading.Lock()  # the language in use and the desk belong to the process
_desk: "Desk | None" = None


class Desk:
    """What a worker sets up once for a paper."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.sandbox = open_sandbox(
            paper.sandbox, paper.syllabus.library, paper.limits, paper.private
        )
        cells = [
            cell for cell in paper.master.notebook.cells if "BEGIN SOLUTION" not in cell.source
        ]
        cells += [cell for nb in paper.syllabus.handed_out for cell in read_notebook(nb).cells]
        self.handed_out = answers.HandedOut(cells)

    @cached_property
    def examiners_sandbox(self) -> Sandbox:
        """An instructor's test may use the reference."""
        return open_sandbox(
            self.paper.sandbox, whole_library(), self.paper.limits, self.paper.private
        )


def _desk_for(paper: Paper) -> Desk:
    global _desk
    if _desk is None or _desk.paper != paper or not _desk.sandbox.is_alive():
        _desk = Desk(paper)
    return _desk


def confinement(paper: Paper) -> str:
    """The name of the sandbox that this worker has proved. CourseError if there is none."""
    with _one_at_a_time:
        return _desk_for(paper).sandbox.name


def mark(paper: Paper, uploads: list[Upload]) -> Marking:
    with _one_at_a_time:
        desk = _desk_for(paper)
        marking = Marking(language=paper.master.notebook.language, sandbox=desk.sandbox.name)
        if work := choose(paper, uploads, marking):
            marking.file = work.file
            if work.notebook.language in languages():
                marking.language = work.notebook.language
        if marking.language not in languages():
            marking.language = "en"
        if work:
            Marker(desk, work, marking).mark_all()
        return marking


class Marker:
    """Fills in one submission's marking."""

    def __init__(self, desk: Desk, work: Work, marking: Marking) -> None:
        self.desk, self.paper, self.work, self.marking = desk, desk.paper, work, marking
        self.runner = Runner(desk.sandbox, desk.paper.given_files)
        self.run: set[Statement] = set()
        self.tries: dict[tuple, list[Outcome]] = {}

    def mark_all(self) -> None:
        master, marking, handed_out = self.paper.master, self.marking, self.desk.handed_out
        marking.repairs += answers.cell_repairs(master, self.work)
        for item in master.items:
            marking.scores[item.grade_id] = self.score(item)
        marking.repairs += answers.code_repairs(self.work, self.run, self.runner, handed_out)
        shown = set()
        for cell in master.notebook.cells:
            if cell.grade_id not in marking.answers and self.work.code.definitions(cell.grade_id):
                places = {s.cell for s in self.work.code.definitions(cell.grade_id)}
                shown |= places
                own = [c.source for c in self.work.notebook.cells if c.number in places]
                marking.answers[cell.grade_id] = "\n\n".join(dict.fromkeys(own))
        marking.other_cells = [
            cell.source
            for cell in self.work.notebook.cells
            if cell.kind == "code" and cell.number not in shown and not handed_out.holds(cell)
        ]

    def score(self, item: Item) -> float | None:
        master, marking = self.paper.master, self.marking
        if item.kind == "task":
            return None
        if item.kind == "written":
            text, repair = answers.written_answer(item, master, self.work, self.desk.handed_out)
            marking.answers[item.grade_id] = text
            marking.repairs += [repair] * bool(repair)
            return None if text else 0
        points, credit = item.points, 1.0
        if item.kind == "exercise":
            marking.verdicts[item.grade_id] = verdict = self.verdict(item)
            credit = verdict.credit
        if item.code and credit:
            examiner = Runner(self.desk.examiners_sandbox, self.paper.given_files)
            points, error = examine(item, master, self.work.code, self.runner, examiner)
            if error not in ("", "AssertionError", "Feedback", "NotImplementedError"):
                marking.concerns.append(f"Your test in {item.grade_id} ended with: {error}")
        return round(points * credit, 6)

    def verdict(self, item: Item) -> Verdict:
        """The better of the answer as it stands at its check and at the end of the notebook."""
        code, keys = self.work.code, self.paper.syllabus.keys(item.seed)
        with speaking(self.marking.language):
            verdict = Judge(keys, lambda *args: self.outcomes(0, *args), code.is_own).verdict(
                item.name
            )
            if verdict.credit < 1 and len(code.versions({item.name}, item.grade_id)) > 1:
                later = Judge(keys, lambda *a: self.outcomes(-1, *a), code.is_own).verdict(
                    item.name
                )
                if later.credit > verdict.credit:
                    verdict = later
                    self.marking.repairs.append(f"{item.name} was marked as later cells leave it.")
        if verdict.state != "passed":
            self.explain(item, verdict)
        return verdict

    def outcomes(self, version: int, key: Key, stand_ins: dict[str, str]) -> list[Outcome]:
        program = self.work.code.versions({key.name}, f"test_{key.name}")[version]
        if [s.kind for s in program if key.name in s.binds][-1:] == ["stub"]:
            return [Outcome(trouble="error", error="NotImplementedError")] * len(key.cases)
        attempt = (key.name, repr(key.cases[-1].args), tuple(program), tuple(stand_ins))
        if attempt not in self.tries:
            self.run.update(program)
            self.tries[attempt] = self.runner.outcomes(program, key, stand_ins)
        return self.tries[attempt]

    def explain(self, item: Item, verdict: Verdict) -> None:
        """Points lost to anything but a plainly wrong answer are brought to the instructor."""
        program = self.work.code.versions({item.name}, item.grade_id)[-1]
        troubles = [
            f"{part.error}\n{part.source}"[:600] for part in self.work.code.broken(item.name)
        ]
        if troubles and verdict.state == "not_started":
            verdict.state = "missing"
        troubles += [
            f"{problems[statement]}\n{statement.source}"[:600]
            for problems in (self.runner.errors, self.runner.skipped)
            for statement in program
            if statement in problems
        ]
        verdict.example += [line for trouble in troubles[:3] for line in trouble.splitlines()]
        reasons = [trouble.splitlines()[0] for trouble in troubles[:3]]
        if verdict.error.removesuffix("Error") in ENVIRONMENT_ERRORS:
            reasons.append(verdict.error)
        if verdict.state not in ("wrong", "not_started"):
            with speaking("en"):
                reasons.insert(0, headline(verdict))
        if reasons:
            self.marking.concerns.append(f"{item.name}: {'; '.join(reasons)}")
