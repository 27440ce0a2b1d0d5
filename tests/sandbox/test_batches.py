"""Cases travel in batches while they are quick. That must never change what comes of them."""

import pytest

from autograder.assignment.notebook import Cell, CellKind
from autograder.assignment.statements import statements_of
from autograder.grading.running import SandboxRunner
from autograder.grading.sandbox.messages import RunCases
from autograder.grading.sandbox.process import Process
from autograder.runtime.checking.expectations import Expectation
from autograder.runtime.checking.key import ORDINARY, Case, Key
from tests.sandbox.trying import opened

VISIBLE, HIDDEN = [0, 1, 2, 3, 4], [5, 6, 7]
CASES = [Case([n], ORDINARY, Expectation(), hidden=n in HIDDEN) for n in VISIBLE + HIDDEN]


@pytest.fixture(scope="module")
def limited(library):
    return opened(library, "best", seconds=0.6, output_mb=0.1)


def results(sandbox, body):
    """What `f(n)` gave on each case, or the trouble that it met."""
    source = f"import os, time\nseen = []\ndef f(n):\n    {body}"
    program = statements_of(Cell(1, CellKind.CODE, source))
    outcomes = SandboxRunner(sandbox, {}).outcomes(program, Key("f", ["n"], None, CASES), {})
    return [outcome.trouble or outcome.values[0] for outcome in outcomes]


@pytest.mark.parametrize("place", [0, 2, 4, 5, 7])
@pytest.mark.parametrize(
    ("deed", "trouble"),
    [("os._exit(0)", "crash"), ("time.sleep(99)", "timeout"), ("f(n)", "runaway")],
)
def test_a_stop_is_put_down_to_its_own_case(limited, place, deed, trouble):
    assert results(limited, f"return {deed} if n == {place} else n") == [*range(place), trouble]


def test_each_case_has_the_whole_time_limit(limited):
    assert results(limited, "time.sleep(0.35 * (n in (1, 2, 6))); return n") == VISIBLE + HIDDEN


def test_each_case_has_the_whole_limit_on_its_result(limited):
    assert results(limited, "return 'x' * 90_000") == ["x" * 90_000] * 8


def test_a_second_try_starts_afresh(limited):
    body = "seen.append(n); open('log', 'a').write('x'); time.sleep(0.35 * (n == 3))\n"
    body += "    return [len(seen), os.path.getsize('log')]"
    assert results(limited, body) == [[n, n] for n in range(1, 9)]


def test_no_hidden_input_is_sent_until_every_visible_case_is_answered(limited, monkeypatch):
    sent, ask = [], Process.ask

    def noting(process, message, *expected):
        if isinstance(message, RunCases):
            sent.append([args[0] for args, _runs in message.cases])
        return ask(process, message, *expected)

    monkeypatch.setattr(Process, "ask", noting)
    assert results(limited, "return n") == VISIBLE + HIDDEN
    assert sent[0] == VISIBLE
    assert all(set(batch) <= set(VISIBLE) or set(batch) <= set(HIDDEN) for batch in sent)
    assert [batch[0] for batch in sent] == sorted(batch[0] for batch in sent)
