"""Assignment 4: variance for regression trees, and both kinds of pruning."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.checking.expectations import AnyOf, Expectation, Number, Raises
from autograder.exercises import sections
from autograder.exercises.a1_impurity import rounded
from autograder.exercises.a2_gain import decrease_slips, remaining
from autograder.exercises.declaring import (
    Args,
    ByHand,
    Exercise,
    Group,
    Rng,
    Slip,
    as_arrays,
    cut_up,
    pick,
    some,
)
from autograder.exercises.plans import exactly, majorities
from autograder.language import N_
from course_lib import DecisionTreeRegressor, textbook, variance, variance_reduction
from course_lib.explaining import decision_path
from course_lib.textbook import majority, partition, predict_one
from course_lib.tree import Labels, Leaf, Node, ThresholdNode


def targets(rng: Rng, least: int = 3) -> list[float]:
    return rng.normal(rng.integers(-9, 30), 4, rng.integers(least, 16)).round(1).tolist()


def deviation(values: Labels) -> float:
    return math.sqrt(variance(values))


def sample_variance(values: Labels) -> float:
    return variance(values) * len(values) / max(1, len(values) - 1)


def by_n_minus_one(result: float, groups: list[Labels]) -> Expectation:
    """A group of one value gives 0 if that is guarded against, and trouble if not."""
    trouble = Number(math.nan), Raises(("ZeroDivisionError", "StatisticsError"))
    return AnyOf((Number(result), *trouble * any(len(group) == 1 for group in groups)))


N_MINUS_ONE = (
    N_("divided by n - 1"),
    N_("That divides by n - 1. A node's variance is a plain mean, so divide by n."),
)
DEVIATION = (
    N_("standard deviation in place of variance"),
    N_("That uses the standard deviation. The variance is its square: take no root."),
)

VARIANCE = Exercise(
    "variance",
    sections.VARIANCE,
    lambda values: Number(variance(values)),
    [
        Group(
            N_("lists"),
            [([0, 0, 3],), ([5],), ([-1.5, 2.5],), ([0.001, 2.5],)],
            lambda rng: (targets(rng),),
        ),
        Group(
            N_("NumPy arrays"),
            [(np.array([1, 2, 3, 5]),), (np.array([1.1, 1.1, 1.1]),)],
            lambda rng: (np.array(targets(rng)),),
        ),
    ],
    [
        Slip(*N_MINUS_ONE, lambda values: by_n_minus_one(sample_variance(values), [values])),
        Slip(*DEVIATION, deviation),
        Slip(
            N_("squares summed but not averaged"),
            N_("That is the sum of the squared distances. Divide it by their number."),
            lambda values: variance(values) * len(values),
        ),
        rounded(variance),
    ],
)


VARIANCE_REDUCTION = Exercise(
    "variance_reduction",
    sections.VARIANCE_REDUCTION,
    lambda parent, children: Number(variance_reduction(parent, children)),
    [
        Group(
            N_("two children"),
            [([0, 2, 4, 10, 14], [[0, 2, 4], [10, 14]]), ([1, 3, 8], [[1, 3], [8]])],
            lambda rng: cut_up(rng, targets(rng), 2),
        ),
        Group(
            N_("one child, or more than two"),
            [
                ([1, 5, 6], [[1, 5, 6]]),
                ([4], [[4]]),
                as_arrays([1, 2, 4, 7, 9, 9], [[1, 2], [4], [7, 9, 9]]),
            ],
            lambda rng: cut_up(rng, targets(rng, 6), 4),
        ),
    ],
    [
        *decrease_slips(variance),
        Slip(*DEVIATION, lambda p, children: deviation(p) - remaining(deviation, p, children)),
        Slip(
            *N_MINUS_ONE,
            lambda p, children: by_n_minus_one(
                sample_variance(p) - remaining(sample_variance, p, children), children
            ),
        ),
        rounded(variance_reduction),
    ],
    ["variance"],
)


@dataclass
class Pruning:
    """Reduced-error pruning, with a flag for each known way to get it wrong."""

    label: str = "training"  # or "first child", or "validation"
    keeps_ties: bool = False
    top_down: bool = False
    keeps_unreached: bool = False

    def __call__(self, tree: Node, X: list, y: list, X_val: list, y_val: list) -> Expectation:
        result = exactly(self.prune(tree, X, y, X_val, y_val), X)
        if self.label == "validation" and has_unreached(tree, X_val, y_val):
            return AnyOf((result, Raises(("ValueError", "IndexError"))))  # no labels to count
        return result

    def prune(self, tree: Node, X: list, y: list, X_val: list, y_val: list) -> Node:
        if not isinstance(tree, ThresholdNode) or (self.keeps_unreached and not y_val):
            return tree
        train = partition(X, y, tree.column, tree.threshold)
        val = partition(X_val, y_val, tree.column, tree.threshold)
        left = self.prune(tree.left, *train[:2], *val[:2])
        right = self.prune(tree.right, *train[2:], *val[2:])
        branch = ThresholdNode(tree.column, tree.threshold, left, right)
        leaf = Leaf(majority(y_val if self.label == "validation" and y_val else y))
        if self.label == "first child":
            leaf = Leaf(predict_one(branch, [-math.inf] * len(X[0])))
        errors = [
            sum(predict_one(node, row) != label for row, label in zip(X_val, y_val))
            for node in (leaf, tree if self.top_down else branch)
        ]
        return leaf if errors[0] + self.keeps_ties <= errors[1] else branch


def questions(tree: Node, X: list, y: list) -> Iterator[tuple[Node, list, list]]:
    """Every question in the tree, with the rows that reach it."""
    if isinstance(tree, ThresholdNode):
        yield tree, X, y
        parts = partition(X, y, tree.column, tree.threshold)
        yield from questions(tree.left, *parts[:2])
        yield from questions(tree.right, *parts[2:])


def noisy_tree(rng: Rng, n_validation: int) -> Args:
    """A tree that has learnt some noise. No node's majority is tied, so one result is right."""
    while True:
        X = rng.integers(0, 20, size=(13 + n_validation, 2)).tolist()
        y = ["yes" if (a > 6 and b > 5) != (rng.random() < 0.2) else "no" for a, b in X]
        tree = textbook.grow_tree(X[:13], y[:13], 3)
        nodes = list(questions(tree, X[:13], y[:13]))
        if len(nodes) > 1 and all(len(majorities(labels)) == 1 for *_node, labels in nodes):
            return tree, X[:13], y[:13], X[13:], y[13:]


