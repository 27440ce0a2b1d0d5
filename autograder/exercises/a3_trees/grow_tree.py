"""grow_tree(X, y, max_depth=None)"""

from collections.abc import Callable
from typing import Any

from autograder.authoring import (
    N_,
    AnyOf,
    Candidate,
    Contrast,
    Exercise,
    Expectation,
    Kind,
    Mistake,
    Raises,
    Text,
    TreeWorking,
    Working,
)
from autograder.exercises import inputs, mistakes, sections
from autograder.exercises.a3_trees.best_split import working as split_working
from autograder.exercises.growing import (
    Growing,
    majority_step,
    mixed_step,
    one_right_tree,
    places_of,
    pure_step,
)
from autograder.exercises.inputs import BINARY, Args, Rng, between, mixed, spread_table, until
from autograder.exercises.labels import label_contrasts, label_kinds
from autograder.exercises.scoring import GAIN, decrease
from course_lib.textbook import gini, grow_tree

Limit = int | None
right_trees = Growing().trees

STAIRS = [[1], [2], [3], [4], [5], [6], [7]], [0, 1, 1, 0, 0, 0, 1]  # a column is asked three times
BOTH_SIDES = [[x] for x in range(1, 10)], [0, 1, 0, 0, 0, 1, 1, 0, 1]  # each child asks again


def table(rng: Rng, classes: list[Any] = BINARY, n_rows: int = 6) -> Args:
    """One question is not enough."""
    return until(
        lambda X, y: not all(place.pure for place in right_trees(X, y, 1).places[:-1]),
        lambda: (spread_table(rng, n_rows, 2), mixed(rng, classes, n_rows)),
    )


def inseparable(X: list, y: list, max_depth: Limit = None) -> bool:
    rows = [tuple(row) for row in X]
    return len(set(zip(rows, y))) > len(set(rows))


def with_limit(taken_as: Callable[[int], Limit]) -> Callable[..., Expectation]:
    return lambda X, y, limit=None: right_trees(X, y, None if limit is None else taken_as(limit))


def one_level_too_deep(X: list, y: list, limit: Limit = None) -> Expectation:
    deeper = with_limit(lambda limit: limit + 1)(X, y, limit)
    return AnyOf((deeper, right_trees(X, y, 0))) if limit == 0 else deeper


def one_level_too_shallow(X: list, y: list, limit: Limit = None) -> Expectation:
    if limit == 0:  # where a test with == misses it
        return AnyOf((right_trees(X, y, 0), right_trees(X, y)))
    return with_limit(lambda limit: limit - 1)(X, y, limit)


def lost_rows(*args: Any) -> Expectation:
    trees = Growing(loses_equal_rows=True).trees(*args)
    return trees if all(place.rows for place in trees.places) else AnyOf((trees, mistakes.CRASH))


def working(X: list, y: list, max_depth: int | None = None) -> Working:
    """Each place in a right tree gets the working of the node there."""
    right = right_trees(X, y, max_depth)

    def at(rows: list, labels: list, asked: list[int]) -> tuple[Text | Candidate, ...]:
        if len(set(labels)) == 1:
            return (pure_step(labels),)
        if len(asked) == max_depth:
            text = N_("This node is at depth {depth}, which is max_depth, so it may not ask.")
            return (Text(text, depth=len(asked)), majority_step(labels))
        weighing = split_working(rows, labels).steps
        if len(set(map(tuple, rows))) == 1:
            return (*weighing, majority_step(labels))
        return (mixed_step(labels), *weighing)

    nodes = {place: Working(at(*here)) for place, *here in places_of(right, X, y)}
    return TreeWorking(one_right_tree(grow_tree(X, y, max_depth)), right=right, at_place=nodes)


