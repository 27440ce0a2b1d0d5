"""What a worker sets up once for a job, and keeps between submissions."""

import gc
import os
from functools import cache
from multiprocessing.util import Finalize

from autograder.assignment.notebook import read_notebook
from autograder.files import whole_library
from autograder.grading.answers import HandedOut
from autograder.grading.instructors_tests import InstructorsTest
from autograder.grading.job import Job
from autograder.grading.programs import Code
from autograder.grading.running import SandboxRunner
from autograder.grading.sandbox.opening import Sandbox, open_sandbox
from autograder.runtime.setting import Item

_prepared: "PreparedJob | None" = None


class PreparedJob:
    """The sandboxes, and what is known of the notebook that was handed out."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.sandbox = self._open_sandbox(job.library)
        self._tests_sandbox: Sandbox | None = None
        self._tests: dict[Item, InstructorsTest] = {}
        versions = [cell for notebook in job.handed_out for cell in read_notebook(notebook).cells]
        self.handed_out = HandedOut(job.assignment, versions)

    def is_alive(self) -> bool:
        return all(box.is_alive() for box in (self.sandbox, self._tests_sandbox) if box)

    def test(self, item: Item) -> InstructorsTest:
        """Its sandbox is not the students', since a test may use the reference."""
        job = self.job
        if item not in self._tests:
            self._tests_sandbox = self._tests_sandbox or self._open_sandbox(whole_library())
            runner = SandboxRunner(self._tests_sandbox, job.given_files)
            test = InstructorsTest(item, job.assignment, runner)
            test.learn_from(self.model(), self.model_runner())
            self._tests[item] = test
        return self._tests[item]

    def model(self) -> Code:
        return Code(self.job.model_cells, self.job.assignment)

    def model_runner(self) -> SandboxRunner:
        return SandboxRunner(self.sandbox, self.job.given_files)

    def _open_sandbox(self, library: dict[str, bytes]) -> Sandbox:
        job = self.job
        return open_sandbox(job.sandbox, library, job.limits, job.private, job.preloaded)


def prepare(job: Job) -> PreparedJob:
    global _prepared
    _forget_at_exit(os.getpid())
    if _prepared is None or _prepared.job != job or not _prepared.is_alive():
        _prepared = PreparedJob(job)
    return _prepared


@cache  # once for each process
def _forget_at_exit(_process_id: int) -> None:
    Finalize(None, _forget, exitpriority=0)  # a forked worker runs no `atexit` function


def _forget() -> None:
    """End this process's sandboxes, and remove their folders."""
    global _prepared
    _prepared = None
    gc.collect()
