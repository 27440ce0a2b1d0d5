"""Real nbgrader, on a course that `treecourse init` made."""

import csv
import json
import re
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.assignment.source import earned
from tests.stock_nbgrader import nbgrader

# Each notebook's points, added up by hand, less the 2 for its written answer.
AUTOMATIC = {
    "a1_impurity": 8,
    "a2_gain": 12,
    "a3_trees": 18,
    "a4_pruning": 13,
    "a5_forest": 16,
    "a6_boosting": 16,
    "a7_gradients": 15,
}
WARNS = """
def entropy(labels):
    import sys, warnings
    warnings.warn("careful")
    print("thinking", file=sys.stderr)
    p = np.append(np.unique(labels, return_counts=True)[1], 0) / len(labels)
    return -np.nansum(p * np.log2(p))
"""
WRONG = {  # the exercise, its points, a wrong answer, and the least and most that it may earn
    "a1_impurity": (
        "gini",
        3,
        "def gini(y):\n    return 1 - sum((y.count(c) / len(y)) ** 2 for c in set(y))",
        (0.75, 0.99),
    ),
    "a2_gain": (
        "information_gain",
        3,
        "def information_gain(p, c):\n    return entropy(p) - np.mean([entropy(k) for k in c])",
        (0, 0.1),
    ),
    "a5_forest": (
        "bootstrap_indices",
        1,
        "def bootstrap_indices(n, rng):\n    return rng.permutation(n)",
        (0, 0),
    ),
}


def hand_in(course, student, name, solved=True, **answers):
    """The released notebook, with the model solutions or these answers typed into it."""
    source = json.loads((course / "source" / name / f"{name}.ipynb").read_bytes())
    notebook = json.loads((course / "release" / name / f"{name}.ipynb").read_bytes())
    models = {cell["id"]: cell["source"] for cell in source["cells"]}
    for cell in notebook["cells"]:
        role = cell["metadata"].get("nbgrader", {})
        if solved and role.get("solution") and cell["cell_type"] == "code":
            cell["source"] = answers.get(role["grade_id"], models[cell["id"]])
    path = course / "submitted" / student / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook))
    return path


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    for name in AUTOMATIC:
        hand_in(course, "model", name)
        hand_in(course, "untouched", name, solved=False)
    for name, (exercise, _points, code, _share) in WRONG.items():
        hand_in(course, "wrong", name, **{exercise: code})
    folder = hand_in(course, "warns", "a1_impurity", entropy=WARNS).parent
    shutil.unpack_archive(course / "handouts" / "a1_impurity.zip", course / "unpacked")
    for package in ("course_lib", "autograder"):  # the whole handout folder was handed in
        shutil.copytree(course / "unpacked" / "a1_impurity" / package, folder / package)
    nbgrader(course, "autograde", "a*")
    nbgrader(course, "export", "--to", "grades.csv")
    return course


def scores(course):
    with (course / "grades.csv").open() as file:
        return {(r["student_id"], r["assignment"]): float(r["score"]) for r in csv.DictReader(file)}


@pytest.mark.parametrize("name", AUTOMATIC)
def test_model_gets_everything_and_untouched_nothing(graded, name):
    assert scores(graded)["model", name] == AUTOMATIC[name]
    assert scores(graded)["untouched", name] == 0


def test_right_answer_that_warns_gets_everything(graded):
    assert scores(graded)["warns", "a1_impurity"] == 8


@pytest.mark.parametrize("name", WRONG)
def test_wrong_answer_loses_only_its_own_points(graded, name):
    exercise, points, _code, (least, most) = WRONG[name]
    with Gradebook(f"sqlite:///{graded / 'gradebook.db'}") as gradebook:
        earned = gradebook.find_grade(f"test_{exercise}", name, name, "wrong").score
    assert least <= earned / points <= most
    assert scores(graded)["wrong", name] == pytest.approx(AUTOMATIC[name] - points + earned)


