"""Running a student's functions again and again, changed or watched, and leaving no trace.

Effort is counted in steps, each a line or a call, so that the same code always gets the same clue.
"""

import ast
import gc
import pickle
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial, wraps
from types import FrameType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from autograder.runtime.checking import encoding
from autograder.runtime.checking.calling import Namespace, shallow, values_of
from autograder.runtime.checking.clues import Search
from autograder.runtime.checking.key import Case
from autograder.runtime.checking.listing import (
    NOTE,
    Listing,
    names_reached,
    own_functions,
    variables_at,
)
from autograder.runtime.checking.stopping import OutOfTime, clock, until
from autograder.runtime.checking.wording import show

STEPS_FOR_A_CASE = 100_000
FIRST_SECONDS, SECONDS_A_STEP = 0.02, 2e-5  # a change may well double a list at every step
WATCHED = 10  # times as long, for a run that is watched
DEEPEST = 70  # nested calls
FIRST_CALLS = 10  # of a random function; they show most wrong changes
MOST_SEEN = 500  # values noted in one run
BRIEF = 60  # characters of a value
STATE = list, dict, set, np.ndarray  # what a changed function could spoil for later calls


class Seen(NamedTuple):
    """What an expression gave."""

    listing: Listing
    node: ast.expr
    value: str


