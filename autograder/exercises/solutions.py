"""Model solutions, lifted from course_lib so that each exists once."""

import ast
import inspect
import re
from functools import cache

from course_lib import textbook

IMPORTS = """from __future__ import annotations

import math
from collections import Counter

import numpy as np

from course_lib.tree import CategoryNode, Leaf, Node, ThresholdNode
from course_lib.validation import *
"""


@cache
def library_source(name: str) -> str:
    """The function exactly as course_lib has it."""
    return inspect.getsource(getattr(textbook, name))


def body(name: str) -> str:
    """What a student would write: no docstring, no input checks, and logarithms in base 2."""
    source = library_source(name)
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    first = next(s for s in function.body[1:] if not ast.unparse(s).startswith("require_"))
    return re.sub(r"\bbase\b", "2", "\n".join(source.splitlines()[first.lineno - 1 :]))


def parameters(name: str) -> list[str]:
    """The arguments that the student's function takes."""
    return [p for p in inspect.signature(getattr(textbook, name)).parameters if p != "base"]


def model_solution(name: str) -> str:
    """The whole function, without type annotations."""
    defaults = inspect.signature(getattr(textbook, name)).parameters
    arguments = [p + "=None" * (defaults[p].default is None) for p in parameters(name)]
    return f"def {name}({', '.join(arguments)}):\n{body(name)}\n"


@cache
def standalone(name: str) -> str:
    """A module that defines this function and those it calls, and imports no solution."""
    needed = [name]
    for function in needed:
        called = re.findall(r"(?<![.\w])(\w+)\(", body(function))
        needed += [c for c in dict.fromkeys(called) if c in textbook.__all__ and c not in needed]
    return module_with(needed)


def module_with(names: list[str]) -> str:
    """The source of a module that holds these course_lib functions and nothing else."""
    return "\n\n".join([IMPORTS, *map(library_source, names)])
