"""The copies of course_lib and autograder that travel with a notebook, as files by their paths.

A notebook gets the runtime whole. Of course_lib it gets only what its own cells use, and of the
feedback's translations only those of the texts that it carries.
"""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from types import FunctionType
from typing import Any

import course_lib
from autograder.assignment.notebook import Cell, CellKind
from autograder.assignment.source import HIDDEN, Assignment
from autograder.assignment.statements import statements_of
from autograder.cases.trying import NUMBER
from autograder.exercises import ASSIGNMENTS
from autograder.exercises.catalogue import Keys
from autograder.files import package_files
from autograder.publishing.excerpts import as_modules, data_named_in, excerpt, imported_paths
from autograder.remembering import remembered
from autograder.runtime.checking.key import Deferred
from autograder.runtime.limits import Limits
from autograder.runtime.setting import CARRIED, Packages, Problems, Setting, VisibleKeys
from course_lib import textbook

Library = dict[str, bytes]

PROBLEMS_PER_TOPIC = 20
RUNTIME = ["autograder/__init__.py", "autograder/runtime/**/*.py"]
LABELS = "course_lib/locale/*/*/*.mo"
RUNTIME_NEEDS = ["course_lib.language", "course_lib.tree"]
BEHIND = {"autograder.open_case": "autograder.cases.trying.open_case"}  # imported when called
# Marking always has these. Stand-ins use some, and a student may have the whole package installed.
HARMLESS = [
    *("validation", "dataset", "text", "datasets", "plots.tree"),
    *("set_language", "tree_rules", "tree_text", "CategoryNode", "Leaf", "Node", "ThresholdNode"),
]


def imports_in(cells: Iterable[Cell]) -> Iterator[tuple[int, str]]:
    """What these cells import outside hidden tests: each cell's number, and a dotted name."""
    code = [replace(c, source=HIDDEN.sub("", c.source)) for c in cells if c.kind is CellKind.CODE]
    statements = [statement for cell in code for statement in statements_of(cell)]
    for statement in statements:
        for path in imported_paths(statement, statements):
            yield statement.cell, BEHIND.get(path, path)


def solutions_behind(paths: Iterable[str]) -> list[str]:
    """The built-in exercises whose solutions come along with these parts of course_lib."""
    behind = {name for path in paths for name in _solutions_behind(path)}
    return [name for name in textbook.__all__ if name in behind]


@remembered
def _solutions_behind(path: str) -> list[str]:
    defined = {(module, name) for module, statement in excerpt([path]) for name in statement.binds}
    return [n for n in textbook.__all__ if (getattr(textbook, n).__module__, n) in defined]


def carried_solutions(cells: Iterable[Cell]) -> list[str]:
    """The built-in exercises whose solutions a lone notebook with these cells carries."""
    return solutions_behind(path for _cell, path in imports_in(cells))


def assignment_library(
    assignment: Assignment, keys: Keys, packages: Packages, limits: Limits
) -> Library:
    """With all that `check`, `summary` and `practice` go by, and no solution of its own."""
    paths = _giving_nothing_away(assignment, [path for _, path in imports_in(assignment.cells)])
    names = list(assignment.exercises)
    for name in names:
        names += [helper for helper in keys.key(name).helpers if helper not in names]
    visible = {name: keys.key(name) for name in keys.names if name in names}
    for name in visible.keys() - set(assignment.exercises):  # a helper is judged, but not explained
        visible[name] = replace(visible[name], deferred=Deferred())
    problems, their_texts = _problems()
    setting = Setting(
        keys=VisibleKeys(visible, solutions_behind(paths)),
        assignments={assignment.name: assignment.public_items},
        problems=problems,
        limits=limits,
        packages=packages,
    )
    return _carrying(setting, paths, their_texts)


