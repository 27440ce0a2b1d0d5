"""Running cases in this very process, as a notebook does, with a stop for endless loops."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from autograder.checking import wire
from autograder.checking.calling import STOPPERS, Namespace, Outcome, OutOfTime, call, standing_in
from autograder.checking.judging import Judge
from autograder.checking.key import Key, KeyRing


def local_judge(namespace: Namespace, keys: KeyRing, seconds: float) -> Judge:
    """A judge of the functions in this namespace, with this much processor time for each."""

    def run(key: Key, stand_ins: dict[str, str]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        with standing_in(namespace, stand_ins):
            try:
                with time_limit(seconds):
                    for case in key.cases:
                        outcome = call(namespace, key.name, case.args, list(case.runs))
                        outcome.values = wire.decode(outcome.values)
                        outcomes.append(outcome)
                        if outcome.trouble in STOPPERS:
                            break
            except OutOfTime:
                outcomes = [*outcomes[: len(key.cases) - 1], Outcome(trouble="timeout")]
        return outcomes

    def is_students_own(name: str) -> bool:
        module = str(getattr(namespace.get(name), "__module__", ""))
        return name in namespace and not module.startswith("course_lib")

    return Judge(keys, run, is_students_own)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block. Signals would do, but not on Windows.

    It is raised again and again, since a bare `except:` in a loop swallows it.
    """
    thread, deadline = ctypes.c_ulong(threading.get_ident()), time.process_time() + seconds
    finished: list[bool] = []

    def watch() -> None:
        while not finished:
            if time.process_time() > deadline and not finished:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.append(True)
