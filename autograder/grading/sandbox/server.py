"""The program that runs beside the student's code, and answers the grader's requests.

Nothing here is trusted: the student's code can change all of it. It can only ever hand back
values, and the judge, which is outside, decides what they are worth.
"""

import __future__

import base64
import importlib
import io
import linecache
import os
import pickle
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from time import monotonic
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from autograder.grading.sandbox import messages
from autograder.grading.sandbox.bridge import StudentsEnd, TestsEnd
from autograder.grading.sandbox.showing import show_cell
from autograder.runtime.checking import calling
from autograder.runtime.checking import forests as forests  # a Search may need any expectation
from autograder.runtime.checking.locating import EFFORT_IN_GRADING, EFFORT_ON_TOP, locate

REHEARSALS = 30  # Python tunes a function only once it has been called several times


class NoShell:
    """Stands for IPython, whose magics are skipped."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _nothing


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


class Server:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.requests, self.replies = requests, replies
        module = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(module)
        self.namespace |= {"display": _nothing, "get_ipython": NoShell}  # as in any notebook
        self.stand_ins = ExitStack()
        self.students_end = StudentsEnd(self.namespace, self)

    def serve(self) -> None:
        handlers: dict[type, Callable[[Any], messages.Reply]] = {
            messages.RunStatement: self.run_statement,
            messages.UseStandIns: self.use_stand_ins,
            messages.RunCases: self.run_cases,
            messages.Locate: self.locate,
            messages.ShowCell: self.show_cell,
            messages.LookUp: self.look_up,
            messages.Call: self.call,
            messages.RunTest: self.run_test,
        }
        while line := self.requests.readline():
            request = messages.from_line(line)
            self.send(handlers[type(request)](request))

    def receive(self) -> messages.Message:
        return messages.from_line(self.requests.readline())

    def send(self, message: messages.Message) -> None:
        self.replies.write(messages.to_line(message))
        self.replies.flush()

    def run_statement(self, request: messages.RunStatement) -> messages.Report:
        padded = "\n" * (request.line - 1) + request.source
        name = f"{request.place}:{request.line}"
        linecache.cache[name] = (len(padded), None, padded.splitlines(keepends=True), name)
        outcome = calling.Outcome()
        with calling.quiet():
            try:
                flags = __future__.annotations.compiler_flag
                exec(compile(padded, name, "exec", flags), self.namespace)
            except BaseException as error:
                outcome = calling.describe(error, self.namespace)
        return messages.Report(vars(outcome))

    def use_stand_ins(self, request: messages.UseStandIns) -> messages.Report:
        self.stand_ins.enter_context(calling.standing_in(self.namespace, request.sources))
        return messages.Report(vars(calling.Outcome()))

    def run_cases(self, request: messages.RunCases) -> messages.Reports:
        outcomes, end = [], monotonic() + request.seconds
        for args, runs in request.cases:
            if calling.is_borrowed(self.namespace, request.name):
                outcome = calling.Outcome(trouble=calling.Trouble.BORROWED)
            else:
                outcome = calling.call(self.namespace, request.name, args, runs)
            outcomes.append(vars(outcome))
            if outcome.trouble in calling.STOPPERS or monotonic() > end:
                break
        return messages.Reports(outcomes)

    def locate(self, request: messages.Locate) -> messages.Report:
        search = pickle.loads(base64.b64decode(request.search))
        effort = EFFORT_ON_TOP if search.is_known else EFFORT_IN_GRADING
        clue = locate(search, self.namespace, effort, request.seconds)
        return messages.Report(vars(clue) if clue else {})

    def show_cell(self, request: messages.ShowCell) -> messages.Shown:
        return show_cell(request.statements, self.namespace)

    def look_up(self, request: messages.LookUp) -> messages.Found:
        with calling.quiet():
            return self.students_end.look_up(request)

    def call(self, request: messages.Call) -> messages.Returned | messages.Raised:
        with calling.quiet():
            return self.students_end.call(request)

    def run_test(self, request: messages.RunTest) -> messages.Finished:
        with calling.quiet():
            return TestsEnd(self.namespace, self, request).run()


def preload(modules: list[str]) -> None:
    """Import them now, so that no student's time goes on it. One that fails is theirs to meet."""
    for module in modules:
        with suppress(Exception), calling.quiet():
            importlib.import_module(module)
    np.random.seed(0)  # so that even code which ignores its generator gets the same mark again


def rehearse() -> None:
    """Answer some made-up requests. What Python sets up on first use, no fork need then repeat."""
    requests: list[messages.Request] = [
        messages.RunStatement("def same(value): return value", "rehearsal"),
        messages.RunCases("same", [[[[1, 2.0, "a"]], [1]]], 1.0),
    ]
    lines = b"".join(map(messages.to_line, requests))
    Server(io.BytesIO(lines * REHEARSALS), io.BytesIO()).serve()


def main(nothing: int) -> None:
    """Serve on standard input and output. The student's code gets the open file `nothing`."""
    server = Server(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    sys.path.append("")  # the working folder; last, so that no file there hides a package
    random.seed(0)  # as NumPy's was, in `preload`; a fork seeds this one anew
    server.serve()