def has_unreached(tree: Node, X_val: list, y_val: list) -> bool:
    return any(not labels for *_node, labels in questions(tree, X_val, y_val))


def unreached_crashes(tree: Node, X: list, y: list, X_val: list, y_val: list) -> Expectation:
    right = Pruning()(tree, X, y, X_val, y_val)
    unreached = has_unreached(tree, X_val, y_val)
    return AnyOf((right, Raises(("ZeroDivisionError", "StatisticsError") * unreached)))


STUMP = ThresholdNode(0, 1.5, Leaf(0), Leaf(1)), [[1], [2], [3]], [0, 1, 1]
TWO_LEVELS = (
    ThresholdNode(0, 2.5, Leaf("a"), ThresholdNode(0, 4.5, Leaf("b"), Leaf("a"))),
    [[1], [2], [3], [4], [5]],
    list("aabba"),
)
LOPSIDED = (  # the lower question is cut, though the rows that never reach it would favour it
    ThresholdNode(0, 2.5, Leaf("b"), ThresholdNode(0, 3.5, Leaf("b"), Leaf("a"))),
    [[1], [2], [3], [4], [5]],
    list("bbbaa"),
)
CORNER = (
    ThresholdNode(0, 1.5, ThresholdNode(1, 1.5, Leaf(0), Leaf(1)), Leaf(0)),
    [[1, 1], [1, 2], [1, 3], [2, 1], [2, 2]],
    [0, 1, 1, 0, 0],
)
ROOT_STAYS = (  # for the sake of a row on the left, while no row reaches the right
    ThresholdNode(0, 1.5, Leaf("a"), ThresholdNode(0, 2.5, Leaf("c"), Leaf("b"))),
    [[1], [2], [3], [4]],
    list("acbb"),
)
ON_VALUES = (
    ThresholdNode(0, 1, Leaf(0), ThresholdNode(0, 2, Leaf(1), Leaf(2))),
    [[1], [1], [1], [2], [2], [3]],
    [0, 0, 0, 1, 1, 2],
)
SECOND_COLUMN = (
    ThresholdNode(1, 1.5, ThresholdNode(0, 1.5, Leaf("a"), Leaf("b")), Leaf("c")),
    [[1, 1], [2, 1], [2, 1], [1, 2], [1, 2], [1, 2]],
    list("abbccc"),
)
BUSHY = (  # the root can go while both of its children would stay
    ThresholdNode(
        0,
        2.5,
        ThresholdNode(0, 1.5, Leaf("a"), Leaf("b")),
        ThresholdNode(0, 3.5, Leaf("a"), Leaf("c")),
    ),
    [[1], [1], [2], [2], [2], [3], [3], [4], [4], [4]],
    list("aabbbaaccc"),
)
MIRRORED = (
    ThresholdNode(0, 3.5, ThresholdNode(0, 1.5, Leaf("a"), Leaf("b")), Leaf("a")),
    [[1], [2], [3], [4], [5]],
    list("abbaa"),
)

