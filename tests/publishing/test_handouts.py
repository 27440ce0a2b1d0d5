"""A handout works with this package out of reach, and gives nothing away."""

import ast
import json
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from autograder.exercises import ASSIGNMENTS, Keys
from course_lib import textbook

# Runs a notebook's code with -S, so that no path hook of an installed treecourse is loaded.
RUN = """
import json, sys
sys.path += sys.argv[2:]
space = {}
for cell in json.load(open(sys.argv[1], encoding="utf-8")):
    try:
        exec(cell, space)
    except AssertionError as feedback:
        print(feedback)
import autograder, course_lib, os
assert autograder.__file__.startswith(os.getcwd()) and course_lib.__file__.startswith(os.getcwd())
autograder.solution(sys.modules["autograder.exercises"].Keys.names[-1])
"""


@pytest.fixture(scope="module")
def made(new_course):
    course = new_course()
    for archive in course.glob("handouts/*.zip"):
        shutil.unpack_archive(archive, course / "unpacked")
    return course


def code_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def run_in_handout(course, name, cells, tmp_path):
    (tmp_path / "cells.json").write_text(json.dumps(cells))
    command = [sys.executable, "-S", "-B", "-X", "utf8", "-c", RUN, tmp_path / "cells.json"]
    done = subprocess.run(
        [*command, sysconfig.get_path("purelib")],
        cwd=course / "unpacked" / name,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_untouched_and_then_solved(made, name, tmp_path):
    untouched = code_cells(made / "unpacked" / name / f"{name}.ipynb")
    source = code_cells(made / "source" / name / f"{name}.ipynb")
    solved = [new if "BEGIN SOLUTION" in new else old for old, new in zip(untouched, source)]
    said = run_in_handout(made, name, untouched + solved, tmp_path)
    for exercise in ASSIGNMENTS[name]:
        assert f"{exercise.name}: not started" in said
        assert f"{exercise.name}: right" in said
    assert said.count("This cell runs once") == 1
    assert said.endswith("A handout holds no solutions. The hints are there to help.\n")


def test_names_a_mistake_in_russian(made, tmp_path):
    cells = [
        "from course_lib import set_language; set_language('ru')",
        "def gini(y):\n    return (1 - sum((list(y).count(c) / len(y)) ** 2 for c in set(y))) / 2",
        "from autograder import check; check(gini)",
        "set_language('en')",
    ]
    said = run_in_handout(made, "a1_impurity", cells, tmp_path)
    assert "0.25" in said and "Джини" in said


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_holds_no_solution_of_this_or_a_later_assignment(made, name):
    later = list(ASSIGNMENTS.values())[list(ASSIGNMENTS).index(name) :]
    secret = [exercise for exercises in later for exercise in exercises]
    files = [path for path in (made / "unpacked" / name).rglob("*") if path.is_file()]
    defined = {
        node.name
        for path in files
        if path.suffix == ".py"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef)
    }
    assert not defined & {exercise.name for exercise in secret}
    assert defined >= {e.name for es in ASSIGNMENTS.values() for e in es if e not in secret} & set(
        textbook.__all__
    )
    everything = b"".join(path.read_bytes() for path in files).decode(errors="replace")
    for exercise in secret:
        assert exercise.body().strip() not in everything, exercise.name
    assert "Model answer" not in everything and "Rubric" not in everything


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_holds_no_hidden_case(made, name):
    seed = re.search(r"seed=(\d+)", (made / "source" / name / f"{name}.ipynb").read_text())[1]
    folder = made / "unpacked" / name
    everything = "".join(p.read_text(errors="replace") for p in folder.rglob("*") if p.is_file())
    assert seed not in everything and "hidden=True" not in everything
    cases = [case for e in ASSIGNMENTS[name] for case in Keys(int(seed)).key(e.name).cases]
    assert all(repr(case.args) in everything for case in cases if not case.hidden)
    telling = [repr(case.args) for case in cases if case.hidden and len(repr(case.args)) > 50]
    assert telling and not [args for args in telling if args in everything]
