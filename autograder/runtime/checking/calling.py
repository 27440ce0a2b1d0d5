"""Calling a student's function on one case. The notebook and the sandbox both use this."""

import builtins
import io
import linecache
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from types import FunctionType
from typing import Any

import numpy as np

from autograder.runtime.checking import encoding
from autograder.runtime.checking.crashes import DETAILS, Crash, Details, classify

Namespace = dict[str, Any]
PRINTED_LIMIT = 400
DEEPEST = 400  # nested calls: far more than any case needs, and quick for a runaway to reach


class Trouble(StrEnum):
    """Why a case has no values."""

    NONE = ""
    ERROR = "error"
    ENDLESS = "endless"  # the value contains itself
    RUNAWAY = "runaway"  # the recursion never stops
    MISSING = "missing"
    BORROWED = "borrowed"
    TIMEOUT = "timeout"
    CRASH = "crash"  # the whole process ended
    UNTRIED = "untried"  # an earlier case of its kind stopped


HALTS = (Trouble.MISSING, Trouble.BORROWED, Trouble.TIMEOUT, Trouble.CRASH)  # each has a State
STOPPERS = (*HALTS, Trouble.RUNAWAY)  # these end a run, so that the judge can decide how to go on


@dataclass
class Outcome:
    """What came of one case: a value for each call, or the trouble that stopped it."""

    values: list[Any] = field(default_factory=list)
    trouble: Trouble = Trouble.NONE
    error: str = ""  # the exception's type
    message: str = ""
    line: int = 0  # the student's own line that raised it, counted in its cell
    code: str = ""  # the text of that line
    helper: str = ""  # the function that it is in, if that is another one
    printed: str = ""
    crash: Crash = Crash.OTHER  # the slip behind the exception
    details: Details = field(default_factory=dict)
    foreign: bool = False  # the name stands for something that the student did not write

    def __post_init__(self) -> None:
        self.trouble, self.crash = Trouble(self.trouble), Crash(self.crash)

    @classmethod
    def from_reply(cls, reply: Any, calls: int) -> "Outcome":
        """From `vars(outcome)` as another process sent it. ValueError if it is anything else."""
        if not isinstance(reply, dict):
            raise ValueError("not an outcome")
        texts = ("trouble", "error", "message", "code", "helper", "printed", "crash")
        fields: dict[str, Any] = {name: safe_text(reply.get(name)) for name in texts}
        outcome = cls(foreign=reply.get("foreign") is True, **fields)
        if type(line := reply.get("line")) is int:
            outcome.line = line
        if isinstance(details := reply.get("details"), dict):
            outcome.details = {n: safe_text(details[n]) for n in DETAILS if n in details}
        if outcome.trouble is Trouble.UNTRIED:
            raise ValueError("only the judge leaves a case untried")
        if not outcome.trouble:
            try:
                outcome.values = [encoding.decode(value) for value in reply["values"]]
                for value in outcome.values:
                    encoding.encode(value)  # enforces the limits on depth and size
            except (KeyError, TypeError, RecursionError) as error:
                raise ValueError("the values are malformed") from error
            if len(outcome.values) != calls:
                raise ValueError(f"{calls} values were asked for")
        return outcome


def safe_text(value: Any) -> str:
    """What a student's process sent as text: short, and fit to be stored."""
    return value[:PRINTED_LIMIT].encode(errors="replace").decode() if type(value) is str else ""


class Clipped(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINTED_LIMIT - self.tell())])
        return len(text)


def call(namespace: Namespace, name: str, args: list[Any], runs: list[int]) -> Outcome:
    """What comes of one case, whatever the function does. The values are encoded."""
    function = namespace.get(name)
    if not callable(function):
        return Outcome(trouble=Trouble.MISSING, foreign=name in namespace)
    outcome = Outcome()
    with quiet() as printed, shallow(), nobody_typing():
        try:
            outcome.values = values_of(function, args, runs)
        except encoding.Endless:
            outcome = Outcome(trouble=Trouble.ENDLESS)
        except (Exception, SystemExit) as error:
            from_the_call = error.__traceback__ and error.__traceback__.tb_next
            outcome = describe(error.with_traceback(from_the_call), namespace)
    outcome.printed = printed.getvalue()
    outcome.foreign = getattr(function, "__module__", None) != namespace.get("__name__")
    return outcome


