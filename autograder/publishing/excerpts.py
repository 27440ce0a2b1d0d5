"""Cutting course_lib down to the statements that some code needs.

A path, here, is a dotted name such as "course_lib.datasets.load_penguins".
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import PurePosixPath

from autograder.assignment.notebook import Cell, CellKind
from autograder.assignment.statements import Statement, StatementKind, statements_of
from autograder.files import package_files

Excerpt = frozenset[tuple[str, Statement]]  # each statement with its module's name
EVERYTHING = "*"


def imported_paths(statement: Statement, context: list[Statement]) -> Iterator[str]:
    """What a statement imports, at any depth.

    Of a module, that is the names that the `context` takes from it, or all of it if it takes none.
    """
    if "import " not in statement.source:
        return
    for node in ast.walk(ast.parse(statement.source)):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            taken = []
            if path in _modules():
                dotted = re.compile(rf"(?<![\w.]){re.escape(alias.asname or alias.name)}(\.[\w.]+)")
                users = [other for other in context if other.kind is not StatementKind.IMPORT]
                taken = [ending for other in users for ending in dotted.findall(other.source)]
            yield from [path + ending for ending in taken] or [path]


def excerpt(paths: Iterable[str]) -> Excerpt:
    """The statements that define these, and all that those use. Others' packages add nothing."""
    return frozenset().union(*map(_needed_for, paths))


@cache
def _needed_for(path: str) -> Excerpt:
    found: set[tuple[str, Statement]] = set()
    wanted = list(_steps_to(path))
    seen = set(wanted)
    for module, name in wanted:
        for statement in _called_for(module, name):
            found.add((module, statement))
            more = _used_by(module, statement)
            wanted += more - seen
            seen |= more
    return frozenset(found)


@cache
def _called_for(module: str, name: str) -> list[Statement]:
    """The statements that must run for the module to have this name."""

    def is_for_all(statement: Statement) -> bool:
        return not statement.binds or statement.source.startswith("from __future__")

    return [s for s in _statements(module) if name in (EVERYTHING, *s.binds) or is_for_all(s)]


@cache
def _used_by(module: str, statement: Statement) -> set[tuple[str, str]]:
    """The names that it needs, each with its module."""
    used = {(module, name) for name in statement.uses}
    return used.union(*map(_steps_to, imported_paths(statement, _statements(module))))


def _steps_to(path: str) -> Iterator[tuple[str, str]]:
    """Each of our modules on the way, with the name that is looked up in it."""
    parts = [*path.split("."), EVERYTHING]
    for depth in range(1, len(parts)):
        if (module := ".".join(parts[:depth])) in _modules():
            yield module, parts[depth]


def as_modules(statements: Excerpt) -> dict[str, bytes]:
    """The files that these statements make."""
    found = {}
    for module in sorted({module for module, _statement in statements}):
        kept = [s for s in _statements(module) if (module, s) in statements]
        found[_modules()[module][0]] = "".join(map(_spaced, kept)).lstrip().encode()
    return found


def data_named_in(code: bytes) -> dict[str, bytes]:
    return {
        path: data for path, data in _data().items() if PurePosixPath(path).name.encode() in code
    }


def _spaced(statement: Statement) -> str:
    gap = "" if statement.kind is StatementKind.IMPORT else "\n\n"
    return f"{gap}{statement.source}\n"


@cache
def _modules() -> dict[str, tuple[str, bytes]]:
    """The file and the code of each module that can be cut, by its name."""
    sources = package_files("course_lib/**/*.py", "autograder/cases/**/*.py")
    return {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): (path, code)
        for path, code in sources.items()
    }


@cache
def _statements(module: str) -> list[Statement]:
    code = "\n".join(_modules()[module][1].decode().splitlines())
    return statements_of(Cell(0, CellKind.CODE, code))


@cache
def _data() -> dict[str, bytes]:
    return package_files("course_lib/data/**/*")
