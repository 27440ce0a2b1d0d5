"""boost(X, y, n_trees, rate, max_depth)"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

from autograder.authoring import (
    N_,
    Boosted,
    Contrast,
    Exercise,
    Kind,
    Mistake,
    Text,
    Working,
    mean_formula,
    numbers,
    outline,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a6_boosting.regression import growing, is_the_only_tree, table
from autograder.exercises.inputs import Args, Rng, between, some, until
from course_lib.textbook import boost, boosted_predict, grow_regression_tree, predict_one

APART = 1e-6  # residuals this far apart differ in any answer, whatever it has rounded


@dataclass(frozen=True)
class Boosting:
    """The rule for boosting. Each part can be replaced by a known way to get it wrong."""

    start: Callable[[list], float] = fmean
    residual: Callable[[float, float], float] = lambda truth, prediction: truth - prediction
    # A row's next prediction, from its last, the start, the rate and the new tree's answer.
    update: Callable[..., float] = lambda last, start, rate, answer: last + rate * answer
    stores_scaled_trees: bool = False

    def residuals(self, X: list, y: list, n_trees: int, rate: float, depth: int) -> Iterator[list]:
        """What each round's tree is grown on."""
        start = self.start(y)
        predictions = [start for _row in X]
        for _round in range(n_trees):
            residuals = list(map(self.residual, y, predictions))
            yield residuals
            tree = grow_regression_tree(X, residuals, depth)
            answers = [predict_one(tree, row) for row in X]
            predictions = [self.update(p, start, rate, a) for p, a in zip(predictions, answers)]

    def model(self, X: list, y: list, n_trees: int, rate: float, depth: int) -> Boosted:
        scale = rate if self.stores_scaled_trees else 1
        trees = [
            growing().trees(X, [scale * residual for residual in residuals], depth)
            for residuals in self.residuals(X, y, n_trees, rate, depth)
        ]
        return Boosted(self.start(y), tuple(trees))


right_model = Boosting().model


def has_no_ties(*args: Any) -> bool:
    """After a tie, two right answers would go on to different residuals."""
    for residuals in Boosting().residuals(*args):
        if any(high - low < APART for low, high in pairwise(sorted(residuals))):
            return False
    return all(map(is_the_only_tree, right_model(*args).trees))


def problem(rng: Rng, n_rows: int = 4, max_depth: int = 1) -> Args:
    n_trees, (rate,) = between(rng, 2, 3), some(rng, [0.1, 0.25, 0.5], 1)
    return until(has_no_ties, lambda: (*table(rng, n_rows, 1), n_trees, rate, max_depth))


def working(X: list, y: list, n_trees: int, rate: float, max_depth: int) -> Working:
    start, trees = boost(X, y, n_trees, rate, max_depth)
    steps = [Text(N_("Every row starts at the mean: {formula}"), formula=mean_formula(y))]
    text = N_("Round {number}: the predictions are {predictions}, and the residuals {residuals}.")
    for done, tree in enumerate(trees):
        predictions = [boosted_predict(start, trees[:done], rate, row) for row in X]
        residuals = numbers(truth - prediction for truth, prediction in zip(y, predictions))
        steps.append(
            Text(text, number=done + 1, predictions=numbers(predictions), residuals=residuals)
        )
        steps += outline(tree)
    return Working(tuple(steps))


BOOST = Exercise(
    boost,
    visible=[
        ([[1], [2], [3]], [1, 4, 13], 2, 0.5, 1),
        ([[1], [2], [3]], [2, 13, 18], 3, 0.5, 1),  # only a third round shows a forgotten first
        ([[1, 2], [2, 4], [3, 1], [4, 3]], [3, 12, 1, 20], 2, 0.5, 1),  # a tree for each column
    ],
    draw=problem,
    special=[
        Kind(N_("a deeper tree"), draw=lambda rng: problem(rng, n_rows=5, max_depth=2)),
        Kind(N_("a single tree"), [([[1], [2], [3]], [-1.5, 0, 6], 1, 1, 1)]),
        Kind(N_("rows that no question can part"), [([[1], [1]], [2, 7], 2, 0.5, 1)]),
    ],
    accept=right_model,
    mistakes=[
        Mistake(
            N_("boosting starts from 0"),
            N_("Before the first tree, every row's prediction is the mean of y, not 0."),
            Boosting(start=lambda y: 0.0).model,
        ),
        Mistake(
            N_("the trees are grown on y"),
            N_("Each tree was grown on y itself. Grow it on what is still wrong: the residuals."),
            Boosting(residual=lambda truth, prediction: truth).model,
        ),
        Mistake(
            N_("residuals with the wrong sign"),
            N_("A residual is the truth less the prediction, so that adding it moves closer."),
            Boosting(residual=lambda truth, prediction: prediction - truth).model,
        ),
        Mistake(
            N_("the residuals are never updated"),
            N_("Every tree is the same. Work out the residuals afresh after each round."),
            Boosting(update=lambda last, start, rate, answer: last).model,
        ),
        mistakes.rate_left_out(
            Boosting(update=lambda last, start, rate, answer: last + answer).model
        ),
        Mistake(
            N_("only the last tree counts"),
            N_("Each tree replaces the one before it. Add to the total so far, not to the start."),
            Boosting(update=lambda last, start, rate, answer: start + rate * answer).model,
        ),
        Mistake(
            N_("the leaves are multiplied by the rate"),
            N_("Keep each tree as it was grown. boosted_predict would multiply it a second time."),
            Boosting(stores_scaled_trees=True).model,
            section=sections.LEARNING_RATE,
            small=True,
        ),
        mistakes.one_tree_too_few(
            lambda X, y, n_trees, rate, depth: right_model(X, y, n_trees - 1, rate, depth)
        ),
    ],
    contrasts=[
        Contrast(
            N_("works until the targets are whole numbers"),
            N_("An array of whole numbers drops the fractions put into it. Make it of floats."),
            lambda X, y, *rest: all(isinstance(target, int) for target in y),
            lambda X, y, *rest: (X, [float(target) for target in y], *rest),
            small=True,
        )
    ],
    helpers=["best_regression_split", "grow_regression_tree", "boosted_predict"],
    working=working,
    section=sections.RESIDUALS,
)