PRUNE = Exercise(
    "prune",
    sections.REDUCED_ERROR,
    lambda tree, X, *rest: exactly(textbook.prune(tree, X, *rest), X),
    [
        Group(
            N_("keeping or cutting a question"),
            [
                (*STUMP, [[1], [2]], [0, 1]),
                (*STUMP, [[1], [3]], [1, 1]),
                (Leaf(1), [[1], [1], [1]], [0, 1, 1], [[1]], [0]),
                (STUMP[0], [[1], [1], [1], [2], [2]], [0, 0, 1, 1, 1], [[1]], [1]),
                (*ON_VALUES, [[1], [3]], [0, 1]),
                (*SECOND_COLUMN, [[1, 1], [1, 2], [1, 2]], list("abb")),
                (*CORNER, [[1, 2], [1, 1]], [1, 0]),
            ],
            lambda rng: noisy_tree(rng, 40),
        ),
        Group(
            N_("working from the bottom up"),
            [
                (*TWO_LEVELS, [[1], [3], [5], [6]], list("abbb")),
                (*TWO_LEVELS, [[1], [3], [4], [5], [6]], list("abaaa")),
                (*TWO_LEVELS, [[1], [2], [5], [6]], list("aabb")),
                (*MIRRORED, [[5], [4], [3], [1]], list("aabb")),
                (*LOPSIDED, [[1], [2], [3], [5]], list("bbaa")),
                (*BUSHY, [[1], [2], [3], [4]], list("aaaa")),
            ],
            lambda rng: noisy_tree(rng, 15),
        ),
        Group(
            N_("ties, and nodes that no validation row reaches"),
            [
                (*STUMP, [[2], [3]], [0, 0]),
                (*TWO_LEVELS, [[1], [2]], list("aa")),
                (*CORNER, [[2, 1], [2, 1]], [0, 1]),
                (*ROOT_STAYS, [[1]], ["a"]),
            ],
            lambda rng: noisy_tree(rng, 4),
        ),
    ],
    [
        Slip(
            N_("a cut node takes its first child's label"),
            N_("The new leaf copies its first child. It needs the majority of its training rows."),
            Pruning(label="first child"),
        ),
        Slip(
            N_("a cut node takes the validation majority"),
            N_("The new leaf's label came from the validation rows. Use the training rows."),
            Pruning(label="validation"),
        ),
        Slip(
            N_("a tie keeps the question"),
            N_("When the leaf and the branch make equally many errors, the smaller tree wins."),
            Pruning(keeps_ties=True),
        ),
        Slip(
            N_("pruned from the top down"),
            N_("A node was judged before its children were pruned. Prune the children first."),
            Pruning(top_down=True),
        ),
        Slip(
            N_("a branch that no validation row reaches is kept"),
            N_("With no validation rows, a leaf does no worse than the branch. Make it a leaf."),
            Pruning(keeps_unreached=True),
        ),
        Slip(
            N_("no validation row reaches a node"),
            N_("That divides by zero where no validation row arrives. Compare counts of errors."),
            unreached_crashes,
        ),
    ],
    ["majority", "partition", "predict_one"],
)


def regression_tree(y: list[float], max_depth: int | None = None) -> Args:
    X = [[position] for position in range(1, len(y) + 1)]
    return DecisionTreeRegressor(max_depth=max_depth).fit(X, y).tree_, X, y


def random_regression(rng: Rng, depth: int) -> Args:
    X = [list(row) for row in zip(some(rng, range(40), 12), pick(rng, range(5), 12))]
    y = rng.normal(20, 9, 12).round(1).tolist()
    return DecisionTreeRegressor(max_depth=depth).fit(X, y).tree_, X, y


NOT_WEIGHTED = (
    N_("not weighted by the node's share of the rows"),
    N_("A node's cost is its variance times len(y) / n_total, and n_total never changes."),
)


def unweighted_alpha(tree: Node, X: list, y: list, n_total: int) -> float:
    leaves: dict[int, list[float]] = {}
    for row, target in zip(X, y):
        leaves.setdefault(id(decision_path(tree, row)[-1]), []).append(target)
    return (variance(y) - sum(map(variance, leaves.values()))) / (len(leaves) - 1)


def alpha_slips(over: Callable[[Callable[..., float]], Callable[..., float]]) -> list[Slip]:
    """The ways to get one node's alpha wrong. `over` turns each into the exercise's result."""

    def scaled(factor: Callable[[int, int, int], float]) -> Callable[..., float]:
        def wrong(tree: Node, X: list, y: list, n_total: int) -> float:
            leaves = len(list(questions(tree, X, y))) + 1
            return textbook.effective_alpha(tree, X, y, n_total) * factor(leaves, len(y), n_total)

        return over(wrong)

    return [
        Slip(
            N_("not divided by leaves - 1"),
            N_("That is all the cost that the branch saves. Divide it by the leaves that it adds."),
            scaled(lambda leaves, n, n_total: leaves - 1),
        ),
        Slip(
            *NOT_WEIGHTED,
            scaled(lambda leaves, n, n_total: n_total / n),
        ),
        Slip(
            N_("divided by the number of leaves"),
            N_("Cutting the branch still leaves one leaf, so it saves only leaves - 1 of them."),
            scaled(lambda leaves, n, n_total: (leaves - 1) / leaves),
        ),
        Slip(
            N_("cost not divided by the number of rows"),
            N_("That uses sums of squares. Divide each cost by the number of training rows."),
            scaled(lambda leaves, n, n_total: n_total),
        ),
        Slip(*NOT_WEIGHTED, over(unweighted_alpha)),
    ]


