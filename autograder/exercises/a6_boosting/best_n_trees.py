"""best_n_trees(start, trees, rate, X_val, y_val)"""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from autograder.authoring import (
    N_,
    Candidate,
    Exercise,
    Kind,
    Mistake,
    OneOf,
    Text,
    Working,
    number,
    numbers,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a6_boosting.regression import stump, stumps
from autograder.exercises.inputs import Args, Rng, between, some, until
from course_lib.textbook import best_n_trees, boosted_predict
from course_lib.tree import Leaf, Node

Loss = Callable[[float], float]  # of one row's miss


def errors(
    start: float, trees: list, rate: float, X: list, y: list, loss: Loss = lambda miss: miss**2
) -> list[float]:
    """With one tree, with two, and so on."""
    return [
        fmean(loss(t - boosted_predict(start, trees[:n], rate, row)) for row, t in zip(X, y))
        for n in range(1, len(trees) + 1)
    ]


def place_of(choose: Callable[[list[float]], float], found: list[float]) -> int:
    return found.index(choose(found)) + 1


def model_and_rows(rng: Rng) -> Args:
    """No two errors are equal. Halves are exact in binary, so no rounding can reorder them."""
    n_trees = between(rng, 3, 5)
    return until(
        lambda *args: len(set(errors(*args))) == n_trees,
        lambda: (10, stumps(rng, n_trees), 0.5, [[1], [2], [4]], some(rng, range(5, 16), 3)),
    )


def leaves(*answers: float) -> list[Leaf]:
    return [Leaf(answer) for answer in answers]


def at_the_first_rise(*args: Any) -> int:
    found = errors(*args)
    return next((n for n in range(1, len(found)) if found[n] >= found[n - 1]), len(found))


def last_of_a_tie(*args: Any) -> int:
    found = errors(*args)
    return max(n for n, error in enumerate(found, start=1) if error == min(found))


def each_tree_alone(start: float, trees: list, *rest: Any) -> int:
    return place_of(min, [errors(start, [tree], *rest)[0] for tree in trees])


def working(start: float, trees: list[Node], rate: float, X_val: list, y_val: list) -> Working:
    text = N_("trees[:{n}] predicts {predictions}, with mean squared error {error}")
    steps: list[Text | Candidate] = [Text(N_("The truth is {truth}."), truth=numbers(y_val))]
    for n in range(1, len(trees) + 1):
        predictions = [boosted_predict(start, trees[:n], rate, row) for row in X_val]
        error = fmean((truth - guess) ** 2 for truth, guess in zip(y_val, predictions))
        line = Text(text, n=n, predictions=numbers(predictions), error=number(error))
        steps.append(Candidate(line, OneOf((n,))))
    return Working(tuple(steps))


BEST_N_TREES = Exercise(
    best_n_trees,
    visible=[
        (10, leaves(4, 2, 4), 0.5, [[1]], [13]),  # the error falls, and then rises
        (10, leaves(4, -2, 6), 0.5, [[1]], [14]),  # it rises, and then falls lower than before
        # Two misses of 2 are better than one of 3, but only when they are squared.
        (10, [stump(1.5, 0, 2), stump(1.5, 4, 2)], 0.5, [[1], [2]], [10, 14]),
    ],
    draw=model_and_rows,
    special=[
        Kind(
            N_("errors that tie"),
            [(10, leaves(2, 4, 0), 0.5, [[1]], [13]), (10, leaves(2, 4, 4), 0.5, [[1]], [12])],
        ),
        Kind(
            N_("the best comes after many trees that do not help"),
            [(10, leaves(4, *[-1, 1] * n, 4), 0.5, [[1]], [14]) for n in (3, 6)],
        ),
        Kind(
            N_("the start alone is better than any tree"),
            [(10, leaves(4), 0.5, [[1]], [10]), (10, leaves(6, -2), 0.5, [[1]], [10])],
        ),
    ],
    mistakes=[
        Mistake(
            N_("a position in place of a count"),
            N_(
                "That is the best tree's position, counted from 0. The number of trees is one more."
            ),
            lambda *args: best_n_trees(*args) - 1,
            small=True,
        ),
        Mistake(
            N_("stops at the first rise"),
            N_("The error can rise and then fall lower. Look at every number of trees."),
            at_the_first_rise,
        ),
        Mistake(
            N_("a tie goes to more trees"),
            N_("When errors tie, keep the fewer trees: compare with <, not <=."),
            last_of_a_tie,
            small=True,
        ),
        Mistake(
            N_("all the trees together are never tried"),
            N_("The whole list may be best. Let n run up to len(trees), and include it."),
            lambda start, trees, *rest: best_n_trees(start, trees[:-1], *rest),
            small=True,
        ),
        Mistake(
            N_("each tree is tried alone"),
            N_("Each tree was tried without those before it. Use the first n trees together."),
            each_tree_alone,
        ),
        mistakes.rate_left_out(
            lambda start, trees, rate, X, y: best_n_trees(start, trees, 1, X, y)
        ),
        Mistake(
            N_("the misses are not squared"),
            N_("That is best by the mean size of the misses. Square each one first."),
            lambda start, trees, rate, X, y: place_of(min, errors(start, trees, rate, X, y, abs)),
        ),
        Mistake(
            N_("the largest error is chosen"),
            N_("That number of trees has the highest error. For an error, lower is better."),
            lambda *args: place_of(max, errors(*args)),
        ),
        Mistake(
            N_("the error returned in place of the count"),
            N_("That is the lowest error. Return the number of trees that reaches it."),
            lambda *args: min(errors(*args)),
        ),
    ],
    helpers=["boosted_predict"],
    working=working,
    section=sections.EARLY_STOPPING,
)
