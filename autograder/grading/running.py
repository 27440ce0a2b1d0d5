"""Running one submission's code in the sandbox: a fresh process for each try at each exercise."""

import base64
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any

from autograder.assignment.statements import Statement
from autograder.grading.sandbox.kinds import Stopped, StopReason
from autograder.grading.sandbox.messages import (
    Locate,
    Report,
    Reports,
    RunCases,
    RunStatement,
    UseStandIns,
)
from autograder.grading.sandbox.opening import Sandbox
from autograder.grading.sandbox.process import Process
from autograder.runtime.checking.calling import STOPPERS, Outcome, Trouble
from autograder.runtime.checking.clues import Clue, Search
from autograder.runtime.checking.key import Case, Key

SEARCH_SECONDS = 1.0  # for the student's line; it seldom takes a fifth of that
MAX_SKIPPED = 5
QUICK = 0.25  # seconds; while a function's cases have taken less in all, they are sent in batches
BATCH_SECONDS = 0.02  # after which the process begins no further case of a batch
FULL_TIMEOUTS = 2  # for one function. After that, a case that hangs is given up sooner:
SHORT_SHARE = 0.05  # at this share of the limit,
SHORT_FACTOR = 3  # or at this many times the slowest case that it has finished, if that is more


class SandboxRunner:
    """It remembers what went wrong in loading the code. That happens before any hidden input."""

    def __init__(self, sandbox: Sandbox, files: dict[str, bytes], last_try: bool = False) -> None:
        self.sandbox, self.files, self.last_try = sandbox, files, last_try
        self.executed: set[Statement] = set()
        self.skipped: dict[Statement, StopReason] = {}  # those that hung or crashed
        self.errors: dict[Statement, str] = {}
        self.timeouts: Counter[Statement] = Counter()  # by the definition that hung
        self.used: dict[tuple, float] = defaultdict(float)  # seconds, by the code that was run
        self.slowest: dict[str, float] = {}  # by exercise

    @contextmanager
    def loaded(self, program: list[Statement]) -> Iterator[Process]:
        """A process that has run the program, getting past any statement that fails."""
        self.executed.update(program)
        while len(self.skipped.keys() & program) < MAX_SKIPPED:
            with self.sandbox.start(self.files, self.last_try) as process:
                if self._load(process, [s for s in program if s not in self.skipped]):
                    process.allow(self.sandbox.limits.seconds)
                    yield process
                    return
        raise Stopped(StopReason.CRASH)

    def _load(self, process: Process, program: list[Statement]) -> bool:
        """False if a statement stopped the process. That one is skipped from now on."""
        costs: dict[Statement, float] = {}
        for statement in program:
            before = process.seconds_used
            request = RunStatement(statement.source, f"cell {statement.cell}", statement.line)
            try:
                outcome = _outcome(process.ask(request, Report).outcome, calls=0)
            except Stopped as stop:
                costs[statement] = process.seconds_used - before
                slowest = max(costs, key=costs.__getitem__)  # it may be an earlier one
                culprit = slowest if stop.reason is StopReason.TIMEOUT else statement
                self.skipped[culprit] = stop.reason
                return False
            costs[statement] = process.seconds_used - before
            if outcome.error:
                self.errors[statement] = f"{outcome.error}: {outcome.message}"
        return True

    def outcomes(
        self, program: list[Statement], key: Key, stand_ins: dict[str, str], batched: bool = True
    ) -> list[Outcome]:
        """Asking takes longer than most cases do, so quick ones go in batches. If the process
        stops in a batch, nothing tells which case did it: they are all run again, one by one."""
        found: list[Outcome] = []
        asked: list[Case] = []
        run = (key.name, tuple(program), tuple(stand_ins))
        in_use = [statement for statement in program if not statement.binds & stand_ins.keys()]
        hanging = any(self.timeouts[statement] >= FULL_TIMEOUTS for statement in in_use)
        used = self.used[run]
        try:
            with self.loaded(program) as process:
                if stand_ins:
                    process.ask(UseStandIns(stand_ins), Report)
                while waiting := _still_to_run(key.cases, found):
                    is_quick = batched and not hanging and used < QUICK
                    asked = _next_batch(waiting) if is_quick else waiting[:1]
                    allowed = self.sandbox.limits.seconds_for_next_case(used)
                    if hanging:
                        allowed = min(allowed, self._short_time(key.name))
                    process.allow(min(allowed, QUICK) if len(asked) > 1 else allowed)
                    before = process.seconds_used
                    try:
                        found += _run_cases(process, key.name, asked)
                    finally:
                        used += (took := process.seconds_used - before)
                    self.slowest[key.name] = max(took, self.slowest.get(key.name, 0))
        except Stopped as stop:
            if len(asked) > 1:
                return self.outcomes(program, key, stand_ins, batched=False)
            found.append(Outcome(trouble=Trouble(stop.reason.value)))
            if stop.reason is StopReason.TIMEOUT and not hanging:
                self.timeouts.update([s for s in program if key.name in s.binds][-1:])
        self.used[run] = used
        return found

    def clue(
        self, program: list[Statement], search: Search, stand_ins: dict[str, str]
    ) -> Clue | None:
        """The line where a function goes wrong, sought in a process that sees no hidden input."""
        request = Locate(base64.b64encode(pickle.dumps(search)).decode(), SEARCH_SECONDS)
        with suppress(Stopped), self.loaded(program) as process:
            if stand_ins:
                process.ask(UseStandIns(stand_ins), Report)
            process.allow(2 * SEARCH_SECONDS)
            return Clue.from_reply(process.ask(request, Report).outcome)
        return None

    def _short_time(self, name: str) -> float:
        slowest = self.slowest.get(name, 0)
        return max(SHORT_SHARE * self.sandbox.limits.seconds, SHORT_FACTOR * slowest)


def _still_to_run(cases: list[Case], found: list[Outcome]) -> list[Case]:
    return [] if found and found[-1].trouble in STOPPERS else cases[len(found) :]


def _next_batch(waiting: list[Case]) -> list[Case]:
    """Visible cases come first and travel apart, so what they print cannot hold a hidden input."""
    return list(takewhile(lambda case: case.hidden == waiting[0].hidden, waiting))


def _run_cases(process: Process, name: str, cases: list[Case]) -> list[Outcome]:
    """Those of the first few: at least one, and none after a stopper."""
    request = RunCases(name, [[case.args, case.runs] for case in cases], BATCH_SECONDS)
    replies = process.ask(request, Reports).outcomes
    outcomes = [_outcome(reply, sum(case.runs)) for reply, case in zip(replies, cases)]
    if not outcomes or any(outcome.trouble in STOPPERS for outcome in outcomes[:-1]):
        raise Stopped(StopReason.CRASH)
    return outcomes


def _outcome(reply: Any, calls: int) -> Outcome:
    try:
        return Outcome.from_reply(reply, calls)
    except ValueError:
        raise Stopped(StopReason.CRASH) from None