FOUR = regression_tree([0, 2, 10, 14])
TWO_COLUMNS = (
    ThresholdNode(
        0,
        1.5,
        ThresholdNode(1, 6, Leaf(0.0), ThresholdNode(1, 8, Leaf(8.0), Leaf(9.0))),
        Leaf(30.0),
    ),
    [[1, 5], [1, 7], [1, 9], [2, 5]],
    [0, 8, 9, 30],
)

TWIN_LEAVES = (  # and rows that lie on the thresholds
    ThresholdNode(0, 1, Leaf(0.0), ThresholdNode(0, 2, Leaf(3.0), Leaf(0.0))),
    [[1], [2], [3]],
    [0, 3, 0],
)


def fitted(X: list, y: list) -> Args:
    return DecisionTreeRegressor().fit(X, y).tree_, X, y


EFFECTIVE_ALPHA = Exercise(
    "effective_alpha",
    sections.COST_COMPLEXITY,
    lambda *args: Number(textbook.effective_alpha(*args)),
    [
        Group(
            N_("the root of a tree"),
            [
                (*FOUR, 4),
                (*TWO_COLUMNS, 4),
                (*TWIN_LEAVES, 3),
                (*regression_tree([0, 2, 10, 14], 1), 4),
            ],
            lambda rng: (*random_regression(rng, int(rng.integers(1, 4))), 12),
        ),
        Group(
            N_("a branch with only some of the rows"),
            [(*regression_tree([0, 2]), 4), (*regression_tree([1, 2, 6, 9, 9], 2), 20)],
            lambda rng: (*random_regression(rng, 2), int(rng.integers(13, 50))),
        ),
    ],
    alpha_slips(lambda alpha: alpha),
    ["variance", "variance_reduction", "partition", "predict_one"],
)


def smallest(alpha: Callable[..., float]) -> Callable[..., float]:
    return lambda tree, X, y: min(alpha(*node, len(y)) for node in questions(tree, X, y))


def weak_root(rng: Rng) -> Args:
    """Like XOR: the root gains little, so the weakest link is high up."""
    X: list[Any] = [[a, b] for a in (0, 1) for b in (0, 1)] * 2
    y = [round(9 * (a != b) + rng.normal(), 1) for a, b in X]
    return fitted(X, y)


UNDIVIDED, *OTHER_ALPHA_SLIPS = alpha_slips(smallest)

WEAKEST_LINK = Exercise(
    "weakest_link",
    sections.COST_COMPLEXITY,
    lambda *args: Number(textbook.weakest_link(*args)),
    [
        Group(
            N_("the weakest link is at the bottom"),
            [
                FOUR,
                TWO_COLUMNS,
                regression_tree([0, 6, 20, 21, 30]),
                regression_tree([1, 500]),
                fitted([[0], [1], [1], [2]], [1, 0, 2, 6]),
            ],
            lambda rng: random_regression(rng, 3),
        ),
        Group(
            N_("the weakest link is higher up"),
            [
                regression_tree([0, 6, 0]),
                regression_tree([1, 8, 0, 9, 2]),
                TWIN_LEAVES,
                fitted([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
            ],
            weak_root,
        ),
    ],
    [
        replace(  # the two mistakes give the same number for every tree
            UNDIVIDED,
            advice=N_(
                "Either the alphas are not divided by leaves - 1, or only the lowest "
                "questions are tried."
            ),
        ),
        *OTHER_ALPHA_SLIPS,
        Slip(
            N_("only the root's alpha"),
            N_("That is the root's alpha. Every question in the tree has one; take the smallest."),
            lambda tree, X, y: textbook.effective_alpha(tree, X, y, len(y)),
        ),
    ],
    [*EFFECTIVE_ALPHA.helpers, "effective_alpha"],
)

BY_HAND = (*regression_tree([1, 3, 8]), 10)
EXERCISES = [
    VARIANCE,
    VARIANCE_REDUCTION,
    PRUNE,
    ByHand("hand_alpha", EFFECTIVE_ALPHA, textbook.effective_alpha, BY_HAND, slips=4),
    EFFECTIVE_ALPHA,
    WEAKEST_LINK,
]
