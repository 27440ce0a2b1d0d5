"""A cell as separate top-level statements, each with the names that it sets and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from autograder.assignment.notebook import Cell

WRAPPING_MAGIC = re.compile(r"^[ \t]*%%(time|timeit|capture|prun)\b.*|^%time +", re.M)
IMPORTING_MAGICS = {
    re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", re.M): r"from \1 import *",
    re.compile(r"^%pylab\b.*", re.M): "import numpy, numpy as np; from numpy import *",
}
NEW_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
LEFT_OPEN = re.compile("was never closed|unterminated triple-quoted|unexpected EOF")
MAX_JOINED = 200  # in one cell, lines at the margin that are inside a string or brackets
MAGIC = re.compile(r"(^|=)[ \t]*[%!?/,;]|\?$", re.M)
MAX_REREAD = 200_000  # characters; IPython reads the whole cell again for each magic
TELLING = (  # the nodes that show what a statement does, beside its symbols
    *(ast.Attribute, ast.Subscript, ast.Call, ast.AugAssign),
    *(ast.alias, ast.Global, ast.FunctionDef, ast.ClassDef),
)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class StatementKind(Enum):
    IMPORT = auto()
    FUNCTION = auto()
    STUB = auto()  # a function left as it was handed out
    CONSTANT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Statement:
    """Its text and its place tell it from any other. The rest follows from the text."""

    source: str
    cell: int  # 0 for the instructor's own
    line: int
    kind: StatementKind
    binds: frozenset[str]  # the global names that it sets, or sets a part of
    uses: frozenset[str]  # those that it mentions, in function bodies too
    called: frozenset[str]
    declares: frozenset[str]  # those that a `global` line in it lets a function set
    acts: bool  # whether running it may do more than set those names
    tools: frozenset[str]  # those that it sets to a module, a function or a class

    def __hash__(self) -> int:
        return hash((self.source, self.cell, self.line))


@dataclass(frozen=True)
class Unreadable:
    """Lines that are not Python."""

    source: str
    cell: int
    line: int
    error: str
    culprit: str  # the line that the error is in


def split_cell(cell: Cell) -> Iterator[Statement | Unreadable]:
    """A slip in one statement does not take the rest of the cell with it."""
    source = WRAPPING_MAGIC.sub("", cell.source)
    for magic, plain in IMPORTING_MAGICS.items():
        source = magic.sub(plain, source)
    try:
        yield from _statements(source, cell.number, 1)
        return
    except UNPARSABLE:
        source = _without_magics(source)
    try:
        yield from _statements(source, cell.number, 1)
    except UNPARSABLE:
        yield from _piece_by_piece(source, cell.number)


def statements_of(cell: Cell) -> list[Statement]:
    """The parts of the cell that are Python."""
    return [part for part in split_cell(cell) if isinstance(part, Statement)]


def changed_names(statement: Statement) -> set[str]:
    """Those that it sets, and those whose methods it calls for effect, as in `model.fit(X, y)`."""
    nodes = ast.walk(ast.parse(statement.source)) if statement.acts else ()
    calls = [n.value for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
    methods = [call.func for call in calls if isinstance(call.func, ast.Attribute)]
    return {*statement.binds, *({_root(method) for method in methods} & statement.uses)}


def _piece_by_piece(source: str, cell: int) -> Iterator[Statement | Unreadable]:
    """A chunk that leaves a string or a bracket open is joined to those that close it."""
    chunks, start, joins = _chunks(source), 0, MAX_JOINED
    while start < len(chunks):
        line, alone = chunks[start]
        text, errors = "", []
        for _line, chunk in chunks[start : start + 1 + joins]:
            text += chunk + "\n"
            try:
                yield from _statements(text, cell, line)
            except UNPARSABLE as error:
                errors.append(error)
                if joins and LEFT_OPEN.search(str(error)):
                    joins -= 1
                    continue
            else:
                start, errors = start + len(errors), []
            break
        if errors:
            at = line + (getattr(errors[0], "lineno", None) or 1) - 1
            reason = f"{type(errors[0]).__name__}: {getattr(errors[0], 'msg', errors[0])}"
            culprit = alone.split("\n")[: at - line + 1][-1]
            yield Unreadable(alone, cell, at, reason, culprit)
        start += 1


def _without_magics(source: str) -> str:
    """Plain Python, as IPython itself would make of the cell. Importing it takes a while."""
    if len(source) * len(MAGIC.findall(source)) > MAX_REREAD:
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with warnings.catch_warnings(action="ignore"):
            return TransformerManager().transform_cell(source)
    except Exception:
        return source


def _chunks(source: str) -> list[tuple[int, str]]:
    """The text cut before each line that starts at the margin, with the lines' numbers."""
    chunks: list[tuple[int, list[str]]] = []
    for number, line in enumerate(source.split("\n"), start=1):
        if not chunks or (NEW_STATEMENT.match(line) and not chunks[-1][1][-1].startswith("@")):
            chunks.append((number, []))
        chunks[-1][1].append(line)
    return [(number, "\n".join(lines)) for number, lines in chunks]


