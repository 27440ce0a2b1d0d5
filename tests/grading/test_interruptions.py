"""What the machine does is tried again. What a student's code does stays theirs."""

import signal
import sys

import psutil
import pytest

from autograder.assignment.course import Course
from autograder.assignment.notebook import HandedInFile
from autograder.commands.shared import open_job
from autograder.grading.sandbox import confined
from autograder.grading.sandbox.messages import RunCases
from autograder.grading.sandbox.process import Process
from autograder.grading.workers import assess_all
from tests.classroom import A1, ThisProcess

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sends Linux's signals")
FULL = {"test_hand_entropy": 1, "test_entropy": 4, "test_gini": 3, "why_base": 0}


@pytest.fixture
def sabotage(monkeypatch):
    """Does something to the grader's own process for `entropy`, the first so many times."""

    def arrange(deed, times):
        done, ask = [], Process.ask

        def spoilt(process, message, *expected):
            is_entropy = isinstance(message, RunCases) and message.name == "entropy"
            if is_entropy and len(done) < times and process not in done:
                done.append(process)
                deed(psutil.Process(process.child.pid))
            return ask(process, message, *expected)

        monkeypatch.setattr(Process, "ask", spoilt)
        return done

    return arrange


DEEDS = {
    "killed": psutil.Process.kill,
    "terminated": psutil.Process.terminate,
    "interrupted": lambda process: process.send_signal(signal.SIGINT),
    "its zygote killed": lambda process: process.parent().kill(),
}


@pytest.mark.parametrize("deed", DEEDS)
def test_a_kill_from_outside_costs_nothing(mark, solved, sabotage, deed):
    done = sabotage(DEEDS[deed], times=2)
    assessment = mark(solved())
    assert (assessment.scores, assessment.concerns, assessment.repairs, len(done)) == (
        FULL,
        [],
        [],
        2,
    )


def test_work_that_is_killed_every_time_has_no_lasting_result(shared_course, solved, sabotage):
    sabotage(psutil.Process.kill, times=99)
    job = open_job(Course.open(shared_course), A1, "best", [])
    handed_in = [HandedInFile(f"{A1}.ipynb", bytes(solved()))]
    [(_owner, assessment, lasting)] = assess_all(
        job, ThisProcess(), ["ann"], lambda _name: handed_in
    )
    assert not lasting and not assessment.scores
    assert "killed from outside, by SIGKILL" in assessment.problem


def test_a_kill_of_code_that_hogs_memory_is_its_own_crash(mark, solved, sabotage, monkeypatch):
    """As when a container has less memory than the limit."""
    monkeypatch.setattr(confined, "GREEDY_MB", 100)
    sabotage(psutil.Process.kill, times=99)
    hog = "HOG = b'x' * 110 * 2**20\ndef entropy(labels):\n    return len(HOG)"
    assessment = mark(solved(entropy=hog))
    assert assessment.scores == FULL | {"test_entropy": 0}
    assert assessment.verdicts["test_entropy"].state == "crash"


def test_with_no_sandbox_only_code_that_dies_every_time_is_blamed(
    marker, shared_course, solved, sabotage
):
    mark = marker(shared_course, sandbox="none", seconds=5)
    suicide = "def entropy(labels):\n    import os\n    os.kill(os.getpid(), 9)"
    assessment = mark(solved(entropy=suicide))
    assert assessment.scores == FULL | {"test_entropy": 0}
    assert assessment.verdicts["test_entropy"].state == "crash"
    done = sabotage(psutil.Process.kill, times=1)
    assert (mark(solved()).scores, len(done)) == (FULL, 1)
