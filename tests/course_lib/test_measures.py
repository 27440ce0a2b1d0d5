"""Impurity and gain, against hand values and their mathematical properties."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from course_lib import (
    entropy,
    gain_ratio,
    gini,
    gini_decrease,
    information_gain,
    variance,
    variance_reduction,
)
from course_lib.datasets import load_people, load_quiz, load_weather

GAINS = [information_gain, gini_decrease, variance_reduction, gain_ratio]


def groups(data, name):
    column = data.column(name)
    return [data.y[column == value] for value in sorted(set(column))]


@pytest.mark.parametrize("container", [list, tuple, np.array, lambda v: pd.Series(v)[::-1]])
@pytest.mark.parametrize(
    ("measure", "labels", "expected"),
    [
        (entropy, [0, 1], 1),
        (entropy, [7], 0),
        (entropy, [True, False, True, True], 0.811278),
        (entropy, [0, 1, 2], 1.584963),
        (entropy, ["vowel"] * 10 + ["other"] * 23, 0.884964),
        (gini, [1, 2], 0.5),
        (gini, ["a", "a", "a", "b"], 0.375),
        (gini, [-1, 0, 5], 2 / 3),
        (variance, [0, 0, 3], 2),
        (variance, [1e12, 1e12 + 2], 1),
    ],
)
def test_hand_values(container, measure, labels, expected):
    assert measure(container(labels)) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("measure", [entropy, gini, variance])
def test_equal_values_give_a_plain_zero(measure):
    assert repr(measure(np.full(7, 1.1))) == "0.0"


def test_the_base_sets_the_unit():
    assert entropy([0, 1], base=math.e) == approx(0.693147)
    assert entropy(range(10), base=10) == approx(1)


def test_unequal_children():
    parent, children = [0, 0, 1, 1, 1], [[0], [0, 1, 1, 1]]
    assert [gain(parent, children) for gain in GAINS] == approx([0.321928, 0.18, 0.09, 0.445928])


def test_the_greek_example():
    quiz = load_quiz()
    assert information_gain(quiz.y, groups(quiz, "quiz")) == approx(0.459, abs=5e-4)
    assert gini_decrease(quiz.y, groups(quiz, "quiz")) == approx(0.25)


def test_the_russian_example():
    people = load_people()
    gains = [information_gain(people.y, groups(people, name)) for name in people.feature_names]
    assert gains == approx([0.459, 0.082, 0], abs=5e-4)
    skirts = people.take(people.column("skirt") == "yes")
    assert information_gain(skirts.y, groups(skirts, "high_voice")) == approx(0.311, abs=5e-4)
    assert gain_ratio(people.y, groups(people, "skirt")) == approx(0.5, abs=5e-4)
    assert gain_ratio(people.y, [[label] for label in people.y]) == approx(0.387, abs=5e-4)


def test_quinlans_weather():
    days = load_weather()
    gains = [information_gain(days.y, groups(days, name)) for name in days.feature_names]
    assert gains == approx([0.246, 0.029, 0.151, 0.048], abs=1e-3)
    assert gain_ratio(days.y, groups(days, "outlook")) == approx(0.156, abs=5e-4)
    assert gain_ratio(days.y, [[label] for label in days.y]) == approx(0.247, abs=5e-4)


@pytest.mark.parametrize("gain", GAINS)
def test_one_child_gains_nothing(gain):
    assert gain([0, 1, 1], [[0, 1, 1]]) == approx(0)
    assert gain([0, 1, 1], [[], [0, 1, 1]]) == approx(0)


@pytest.mark.parametrize("seed", range(20))
def test_properties(seed):
    rng = np.random.default_rng(seed)
    labels, sides = rng.integers(4, size=(2, 30))
    children = [labels[sides == side] for side in range(4)]
    k = len(set(labels))
    assert 0 <= entropy(labels) <= math.log2(k) + 1e-12
    assert gini(labels) == approx(np.mean(labels[:, None] != labels))
    assert variance(labels) == approx(np.var(labels))
    mutual = entropy(labels) + entropy(sides) - entropy(labels * 4 + sides)
    assert information_gain(labels, children) == approx(mutual)
    assert 0 <= gain_ratio(labels, children) <= 1
    between = sum(len(c) * (c.mean() - labels.mean()) ** 2 for c in children if len(c)) / 30
    assert variance_reduction(labels, children) == approx(between)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: entropy([]), "empty"),
        (lambda: entropy({"a": 3}), "list or an array, not dict"),
        (lambda: entropy([0, 1], base=1), "base"),
        (lambda: gini([0, None]), "None in row 1"),
        (lambda: gini(np.array([0, np.nan])), "nan in row 1"),
        (lambda: gini(np.zeros((2, 2))), "flat"),
        (lambda: variance([1, "2"]), "row 1 is the text '2'"),
        (lambda: variance([1e200, 0]), "too large"),
        (lambda: information_gain([0, 1], [0, 1]), "list of groups"),
        (lambda: information_gain([0, 1], {"a": [0], "b": [1]}), "list of groups"),
        (lambda: information_gain([0, 1], iter([[0], [1]])), "list of groups"),
        (lambda: information_gain([0, 1], [[0]]), "1 rows but the parent holds 2"),
        (lambda: gain_ratio([0, 1], [[0], [0]]), "same values"),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