@lru_cache(maxsize=1000)  # many cells are the same in every student's notebook
def _statements(source: str, cell: int, first_line: int) -> tuple[Statement, ...]:
    found = []
    lines = source.split("\n")
    with warnings.catch_warnings(action="ignore"):
        for node in ast.parse(source).body:
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if isinstance(node, ast.Import | ast.ImportFrom):  # one name may be missing
                module = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
                prefix = f"from {module} " if module else ""
                texts = [f"{prefix}import {ast.unparse(alias)}" for alias in node.names]
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                texts = ["\n".join(lines[start - 1 : node.end_lineno])]
            else:
                texts = [ast.unparse(node)]
            found += [_describe(text, cell, first_line + start - 1) for text in texts]
    return tuple(found)


def _describe(source: str, cell: int, line: int) -> Statement:
    node = ast.parse(source).body[0]
    nodes = [n for n in ast.walk(node) if isinstance(n, TELLING)]
    tables = [symtable.symtable(source, "cell", "exec")]
    for table in tables:
        tables += table.get_children()
    top, inner = tables[0].get_symbols(), [s for table in tables[1:] for s in table.get_symbols()]
    binds = {symbol.get_name() for symbol in top if symbol.is_assigned() or symbol.is_imported()}
    kind = _kind(node)
    parts = [
        n
        for n in nodes
        if isinstance(n, ast.Attribute | ast.Subscript) and not isinstance(n.ctx, ast.Load)
    ]
    if kind is StatementKind.OTHER:
        binds |= {name for name in map(_root, parts) if name in tables[0].get_identifiers()}
    if any(isinstance(n, ast.alias) and n.name == "*" for n in nodes):
        binds.add("*")
    uses = {s.get_name() for s in [*top, *inner] if s.is_global() and s.is_referenced()}
    # The symbol table does not count these as reading a global: `n += 1`, and `n = n` in a class.
    uses |= {s.get_name() for s in inner if s.is_declared_global()}
    classes = [table for table in tables if isinstance(table, symtable.Class)]
    uses |= {s.get_name() for table in classes for s in table.get_symbols() if s.is_referenced()}
    called = {n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
    declares = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
    active = ast.Call | ast.AugAssign | ast.ClassDef | ast.FunctionDef
    acts = kind is StatementKind.OTHER and (
        bool(parts) or any(isinstance(n, active) for n in nodes)
    )
    sets = frozenset(binds), frozenset(uses), frozenset(called), frozenset(declares)
    is_tool = isinstance(getattr(node, "value", None), ast.Lambda) or any(
        isinstance(n, ast.alias | ast.FunctionDef | ast.ClassDef) for n in nodes
    )
    return Statement(source, cell, line, kind, *sets, acts, frozenset(binds if is_tool else ()))


def _kind(node: ast.stmt) -> StatementKind:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return StatementKind.IMPORT
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        parts = node.body[1:] if ast.get_docstring(node) else node.body
        is_stub = len(parts) == 1 and ast.unparse(parts[0]) == "raise NotImplementedError()"
        return StatementKind.STUB if is_stub else StatementKind.FUNCTION
    is_constant = (
        isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Constant)
        and all(isinstance(target, ast.Name) for target in node.targets)
    )
    return StatementKind.CONSTANT if is_constant else StatementKind.OTHER


def _root(node: ast.expr) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