def values_of(function: Callable[..., Any], args: list[Any], runs: Sequence[int]) -> list[Any]:
    """Call the function `sum(runs)` times, each time on a new copy of the arguments.

    Each run starts the case's random generator afresh, and its calls then share it.
    """
    values = []
    for calls in runs:
        given = encoding.decode(args, with_numpy=True)
        for number in range(calls):
            if number:
                given = [
                    old if isinstance(old, np.random.Generator) else encoding.decode(arg, True)
                    for old, arg in zip(given, args)
                ]
            values.append(encoding.encode(function(*given)))
    return values


def is_borrowed(namespace: Namespace, name: str) -> bool:
    """Whether the name stands for the course's own solution, imported."""
    function = namespace.get(name)
    return (
        isinstance(function, FunctionType)
        and function.__name__ == name
        and str(function.__module__).startswith("course_lib")
    )


@contextmanager
def quiet() -> Iterator[io.StringIO]:
    """Collect prints and drop warnings: neither makes an answer wrong."""
    printed = Clipped()
    with redirect_stdout(printed), redirect_stderr(Clipped()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with np.errstate(all="ignore"):
            yield printed


@contextmanager
def shallow(deepest: int = DEEPEST) -> Iterator[None]:
    """Allow this many nested calls from here, whatever limit the notebook has."""
    before = sys.getrecursionlimit()
    with suppress(RecursionError):  # Pyodide counts itself far deeper, and keeps its own limit
        sys.setrecursionlimit(sum(1 for _frame in traceback.walk_stack(None)) + deepest)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


@contextmanager
def nobody_typing() -> Iterator[None]:
    """`input()` fails at once, as it does when the work is marked."""

    def no_input(prompt: object = "") -> str:
        raise EOFError("input()")

    before, builtins.input = builtins.input, no_input
    try:
        yield
    finally:
        builtins.input = before


def describe(error: BaseException, namespace: Namespace) -> Outcome:
    """An exception, and the last line of the student's own code that it passed through.

    A runaway recursion can end anywhere, so there it is the line that was passed most often.
    """
    places = [
        (frame.f_code.co_filename, number, frame.f_code.co_qualname.split(".")[0])
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace and frame.f_code is not _forward.__code__
    ]
    is_runaway = isinstance(error, RecursionError)
    trouble = Trouble.RUNAWAY if is_runaway else Trouble.ERROR
    outcome = Outcome([], trouble, type(error).__name__, str(error)[:PRINTED_LIMIT])
    outcome.crash, outcome.details = classify(error)
    if places:
        file, number, function = Counter(places).most_common(1)[0][0] if is_runaway else places[-1]
        outcome.line, outcome.code = number, linecache.getline(file, number).strip()[:PRINTED_LIMIT]
        outcome.helper = function if function != places[0][2] else ""
    return outcome


@contextmanager
def standing_in(namespace: Namespace, sources: dict[str, str]) -> Iterator[None]:
    """Put right functions, given as source code, in the place of some of the student's."""
    with ExitStack() as undo:
        for name, source in sources.items():
            module: Namespace = {"__name__": "autograder.stand_in"}
            exec(source, module)
            theirs = namespace.get(name)
            if isinstance(theirs, FunctionType) and not theirs.__closure__:
                # Rewire the function itself: a default argument or an alias may point to it.
                for attribute in ("__code__", "__defaults__", "__kwdefaults__"):
                    undo.callback(setattr, theirs, attribute, getattr(theirs, attribute))
                theirs.__code__ = _forward.__code__
                theirs.__defaults__, theirs.__kwdefaults__ = None, {"_right": module[name]}
            else:
                if name in namespace:
                    undo.callback(namespace.__setitem__, name, theirs)
                else:
                    undo.callback(namespace.pop, name)
                namespace[name] = module[name]
        yield


def _forward(*args: Any, _right: Any, **kwargs: Any) -> Any:
    return _right(*args, **kwargs)