GROW_TREE = Exercise(
    grow_tree,
    visible=[
        ([[1], [2], [3]], [0, 1, 0]),  # one column is asked about twice
        ([[1, 5], [2, 8], [3, 6], [4, 7]], [0, 0, 1, 1]),  # both children are pure, with two rows
        BOTH_SIDES,
        (BOTH_SIDES[0], BOTH_SIDES[1][::-1]),
    ],
    draw=table,
    special=[
        Kind(
            N_("a depth limit"),
            [
                (*inputs.AND, 1),
                ([[1], [2], [3]], [0, 1, 1], 0),  # 0 is a limit, and the majority is not first
                ([[1], [2], [3]], [1, 0, 0], 0),  # nor is it the largest label
                (*STAIRS, 1),
                (*STAIRS, 2),  # the limit must get past the root
                (*BOTH_SIDES, 2),  # and be the same for both children
                (BOTH_SIDES[0], BOTH_SIDES[1][::-1], 2),
                (*BOTH_SIDES, 3),
                (*inputs.NOT_BY_GINI, 1),
            ],
            lambda rng: (*table(rng, n_rows=8), between(rng, 1, 2)),
        ),
        Kind(inputs.NO_GAIN, [inputs.XOR, ([[1], [1], [2], [2]], [0, 1, 0, 1], 5)]),
        Kind(
            N_("rows that no question can part"),
            [([[1], [1], [1]], [0, 1, 1]), ([[1], [1], [1], [2]], [1, 0, 0, 1], None)],
        ),
        Kind(
            N_("very small or very deep trees"),
            [
                ([[1], [2]], [1, 1]),  # pure from the start
                ([[0]] * 20 + [[1]], [0] * 20 + [1]),  # nearly pure is not pure
                inputs.TINY,
                ([[-1], [1]], [0, 1]),  # a threshold of 0 is a threshold
                inputs.alternating(13),
            ],
        ),
        *label_kinds(  # each with a leaf that is not pure
            table,
            more=[([[1], [2], [3], [4], [5]], [0, 2, 2, 1, 3], 0)],
            numbers=[([[1], [2], [3]], [-1, 5, 5], 0)],
            text=[([[1], [2], [3]], ["b", "a", "a"], 0)],
        ),
    ],
    accept=right_trees,
    mistakes=[
        mistakes.too_deep(one_level_too_deep),
        mistakes.too_shallow(one_level_too_shallow),
        mistakes.limit_lost(with_limit(lambda limit: 0 if limit == 0 else None)),
        Mistake(
            N_("max_depth is ignored"),
            N_("The tree grows in full whatever the limit. Make a leaf when max_depth is 0."),
            with_limit(lambda limit: None),
            section=sections.STOPPING,
        ),
        Mistake(
            N_("max_depth=0 taken as no limit"),
            N_("A limit of 0 was taken for no limit. Tell them apart with `is None`."),
            with_limit(lambda limit: limit or None),
            section=sections.STOPPING,
            small=True,
        ),
        Mistake(
            N_("a numeric column dropped after one use"),
            N_("A column was not asked about twice. A number can be cut again further down."),
            Growing(drops_used_columns=True).trees,
        ),
        mistakes.gives_up(Growing(stops_at_no_gain=True).trees),
        Mistake(
            N_("recurses on the last partition tried"),
            N_(
                "The question is the best one, but the children got the rows of the last one tried."
            ),
            Growing(keeps_last_partition=True).trees,
        ),
        Mistake(
            N_("no stop for rows that cannot be parted"),
            N_("Equal rows with different labels can never be parted. Make them a leaf."),
            mistakes.may_crash(right_trees, inseparable, Raises(("RecursionError",))),
            section=sections.CONTRADICTORY,
            small=True,
        ),
        Mistake(
            N_("a node of two rows is never split"),
            N_("A node of two rows became a leaf. The task sets no least size for a split."),
            Growing(least_rows=3).trees,
        ),
        mistakes.no_split_unhandled(mistakes.may_crash(right_trees, inseparable)),
        mistakes.equal_rows_lost(lost_rows),
        mistakes.first_label_leaf(Growing(leaf=lambda labels: (labels[0],)).trees),
        mistakes.largest_label_leaf(Growing(leaf=lambda labels: (max(labels),)).trees),
        mistakes.entropy_for_gini(Growing(score=GAIN).trees),
        mistakes.unweighted(Growing(score=decrease(gini, weighted=False)).trees),
    ],
    contrasts=[
        Contrast(
            N_("works until there is no depth limit"),
            N_("It fails when max_depth is None. That means no limit, and is not a number."),
            lambda X, y, limit=None: limit is None,
            lambda X, y, limit=None: (X, y, 99),
            section=sections.STOPPING,
            small=True,
        ),
        Contrast(
            N_("works until there is a depth limit"),
            N_(
                "It fails when there is a depth limit. "
                "Look at where it stops, and the leaf it makes."
            ),
            lambda X, y, limit=None: limit is not None,
            lambda X, y, limit=None: (X, y),
            section=sections.STOPPING,
            small=True,
        ),
        Contrast(
            N_("fails on equal rows with different labels"),
            N_("Equal rows with different labels can never be parted. Make them a leaf."),
            inseparable,
            section=sections.CONTRADICTORY,
            small=True,
        ),
        *label_contrasts(grow_tree),
    ],
    helpers=["gini", "gini_decrease", "majority", "partition", "best_threshold", "best_split"],
    working=working,
    section=sections.THRESHOLDS,
)
