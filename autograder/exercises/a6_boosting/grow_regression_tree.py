"""grow_regression_tree(X, y, max_depth)"""

from collections.abc import Callable
from statistics import median

from autograder.authoring import (
    N_,
    AnyOf,
    Exercise,
    Expectation,
    Kind,
    Mistake,
    Place,
    Text,
    TreeWorking,
    Working,
    mean_formula,
)
from autograder.exercises import inputs, mistakes, sections
from autograder.exercises.a6_boosting.best_regression_split import working as split_working
from autograder.exercises.a6_boosting.regression import growing, table
from autograder.exercises.inputs import between
from course_lib.textbook import best_regression_split, grow_regression_tree

right_trees = growing().trees
LINE = [[1], [2], [3], [4]]


def with_limit(taken_as: Callable[[int], int | None]) -> Callable[..., Expectation]:
    return lambda X, y, max_depth: right_trees(X, y, taken_as(max_depth))


def one_level_too_shallow(X: list, y: list, max_depth: int) -> Expectation:
    if max_depth == 0:  # where a test with == misses it
        return AnyOf((right_trees(X, y, 0), right_trees(X, y)))
    return right_trees(X, y, max_depth - 1)


def is_inseparable(X: list, y: list, max_depth: int) -> bool:
    return len({tuple(row) for row in X}) < len(X)


def working(X: list, y: list, max_depth: int) -> Working:
    """Each place in a right tree gets the working of the node there."""
    right = right_trees(X, y, max_depth)

    def at(place: Place) -> Working:
        rows, targets = [X[i] for i in place.rows], [y[i] for i in place.rows]
        if place.cuts:
            return split_working(rows, targets)
        if place.pure:
            why = N_("The targets here are all equal, so this node is a leaf.")
        elif best_regression_split(rows, targets) is None:
            why = N_("Every column is constant, so no question parts the rows.")
        else:
            why = N_("No depth is left, so this node is a leaf.")
        return Working((Text(why), Text(N_("Mean: {formula}"), formula=mean_formula(targets))))

    return TreeWorking(right=right, at_place=dict(enumerate(map(at, right.places))))


GROW_REGRESSION_TREE = Exercise(
    grow_regression_tree,
    visible=[
        (LINE, [1, 2, 7, 20], 1),  # the left leaf's mean is not whole, and not its median
        (LINE, [1, 2, 7, 20], 2),  # the limit must get past the root
    ],
    draw=lambda rng: (*table(rng, 6), between(rng, 1, 2)),
    special=[
        Kind(N_("a depth limit of 0"), [(LINE, [1, 2, 7, 20], 0)]),
        Kind(N_("equal targets"), [(LINE, [5, 5, 5, 5], 2), (LINE, [-0.5, -0.5, 3, 3], 3)]),
        Kind(
            N_("rows that no question can part"),
            [([[1], [1], [1]], [1, 2, 7], 2), ([[1], [1], [2]], [1, 2, 9], 3)],
        ),
        Kind(inputs.NO_GAIN, [(inputs.SQUARE, [2, 6, 6, 2], 2)]),
    ],
    accept=right_trees,
    mistakes=[
        Mistake(
            N_("a leaf takes one of its targets"),
            N_("That leaf took its first or its most common target. A number needs their mean."),
            growing(lambda targets: targets[0]).trees,
        ),
        Mistake(
            N_("a leaf takes the median"),
            N_("That is the median. The mean is what leaves the least squared error."),
            growing(median).trees,
        ),
        Mistake(
            N_("a leaf's mean is rounded down"),
            N_("The mean has lost its fraction. Divide with /, not //, and do not use int()."),
            growing(lambda targets: sum(targets) // len(targets)).trees,
            small=True,
        ),
        mistakes.too_deep(with_limit(lambda limit: limit + 1)),
        mistakes.too_shallow(one_level_too_shallow),
        mistakes.limit_lost(with_limit(lambda limit: 0 if limit == 0 else None)),
        mistakes.no_split_unhandled(mistakes.may_crash(right_trees, is_inseparable)),
    ],
    helpers=["best_regression_split"],
    working=working,
    section=sections.LEAF_MEAN,
)