def lesson_library(cells: list[Cell]) -> Library:
    """With the course's tables that a cell opens by their files' names."""
    code = "\n".join(cell.source for cell in cells if cell.kind is CellKind.CODE)
    paths = [path for _cell, path in imports_in(cells)]
    problems, their_texts = _problems()
    setting = Setting(VisibleKeys({}, []), {}, problems)
    return _carrying(setting, paths, their_texts) | data_named_in(code.encode())


def importable(assignment: Assignment) -> Library:
    """What a student's code can import when it is marked: never less than the handout carries."""
    paths = [path for _cell, path in imports_in(assignment.cells)]
    if not set(assignment.exercises) & set(textbook.__all__):
        return _library(paths) | package_files("course_lib/**/*.py", "course_lib/data/**/*")
    order = list(ASSIGNMENTS)
    earlier = order[: order.index(assignment.name)] if assignment.name in order else []
    names = [exercise.name for other in earlier for exercise in ASSIGNMENTS[other]]
    names = [name for name in names if name in textbook.__all__]
    paths += [f"course_lib.{name}" for name in HARMLESS]
    paths += [f"course_lib.textbook.{name}" for name in names]
    return _library(_giving_nothing_away(assignment, paths))


def case_tables(assignment: Assignment, keys: Keys) -> Library:
    """What `open_case` needs, since an answer may rest on what it returned in another cell."""
    if NUMBER not in assignment.exercises:
        return {}
    setting = Setting(VisibleKeys({NUMBER: keys.key(NUMBER)}, []), {}, dict)
    paths = [path for _cell, path in imports_in(assignment.cells)]
    return {p: code for p, code in _carrying(setting, paths).items() if p.startswith("autograder/")}


def _giving_nothing_away(assignment: Assignment, paths: list[str]) -> list[str]:
    return [p for p in paths if not set(solutions_behind([p])) & set(assignment.exercises)]


def _carrying(setting: Setting, paths: list[str], more_texts: Iterable[str] = ()) -> Library:
    # Babel is slow to import, and `grade` seldom needs it.
    from autograder.publishing.carried_texts import catalogues_of, texts_in_code

    pickled = _Pickled(setting)
    library = _library([*paths, *pickled.paths])
    code = [library[p] for p in library if p.startswith("autograder/") and p.endswith(".py")]
    texts = frozenset(more_texts).union(pickled.texts, *map(texts_in_code, code))
    return library | {f"autograder/{CARRIED}": pickled.content} | catalogues_of(texts)


class _Pickled(pickle.Pickler):
    """A pickle, and what must travel with it: the code that it names, and its texts."""

    def __init__(self, value: object) -> None:
        super().__init__(file := io.BytesIO())
        self.paths: set[str] = set()
        self.texts: set[str] = set()
        self.dump(value)
        self.content = file.getvalue()

    def persistent_id(self, value: Any) -> None:
        """The pickler asks this of every value that it meets."""
        if type(value) is str:
            self.texts.add(value)
        elif isinstance(value, (type, FunctionType)):
            self.paths.add(f"{value.__module__}.{value.__qualname__}")


def _library(paths: list[str]) -> Library:
    """A solution that comes along can be imported by all its names. `check` uses the textbook's."""
    names = [
        f"{package.__name__}.{name}"
        for name in solutions_behind(paths)
        for package in (textbook, course_lib)
        if getattr(package, name, None) is getattr(textbook, name)
    ]
    modules = _modules_for(*sorted({*RUNTIME_NEEDS, *paths, *names}))
    return _runtime() | modules | data_named_in(b"".join(modules.values()))


@remembered
def _modules_for(*paths: str) -> Library:
    return as_modules(excerpt(paths))


@cache
def _runtime() -> Library:
    return package_files(*RUNTIME, LABELS)


@remembered
def _problems() -> tuple[Callable[[], Problems], set[str]]:
    """They stay packed until `practice` asks for them. Their texts come with them."""
    from autograder.problems.topics import pool  # grading needs this module, but no problems

    pickled = _Pickled(pool(PROBLEMS_PER_TOPIC))
    return partial(pickle.loads, pickled.content), pickled.texts