def test_treecourse_grade_gives_the_same_marks(graded, marker):
    for (student, name), score in scores(graded).items():
        if (path := graded / "submitted" / student / name / f"{name}.ipynb").exists():
            assessment = marker(graded, name, seconds=10)(path.read_bytes())
            assert sum(assessment.scores.values()) == pytest.approx(score), (student, name)


def outputs(course, student, name):
    notebook = json.loads((course / "autograded" / student / name / f"{name}.ipynb").read_bytes())
    return [cell["outputs"] for cell in notebook["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("name", AUTOMATIC)
def test_no_cell_ends_in_a_traceback(graded, name):
    for student in ("model", "untouched"):
        cells = outputs(graded, student, name)
        assert any(cells)
        assert not [o for cell in cells for o in cell if o["output_type"] == "error"]


def test_feedback_names_the_mistake_and_hides_the_seed(graded):
    nbgrader(graded, "generate_feedback", "a2_gain", "--student", "wrong")
    page = (graded / "feedback/wrong/a2_gain/a2_gain.html").read_text(encoding="utf-8")
    seed = re.search(r"seed = (\d+)", (graded / "treecourse.toml").read_text())[1]
    assert "That counts every child equally" in page
    assert "judged with a right one behind it" in page
    assert seed not in page and "HIDDEN" not in page


def test_validate(graded):
    assert "Success" in nbgrader(graded, "validate", "source/a1_impurity/a1_impurity.ipynb")
    assert "not started" in nbgrader(graded, "validate", "release/a1_impurity/a1_impurity.ipynb")


def test_treecourse_export_reads_what_stock_nbgrader_marked(graded, treecourse):
    treecourse("export", "a1_impurity", "--course", graded, "-o", graded / "ours.csv")
    with (graded / "ours.csv").open(encoding="utf-8-sig") as file:
        found = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    assert found == {"model": 8, "untouched": 0, "warns": 8, "wrong": found["wrong"]}
    assert found["wrong"] == pytest.approx(scores(graded)["wrong", "a1_impurity"], abs=1e-4)


@pytest.mark.parametrize(
    ("shown", "points"),
    [("False", 0), ("np.False_", 0), ("np.float64(0.0)", 0), ("np.float64(1.5)", 1.5), ("True", 2),
     ("np.True_", 2), ("", 2), ("'ok'", 2), ("7", 2), ("-1", 0), ("nan", 0)],
)  # fmt: skip
def test_what_a_cells_value_earns(shown, points):
    assert earned(shown, 2) == points


STOCK_STEP = """
from nbgrader.preprocessors import SaveCells
steps = c.GenerateAssignment.preprocessors
steps[[issubclass(step, SaveCells) for step in steps].index(True)] = SaveCells
"""


def saved_cells(course, name):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        (notebook,) = book.find_assignment(name).notebooks
        cells = notebook.grade_cells + notebook.solution_cells + notebook.source_cells
        return sorted(str({**cell.to_dict(), "id": ""}) for cell in cells)


def test_publishing_again_saves_the_cells_that_nbgraders_own_step_does(new_course, source):
    ours, stock = new_course(), new_course()
    with (stock / "nbgrader_config.py").open("a") as config:
        config.write(STOCK_STEP)
    before = saved_cells(ours, "a1_impurity")
    for course in (ours, stock):
        edited = source(course).delete("why_base")
        edited.add("assert gini([1]) == 0", grade=True, grade_id="pure", points=2)
        edited.save(course / "source/a1_impurity/a1_impurity.ipynb")
        nbgrader(course, "generate_assignment", "a1_impurity", "--force")
    assert saved_cells(ours, "a1_impurity") == saved_cells(stock, "a1_impurity") != before


def test_a_course_with_nbgraders_own_step_is_published_again_after_grading(
    course, source, solved, treecourse
):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(STOCK_STEP)
    solved().save(course / "submitted/ann/a1_impurity/a1_impurity.ipynb")
    treecourse("grade", "a1_impurity", "--course", course)
    source(course).delete("why_base").save(course / "source/a1_impurity/a1_impurity.ipynb")
    treecourse("publish", "a1_impurity", "--course", course)
    assert "why_base" not in (course / "handouts/a1_impurity.ipynb").read_text("utf-8")
