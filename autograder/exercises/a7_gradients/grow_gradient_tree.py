"""grow_gradient_tree(X, g, h, max_depth, lam, min_weight)"""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from autograder.authoring import (
    N_,
    Exercise,
    Expectation,
    Kind,
    Mistake,
    Place,
    Text,
    TreeWorking,
    Working,
    numbers,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a7_gradients.best_gradient_split import LINE, QUARTERS
from autograder.exercises.a7_gradients.best_gradient_split import working as split_working
from autograder.exercises.a7_gradients.leaves import leaf_working
from autograder.exercises.a7_gradients.rule import (
    RIGHT,
    Rule,
    a_lambda,
    gradient_table,
    is_clear,
    with_no_min_weight,
)
from autograder.exercises.growing import places_of
from autograder.exercises.inputs import Args, Rng, between, until
from course_lib.textbook import grow_gradient_tree, leaf_value

ZIGZAG = LINE, [0.9, -0.8, 0.6, -0.9], [0.09, 0.16, 0.24, 0.09]  # each further level gains


def ordinary(rng: Rng) -> Args:
    return until(is_clear, lambda: (*gradient_table(rng), between(rng, 1, 2), a_lambda(rng), 0))


def too_light(rng: Rng) -> Args:
    """`min_weight` changes the tree."""
    return until(
        lambda *args: (
            RIGHT.trees(*args) != RIGHT.trees(*with_no_min_weight(args)) and is_clear(*args)
        ),
        lambda: (*gradient_table(rng, 6), 2, a_lambda(rng), 0.3),
    )


def with_limit(taken_as: Callable[[int], int]) -> Callable[..., Expectation]:
    return lambda X, g, h, max_depth, *rest: RIGHT.trees(X, g, h, taken_as(max_depth), *rest)


def meets_no_split(X: list, g: list, h: list, max_depth: int, *rest: Any) -> bool:
    """Whether some leaf is there for want of a split, and not of depth."""
    right = RIGHT.trees(X, g, h, max_depth, *rest)
    depths = {len(right.places) - 1: 0}
    for at, place in reversed(list(enumerate(right.places))):  # parents come before children
        for cut in place.cuts:
            depths[cut.left] = depths[cut.right] = depths[at] + 1
    return any(place.leaves and depths[at] < max_depth for at, place in enumerate(right.places))


def working(X: list, g: list, h: list, max_depth: int, lam: float, min_weight: float) -> Working:
    """Each place in a right tree gets the working of the node there."""
    right = RIGHT.trees(X, g, h, max_depth, lam, min_weight)

    def at(place: Place, depth: int) -> Working:
        X_here, g_here, h_here = ([values[i] for i in place.rows] for values in (X, g, h))
        if place.cuts:
            return split_working(X_here, g_here, h_here, lam, min_weight)
        why = N_("No depth is left, so this node is a leaf.")
        if depth < max_depth:
            why = N_("No allowed cut has a gain above 0, so the rows are not split.")
        rows = Text(N_("Its rows have g = {g} and h = {h}."), g=numbers(g_here), h=numbers(h_here))
        return Working((Text(why), rows, *leaf_working(sum(g_here), sum(h_here), lam).steps))

    nodes = {n: at(right.places[n], len(asked)) for n, _, _, asked in places_of(right, X, g)}
    return TreeWorking(right=right, at_place=nodes)


GROW_GRADIENT_TREE = Exercise(
    grow_gradient_tree,
    visible=[(*ZIGZAG, 1, 1, 0), (*ZIGZAG, 2, 0.5, 0)],
    draw=ordinary,
    special=[
        Kind(N_("a depth limit of 0"), [(*ZIGZAG, 0, 1, 0)]),
        Kind(N_("a deeper tree"), [(*ZIGZAG, 3, 0.5, 0), (*ZIGZAG, 9, 1, 0)]),
        Kind(
            N_("a side is lighter than min_weight"),
            [(LINE, [0.5, -0.5, 0.5, 0.25], QUARTERS, 2, 0.5, 0.4)],
            too_light,
        ),
        Kind(N_("every split loses"), [(LINE, [0.5] * 4, QUARTERS, 2, 1, 0)]),
        Kind(
            N_("rows that no question can part"),
            [([[1], [1], [2]], [0.75, -0.25, -0.5], QUARTERS[:3], 3, 1, 0)],
        ),
    ],
    accept=RIGHT.trees,
    mistakes=[
        Mistake(
            N_("a leaf takes the mean of g"),
            N_("That leaf holds the mean of its g, as in assignment 6. It needs leaf_value."),
            Rule(leaf=lambda g, h, lam: fmean(g)).trees,
        ),
        Mistake(
            N_("G and H are means"),
            N_("G and H are the sums of g and h over the leaf's rows, not their means."),
            Rule(leaf=lambda g, h, lam: leaf_value(fmean(g), fmean(h), lam)).trees,
        ),
        Mistake(
            N_("the step goes uphill"),
            N_("Every leaf has the wrong sign. leaf_value has the minus in it already."),
            Rule(leaf=lambda g, h, lam: -leaf_value(sum(g), sum(h), lam)).trees,
        ),
        Mistake(
            N_("λ is left out of the leaves"),
            N_("The questions are right, but the leaves were made without λ."),
            Rule(leaf=lambda g, h, lam: leaf_value(sum(g), sum(h), 0)).trees,
        ),
        Mistake(
            N_("min_weight is ignored"),
            N_("That is the tree for a min_weight of 0. Pass min_weight on in every call."),
            lambda *args: RIGHT.trees(*with_no_min_weight(args)),
            section=sections.REGULARISED_GAIN,
            small=True,
        ),
        mistakes.too_deep(with_limit(lambda limit: limit + 1)),
        mistakes.too_shallow(with_limit(lambda limit: max(limit - 1, 0))),
        mistakes.limit_lost(with_limit(lambda limit: 0 if limit == 0 else -1)),
        Mistake(
            N_('"no split" not handled'),
            N_("best_gradient_split returns None when no split pays. Make a leaf there."),
            mistakes.may_crash(RIGHT.trees, meets_no_split),
            section=sections.REGULARISED_GAIN,
            small=True,
        ),
    ],
    helpers=["leaf_value", "split_gain", "best_gradient_split"],
    working=working,
    section=sections.NEWTON_LEAF,
)