class Bench:
    """Where the student's functions are run, with nothing at hand that they could spoil."""

    def __init__(self, search: Search, namespace: Namespace, effort: int, seconds: float) -> None:
        self.search, self.namespace, self.effort = search, namespace, effort
        self.deadline = clock() + seconds
        others = set(search.exercises) - {search.name}
        self.functions = own_functions(search.name, namespace, but=others)
        self.listings = [*filter(None, map(Listing.of, dict.fromkeys(self.functions.values())))]
        self.steps = 0  # of the last run
        self.values: list[Any] | None = None  # that it gave
        self.error: BaseException | None = None  # that ended it
        self.is_random = sum(search.cases[search.example].runs) > 1

    def __enter__(self) -> "Bench":
        self.before = dict(self.namespace)
        self.defaults = {function: function.__defaults__ for function in self.functions.values()}
        for function, defaults in self.defaults.items():
            function.__defaults__ = defaults and tuple(map(_spare, defaults))
        for name in names_reached(self.search.name, self.namespace):
            value = self.namespace[name]
            is_given = name in self.search.exercises or "course_lib" in _module_of(value)
            if isinstance(value, FunctionType) and is_given and name != self.search.name:
                self.namespace[name] = _remembering(value)
            else:
                self.namespace[name] = _spare(value)
        self.namespace |= {"_np": np, "_copy": deepcopy}
        return self

    def __exit__(self, *_error: object) -> None:
        self.restore()
        for function, defaults in self.defaults.items():
            function.__defaults__ = defaults
        for name in self.namespace.keys() - self.before.keys():
            del self.namespace[name]
        self.namespace |= self.before

    @property
    def is_late(self) -> bool:
        return clock() > self.deadline

    def is_students(self, frame: FrameType) -> bool:
        """Whether it runs one of the functions that are being looked into."""
        is_there = frame.f_globals is self.namespace
        return is_there and frame.f_code.co_qualname.split(".")[0] in self.functions

    def restore(self) -> None:
        for listing in self.listings:
            listing.restore()

    def run(
        self, case: Case, most: int, watch: Callable[[FrameType], None] | None = None
    ) -> list[Any] | None:
        """The values, or None if an error or the limit on steps ended it."""
        steps, start, own_start = 0, time.monotonic(), clock()
        slack = WATCHED if watch else 1

        def is_over(frame: FrameType) -> bool:
            nonlocal steps
            steps += 1
            if watch:
                watch(frame)
            allowed = slack * (FIRST_SECONDS + steps * SECONDS_A_STEP)
            may_be_slow = time.monotonic() - start > allowed  # the other clock is slow to read
            return steps > most or (may_be_slow and clock() - own_start > allowed)

        self.values, self.error = None, None
        work = partial(values_of, self.namespace[self.search.name], case.args, case.runs)
        try:
            with _collector_paused(), shallow(DEEPEST):
                self.values = list(encoding.decode(until(is_over, work)))
        except (Exception, SystemExit, OutOfTime) as error:
            self.error = error
        self.steps = steps
        self.effort -= steps
        return self.values

    def passes(
        self,
        number: int,
        most: int = STEPS_FOR_A_CASE,
        watch: Callable[[FrameType], None] | None = None,
    ) -> bool:
        """`most` is the steps for one call. A random function gets more calls while in doubt."""
        case = self.search.cases[number]
        looks = [(FIRST_CALLS,)] if case.closer_look and sum(case.runs) > FIRST_CALLS else []
        for runs in filter(None, [*looks, case.runs, case.closer_look]):
            values = self.run(replace(case, runs=runs), most * sum(runs), watch)
            if values is None or case.expect.fault(values):
                return False
            if runs == case.runs and not case.expect.doubts(values):
                break
        return True

    def run_example(self, watch: Callable[[FrameType], None] = lambda _frame: None) -> None:
        """With one call, however random the function is."""
        example = replace(self.search.cases[self.search.example], runs=(1,))
        self.run(example, STEPS_FOR_A_CASE // 5, watch)

    def values_seen(self) -> list[Seen]:
        """Run the example, and note what each expression gives, in the order that they do."""
        by_name = {listing.name: listing for listing in self.listings}
        seen: list[Seen] = []

        def note(name: str, number: int, value: Any) -> Any:
            if len(seen) < MOST_SEEN:
                seen.append(Seen(by_name[name], by_name[name].expressions[number], brief(value)))
            return value

        self.note_all(note)
        self.run_example()
        self.restore()
        return seen

    def note_all(self, note: Callable[[str, int, Any], Any]) -> None:
        self.namespace[NOTE] = note
        for listing in self.listings:
            nodes = enumerate(listing.expressions)
            listing.install(edit for number, node in nodes for edit in listing.noting(node, number))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """In a notebook that holds much, one garbage collection takes longer than a run may."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _module_of(value: Any) -> str:
    return str(getattr(value, "__module__", ""))


def _spare(value: Any) -> Any:
    with suppress(Exception):
        return deepcopy(value) if isinstance(value, STATE) else value
    return value


def _remembering(function: FunctionType) -> Callable[..., Any]:
    """Most changes leave most calls of a helper as they were, and those calls take the time."""
    results: dict[bytes, bytes] = {}

    @wraps(function)
    def remembering(*args: Any, **named: Any) -> Any:
        try:
            given = pickle.dumps((args, named))
        except Exception:
            return function(*args, **named)
        if given in results:
            return pickle.loads(results[given])
        result = function(*args, **named)
        with suppress(Exception):
            if given == pickle.dumps((args, named)):  # it drew nothing, and changed nothing
                results[given] = pickle.dumps(result)
        return result

    return remembering


def brief(value: Any) -> str:
    if isinstance(value, Iterator):  # to look would use it up
        return ""
    try:
        text = show(encoding.decode(encoding.encode(value)))
    except (encoding.Endless, RecursionError):
        return ""
    text = text if len(text) <= BRIEF else f"{text[:BRIEF]} ..."
    return f"np.array({text})" if isinstance(value, np.ndarray) else text


def variables_in(code: str, frame: FrameType) -> str:
    """Those that this code mentions, with their values."""
    at_hand = variables_at(frame)
    names = [n for n in dict.fromkeys(re.findall(r"(?<![\w.])\w+", code)) if n in at_hand]
    shown = [(name, brief(at_hand[name])) for name in names if not callable(at_hand[name])]
    return "; ".join([f"{name} = {text}" for name, text in shown if text[:1] not in "<"][:3])
