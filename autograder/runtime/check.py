"""`check`, `ready`, `solution` and `grade`, as a notebook calls them."""

import linecache
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from types import FunctionType
from typing import Any

from autograder.runtime import packages
from autograder.runtime.checking.calling import Namespace, is_borrowed
from autograder.runtime.checking.judge import Judge
from autograder.runtime.checking.key import KeyRing
from autograder.runtime.checking.local import local_judge
from autograder.runtime.checking.stopping import where_it_was
from autograder.runtime.checking.verdict import State, Verdict, feedback, working
from autograder.runtime.checking.wording import Text, look_at, wrapped
from autograder.runtime.language import N_, _
from autograder.runtime.setting import Setting
from autograder.runtime.shell import Feedback, lesson_link, outdated, take_over


def identify(function: Any, caller: Namespace, keys: KeyRing) -> tuple[str, Namespace]:
    """The exercise that a function answers, and the namespace where its helpers live."""
    for name in reversed(keys.names):
        if name in caller and caller[name] is function:
            return name, caller
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if not name:
        raise Feedback(_("Give the function itself, without calling it, as in check(entropy)."))
    if not keys.names:
        raise Feedback(_("A lesson has no exercises. Open an assignment to check your code."))
    if name not in keys.names:
        text = _("No exercise is called {name}. Keep the name from the task, such as {closest}.")
        (closest,) = get_close_matches(name.lower(), keys.names, n=1, cutoff=0)
        raise Feedback(text.format(name=name, closest=closest))
    if isinstance(function, str):
        return name, caller
    home = getattr(function, "__globals__", {})
    return name, home if home.get(name) is function else {name: function}


def misspelling(name: str, namespace: Namespace, keys: KeyRing) -> str:
    """Advice, if the notebook has a function whose name is nearly this exercise's."""
    own = {
        other.lower(): other
        for other, value in namespace.items()
        if isinstance(value, FunctionType) and value.__globals__ is namespace
        if other not in keys.names
    }
    for close in get_close_matches(name, own, n=1, cutoff=0.8):
        text = _("You have a function called {wrong}. If that is it, rename it {name} and run it.")
        return text.format(wrong=own[close], name=name)
    return ""


def standing(name: str, judge: Judge, namespace: Namespace) -> Verdict:
    """The judge's verdict, unless what it would judge is no longer what the cell holds."""
    if reason := outdated(name, namespace, judge.keys.names):
        verdict = Verdict(name, State.MISSING, 0, None, example=[reason])
        return replace(verdict, headline=Text(N_("not checked: its cell has changed")))
    try:
        return judge.verdict(name)
    except KeyboardInterrupt as interrupt:
        raise _interrupted(name, interrupt, namespace) from None


def _interrupted(name: str, interrupt: KeyboardInterrupt, namespace: Namespace) -> Feedback:
    lines = [_("{name}: you stopped the check.").format(name=name)]
    if place := where_it_was(interrupt, namespace):
        frame, number, is_loop = place
        lines.append(_("It was going round this loop.") if is_loop else _("It had got this far."))
        code = linecache.getline(frame.f_code.co_filename, number).strip()
        lines.append(str(look_at(number, code)))
    stop = Feedback("\n  ".join(lines))
    stop.stops_run_all = True
    return stop


def check(function: Any, caller: Namespace, setting: Setting) -> None:
    name, namespace = identify(function, caller, setting.keys)
    judge = local_judge(namespace, setting.keys, setting.limits)
    verdict = standing(name, judge, namespace)
    notes = []
    if verdict.state in (State.MISSING, State.NOT_STARTED):
        notes.append(misspelling(name, namespace, setting.keys))
    if setting.packages:
        for package in packages.unpromised(name, namespace, setting.packages):
            notes.append(packages.about(package, setting.packages))
            if package not in setting.packages.present:
                raise Feedback(f"{name}: {notes[-1]}")
    with suppress(KeyboardInterrupt):  # the verdict stands without a line
        judge.point(verdict)
    message = "\n  ".join([feedback(verdict, with_working=False), *filter(None, notes)])
    if verdict.state is State.PASSED:
        print(wrapped(message))
        return
    failure = Feedback(message)
    failure.diagnosis, failure.working = verdict.diagnosis, "\n".join(working(verdict))
    failure.link = lesson_link(verdict.section) if verdict.state is State.WRONG else ""
    raise failure


def ready(functions: Sequence[Any], caller: Namespace, setting: Setting) -> bool:
    unfinished = []
    for function in functions:
        name, namespace = identify(function, caller, setting.keys)
        verdict = standing(name, local_judge(namespace, setting.keys, setting.limits), namespace)
        if verdict.state is not State.PASSED:
            unfinished.append(name)
        unfinished += verdict.stood_in
    if unfinished:
        text = _("This cell runs once these pass their checks: {names}")
        print(wrapped(text.format(names=", ".join(dict.fromkeys(unfinished)))))
    return not unfinished


def show_solution(exercise: Any, caller: Namespace, keys: KeyRing) -> None:
    name, _namespace = identify(exercise, caller, keys)
    print(keys.solution(name) or _("A handout holds no solutions. The hints are there to help."))


def grade(name: str, caller: Namespace, setting: Setting) -> None:
    """Show the feedback, with the credit in its metadata for the course's nbgrader hook.

    Lost points are also reported on stderr. To an nbgrader without the hook that fails the cell,
    so a wrong answer can never get full marks by default.
    """
    from IPython.display import display

    if is_borrowed(caller, name):
        verdict = Verdict(name, State.BORROWED, 0, setting.keys.key(name).section)
    else:
        judge = local_judge(caller, setting.keys, setting.limits)
        verdict = judge.point(judge.verdict(name))
    display({"text/plain": feedback(verdict)}, raw=True, metadata={"credit": verdict.credit})
    if verdict.credit < 1:
        print(f"{name}: {verdict.credit:.0%}", file=sys.stderr)


def guide(ipython: Any, keys: KeyRing) -> None:
    """From here on, the usual slips in running a notebook get a sentence, and no traceback."""

    def advise(error: Exception) -> str | None:
        if isinstance(error, NameError) and error.name in keys.names:
            text = _(
                "{name} is not defined yet. Run the cell that has `def {name}`, then this one."
            )
            return misspelling(error.name, ipython.user_ns, keys) or text.format(name=error.name)
        if isinstance(error, NotImplementedError) and not error.args:
            return _("This calls a function that still has `raise NotImplementedError()` in it.")
        return None

    take_over(ipython, advise)
