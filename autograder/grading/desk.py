"""What a worker sets up once for a paper, and keeps between submissions."""

from dataclasses import replace
from functools import cached_property

from autograder.files import whole_library
from autograder.grading.examining import examine
from autograder.grading.handed_out import HandedOut
from autograder.grading.master import Item
from autograder.grading.notebooks import read_notebook
from autograder.grading.paper import Paper
from autograder.grading.programs import Code
from autograder.grading.running import Runner
from autograder.sandbox.box import Sandbox
from autograder.sandbox.proof import open_sandbox

_desk: "Desk | None" = None


class Desk:
    """The sandboxes, and what is known of the notebook that was handed out."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.sandbox = open_sandbox(
            paper.sandbox, paper.syllabus.library, paper.limits, paper.private
        )
        cells = [
            cell for cell in paper.master.notebook.cells if "BEGIN SOLUTION" not in cell.source
        ]
        cells += [cell for nb in paper.syllabus.handed_out for cell in read_notebook(nb).cells]
        self.handed_out = HandedOut(cells)
        self.trials: dict[Item, tuple[float, str]] = {}

    def examine(self, item: Item, code: Code, runner: Runner) -> tuple[float, str, list[str]]:
        examiner = Runner(self.examiners_sandbox, self.paper.given_files)
        return examine(item, self.paper.master, code, runner, examiner)

    def trial(self, item: Item) -> tuple[float, str]:
        """What an instructor's test makes of the instructor's own solutions."""
        if item not in self.trials:
            master = self.paper.master
            tests = {other.cell for other in master.items if other.kind in ("exercise", "test")}
            cells = [
                replace(c, source="") if c.number in tests else c for c in master.notebook.cells
            ]
            code = Code(replace(master.notebook, cells=cells), [], [])
            runner = Runner(self.sandbox, self.paper.given_files)
            self.trials[item] = self.examine(item, code, runner)[:2]
        return self.trials[item]

    @cached_property
    def examiners_sandbox(self) -> Sandbox:
        """An instructor's test may use the reference."""
        return open_sandbox(
            self.paper.sandbox, whole_library(), self.paper.limits, self.paper.private
        )


def desk_for(paper: Paper) -> Desk:
    global _desk
    if _desk is None or _desk.paper != paper or not _desk.sandbox.is_alive():
        _desk = Desk(paper)
    return _desk
