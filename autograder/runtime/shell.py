"""IPython's side of `check`: feedback in place of a traceback, and edits that did not load."""

import html
import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType, TracebackType
from typing import Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

from autograder.runtime.checking.calling import Namespace
from autograder.runtime.checking.listing import own_functions
from autograder.runtime.checking.verdict import working_heading
from autograder.runtime.checking.wording import Section, Text, wrapped
from autograder.runtime.language import N_, _
from autograder.runtime.setting import IN_BROWSER

FOLDERS = (".", "lessons", "..", "../lessons")  # seen from the notebook
DEFINITION = re.compile(r"^def\b[ \t]*(\w+)", re.MULTILINE)
FOLDED = (
    '<details><summary style="cursor: pointer">{heading}</summary>'
    '<pre style="white-space: pre-wrap">{working}</pre></details>'
)

_cell_of: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()  # the id of its cell
_outdated: WeakKeyDictionary[FunctionType, Text] = WeakKeyDictionary()  # and why
_before: dict[str, FunctionType] = {}  # the functions that there were, as a cell began


class Feedback(AssertionError):
    """A check that did not pass.

    `diagnosis` names each cause that was shown to hold, and `working` has the right steps.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message, self.working, self.link = message, "", ""
        self.diagnosis: list[str] = []
        self.stops_run_all = False

    def __str__(self) -> str:
        steps = [working_heading(), *(f"  {line}" for line in self.working.splitlines())]
        return "\n  ".join([self.message, *steps]) if self.working else self.message

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).splitlines()


def lesson_link(section: Section | None) -> str:
    """In Markdown; empty if there is no such lesson to be had."""
    if section is None:
        return ""
    text = _("Lesson {lesson}: {title}").format(lesson=section.lesson, title=_(section.title))
    for folder in FOLDERS:
        for path in sorted(p for p in Path(folder).glob("*.ipynb") if section.is_in(p.name)):
            return f"[{text}]({quote(path.as_posix())}#{_fragment(path, section)})"
    return ""


def _fragment(lesson: Path, section: Section) -> str:
    """JupyterLab cannot follow an anchor in Greek or Russian letters, but it can go to a cell."""
    if not section.anchor.isascii() and not IN_BROWSER:  # there, the link leads to the book
        with suppress(OSError, ValueError, LookupError):
            for cell in json.loads(lesson.read_bytes())["cells"]:
                if f"# {_(section.title)}\n" in "".join(cell["source"]) + "\n":
                    return f"cell-id={cell['id']}"
    return section.anchor


def outdated(name: str, namespace: Namespace, exercises: list[str]) -> Text | None:
    """Why this function, or a helper of its own, is not what its cell holds, if it is not."""
    functions = own_functions(name, namespace, but=set(exercises) - {name}).values()
    return next((_outdated[function] for function in functions if function in _outdated), None)


def take_over(shell: Any, advise: Callable[[Exception], str | None]) -> None:
    """Show `advise(error)` in place of a traceback, unless it is None. It may be called again."""

    def explain(
        shell: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: int | None = None
    ) -> None:
        advice = error.message if isinstance(error, Feedback) else advise(error)
        if advice is None:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
            return
        setattr(error, "is_explained", not getattr(error, "stops_run_all", False))  # noqa: B010
        # To nbgrader, what goes to stderr still fails the cell.
        print(wrapped(advice), file=sys.stderr, flush=True)
        if isinstance(error, Feedback):
            _show_the_rest(error)

    shell.set_custom_exc((Feedback, NameError, NotImplementedError), explain)
    for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
        if callback not in shell.events.callbacks[event]:
            shell.events.register(event, callback)


def _show_the_rest(feedback: Feedback) -> None:
    from IPython.display import Markdown, display

    if feedback.working:
        heading = working_heading()
        folded = FOLDED.format(heading=heading.rstrip(":"), working=html.escape(feedback.working))
        display({"text/html": folded, "text/plain": f"{heading}\n{feedback.working}"}, raw=True)
    if feedback.link:
        display(Markdown(feedback.link))


def _functions() -> dict[str, FunctionType]:
    namespace = sys.modules["IPython"].get_ipython().user_ns
    return {name: value for name, value in namespace.items() if isinstance(value, FunctionType)}


def _before_cell(_info: Any) -> None:
    _before.clear()
    _before.update(_functions())


def _after_cell(result: Any) -> None:
    if result is None:
        return
    _note_what_loaded(result)
    # A kernel drops the waiting cells after one whose result holds an error.
    if getattr(result.error_in_exec, "is_explained", False):
        result.error_in_exec = None
    if isinstance(result.error_before_exec, SyntaxError):
        result.error_before_exec = None


def _note_what_loaded(result: Any) -> None:
    """Python keeps the old function when a new `def` fails, or is taken out of its cell."""
    cell, written = getattr(result.info, "cell_id", None), DEFINITION.findall(result.info.raw_cell)
    error = result.error_before_exec or result.error_in_exec
    for name, function in _functions().items():
        if _before.get(name) is not function:
            if cell and name in written:
                _cell_of[function] = cell
        elif name in written and error:
            text = N_("Your last edit of {name} did not load: {error}. Mend it, and run its cell.")
            fault = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            _outdated[function] = Text(text, name=name, error=fault)
        elif cell and _cell_of.get(function) == cell and name == function.__name__:
            text = N_("`def {name}` is no longer in its cell. Put it back, and run the cell.")
            _outdated[function] = Text(text, name=name)
