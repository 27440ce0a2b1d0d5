"""The course's data, and the table that holds it."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from course_lib.dataset import Dataset
from course_lib.datasets import load_penguins, load_wisconsin


def test_wisconsin_equals_scikit_learns_copy():
    ours, theirs = load_wisconsin(), load_breast_cancer()
    assert np.array_equal(ours.X, theirs.data)
    assert np.array_equal(ours.y, theirs.target_names[theirs.target])


def test_penguins():
    assert Counter(load_penguins().y) == {"Adelie": 146, "Chinstrap": 68, "Gentoo": 119}
    by_mass = load_penguins("body_mass_g")
    assert (by_mass.y.min(), by_mass.y.max()) == (2700, 6300)
    assert by_mass.select("flipper_length_mm").X.dtype == float
    with pytest.raises(ValueError, match="no column 'mass'"):
        load_penguins("mass")


def test_a_split_parts_the_rows():
    data = Dataset(np.arange(10)[:, None], np.arange(10), ["x"], "y")
    train, test = data.split(0.3, seed=1)
    assert len(test) == 3
    assert sorted([*train.y, *test.y]) == list(range(10))
    assert train.column("x").tolist() == train.y.tolist() == data.split(0.3, seed=1)[0].y.tolist()
    with pytest.raises(ValueError, match="empty"):
        data.split(0.01)


def test_text_stays_text_in_a_notebook():
    page = Dataset(np.array([["<b>"]]), np.array(["&"]), ["<i>"], "y")._repr_html_()
    assert "<th>&lt;i&gt;</th>" in page
    assert "<td>&lt;b&gt;</td><td>&amp;</td>" in page


def test_fitting_needs_numpy_alone():
    code = (
        "import sys, course_lib; print(course_lib.DecisionTreeClassifier().fit([[0]], [1]));"
        "print({'autograder', 'matplotlib', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")
