"""Assignment 7 keeps its promise: a right answer, however it rounds, predicts as XGBoost does."""

import io
import random
import re
import sys
from contextlib import redirect_stdout
from functools import cache

import numpy as np
import pytest
import xgboost
from sklearn import metrics

from autograder.exercises import ASSIGNMENTS
from autograder.publishing.releasing import lone_assignment
from autograder.publishing.sources import source_notebook
from course_lib import textbook
from course_lib.datasets import load_wisconsin, xgboost_predictions
from tests.alone import code_cells, run_cells
from tests.exercises import a7_answers
from tests.exercises.a7_answers import RIGHT
from tests.exercises.answering import notebook, source, verdict

NAME = "a7_gradients"
AGREED = "They agree to five decimal places on 100 of 100 birds."


def answers(style):
    """Every exercise, each in one of its right forms. Form 1 is float32 for most."""
    return [source(name, forms[style % len(forms)]) for name, forms in RIGHT.items()]


@cache
def cells():
    return [cell.source for cell in source_notebook(NAME, "en").cells if cell.cell_type == "code"]


def comparison(*answer_cells):
    """The variables and the output of the notebook's last two cells."""
    with redirect_stdout(io.StringIO()) as printed:
        variables = notebook("def ready(*functions): return True", *answer_cells, *cells()[-2:])
    return variables, printed.getvalue()


def test_the_stored_predictions_are_what_xgboost_makes():
    variables, printed = comparison()
    assert f"XGBoost {xgboost.__version__} is running here." in printed
    assert AGREED in printed
    assert (len(variables["X"]), len(variables["X_test"])) == (233, 100)
    stored = xgboost_predictions()
    assert variables["theirs"] == pytest.approx(stored, abs=1e-6)
    assert f"{metrics.log_loss(variables['y_test'], stored):.3f}" in printed


@pytest.mark.parametrize("style", [1, 2])
def test_other_right_answers_agree_with_the_stored_predictions(style, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    _variables, printed = comparison(*answers(style))
    assert "stored predictions" in printed
    assert AGREED in printed


def test_a_lone_notebook_compares_with_xgboost_or_without_it(tmp_path):
    solved = {exercise.name: exercise.solution() for exercise in ASSIGNMENTS[NAME]}
    *run_all, _summary = (code_cells(lone_assignment(NAME, "en")) | solved).values()
    without = "import sys; sys.modules['xgboost'] = None"
    *_, with_it, _nothing, without_it = run_cells([*run_all, without, run_all[-1]], tmp_path)
    assert "is running here" in with_it and AGREED in with_it
    assert "stored predictions" in without_it and AGREED in without_it


def test_a_slightly_wrong_booster_does_not_agree():
    fast = source("best_gradient_split", RIGHT["best_gradient_split"][1])
    wrong = source("split_gain", (1, "(H.sum() + lam)", "(H + lam).sum()"))
    _variables, printed = comparison(*answers(0), fast, wrong)
    assert int(re.search(r"on (\d+) of 100", printed)[1]) < 50


def test_the_textbook_predicts_as_xgboost_does_on_another_table():
    data = load_wisconsin().take(slice(0, 450, 3))
    X, y = data.X[:, :3], (data.y == "malignant").astype(int)
    settings = {"objective": "binary:logistic", "tree_method": "exact", "base_score": 0.5}
    settings |= {"eta": 0.5, "max_depth": 2, "lambda": 2, "min_child_weight": 0.6}
    theirs = xgboost.train(settings, xgboost.DMatrix(X, label=y), 5).predict(xgboost.DMatrix(X))
    trees = textbook.boost_classifier(X.tolist(), y.tolist(), 5, 0.5, 2, 2, 0.6)
    ours = [textbook.boosted_probability(trees, 0.5, row) for row in X]
    assert ours == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("style", range(3))
def test_right_answers_pass_on_top_of_each_other(style):
    for name in ("best_gradient_split", "grow_gradient_tree", "boost_classifier"):
        assert verdict(name, *answers(style), seed=100 + style).credit == 1


@pytest.mark.parametrize("name", a7_answers.ALLOWS)
def test_the_textbook_does_what_the_task_says(name):
    r = random.Random(0)
    for _trial in range(40):
        args = a7_answers.inputs(name, r)
        assert a7_answers.ALLOWS[name](getattr(textbook, name)(*args), *args), args


def test_the_examples_in_the_stubs_are_true():
    examples = re.findall(r'"""(.* == .*)"""', "\n".join(cells()))
    assert len(examples) == 8
    assert [example for example in examples if not eval(example, notebook())] == []


def test_the_hand_calculation():
    """g = -0.8, 0.9, -0.5, -0.9 and h = 0.16, 0.09, 0.25, 0.09.

    The cuts gain -0.34, 0.41 and -0.21, so the leaf holds the last two rows: 1.4 / 1.34.
    """

    def answered(value):
        return verdict("hand_newton", f"def hand_newton(): return {value}")

    text = "\n".join(cell.source for cell in source_notebook(NAME, "en").cells)
    assert "| `y` | 1 | 0 | 1 | 1 |\n| `p` | 0.2 | 0.9 | 0.5 | 0.1 |" in text
    assert (answered(1.045).credit, answered(1.05).credit) == (1, 0)
    mistakes = {
        -1.045: "the step goes uphill",
        0.8: "λ is left out",  # the last cut wins, and the leaf is 0.4 / 0.5
        0.267: "λ is left out of the gain",  # 0.4 / 1.5
        4.118: "λ is left out of the leaves",  # 1.4 / 0.34
        0.467: "H is the number of rows",  # 1.4 / 3
        0.875: "h is p",  # 1.4 / 1.6
    }
    assert {value: answered(value).diagnosis[0] for value in mistakes} == mistakes


def test_the_written_question_s_model_answer():
    r = random.Random(1)
    X, y = [[r.random(), r.random()] for _ in range(30)], r.choices([0, 1], k=30)

    def probabilities(copies, lam, min_weight):
        trees = textbook.boost_classifier(X * copies, y * copies, 3, 0.3, 2, lam, min_weight)
        return np.array([textbook.boosted_probability(trees, 0.3, row) for row in X])

    once, twice = probabilities(1, 1, 1), probabilities(2, 1, 1)
    assert abs(twice - 0.5).mean() > abs(once - 0.5).mean()
    assert twice == pytest.approx(probabilities(1, 0.5, 0.5))
    assert probabilities(2, 2, 2) == pytest.approx(once)
