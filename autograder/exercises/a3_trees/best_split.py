"""best_split(X, y)"""

from collections.abc import Callable
from typing import Any

from autograder.authoring import (
    N_,
    AnyOf,
    ColumnAndThreshold,
    Exercise,
    Expectation,
    Gap,
    Kind,
    Mistake,
    OneOf,
    Text,
    Working,
)
from autograder.exercises import inputs, mistakes, searching, sections
from autograder.exercises.growing import Growing
from autograder.exercises.inputs import (
    BINARY,
    Args,
    Rng,
    as_rows,
    between,
    mixed,
    spread_table,
    until,
)
from autograder.exercises.labels import label_contrasts, label_kinds
from autograder.exercises.scoring import GAIN, TIE, gap_scores, top
from autograder.exercises.searching import (
    NOTHING_FOUND,
    best_gaps,
    cut_ranking,
    cuts_of,
    outside_of,
)
from course_lib.textbook import best_split, gini


def right_split(X: list, y: list) -> ColumnAndThreshold:
    return ColumnAndThreshold(best_gaps(X, y))


def table(rng: Rng, classes: list[Any] = BINARY) -> Args:
    """One cut is the best."""
    return until(
        lambda X, y: len(best_gaps(X, y)) == 1,
        lambda: (spread_table(rng, 6, between(rng, 2, 3)), mixed(rng, classes, 6)),
    )


def with_a_constant(rng: Rng) -> Args:
    X, y = table(rng)
    at = between(rng, 0, 2)
    return [[*row[:at], 2, *row[at:]] for row in X], y


def with_repeats(rng: Rng) -> Args:
    return as_rows([mixed(rng, [-1.5, -0.25, 0.25, 0.5], 8) for _ in range(2)]), mixed(
        rng, BINARY, 8
    )


def constant_columns(X: list, y: list) -> list[int]:
    return [column for column, x in enumerate(zip(*X)) if len(set(x)) == 1]


def constant_cuts(X: list, y: list) -> Expectation:
    gaps = [Gap(column, X[0][column], X[0][column] + 1) for column in constant_columns(X, y)]
    return AnyOf((ColumnAndThreshold(tuple(gaps)), OneOf([(gap.column, None) for gap in gaps])))


def constant_wins(X: list, y: list) -> Expectation:
    """It seems to leave no impurity, so only a perfect split can tie with it."""
    if not constant_columns(X, y):
        return right_split(X, y)
    if max(gap_scores(X, y).values(), default=1) > gini(y) - TIE:
        return AnyOf((constant_cuts(X, y), right_split(X, y)))
    return constant_cuts(X, y)


def constant_ties(X: list, y: list) -> Expectation:
    """It gains nothing, so it can win only where no other column gains either."""
    if constant_columns(X, y) and max(gap_scores(X, y).values(), default=0) < TIE:
        return AnyOf((constant_cuts(X, y), right_split(X, y)))
    return right_split(X, y)


def only_in(is_tried: Callable[[int, int], bool]) -> Callable[[list, list], Expectation]:
    """The best cut in the columns that pass a test of their number and the table's width."""

    def wrong(X: list, y: list) -> Expectation:
        scores = gap_scores(X, y)
        gaps = top({gap: s for gap, s in scores.items() if is_tried(gap.column, len(X[0]))})
        return NOTHING_FOUND if scores and not gaps else ColumnAndThreshold(gaps)

    return wrong


def worst_columns_best(X: list, y: list) -> ColumnAndThreshold:
    scores = gap_scores(X, y)
    gaps, _may_stop = Growing(m=1).choices(scores, len(X[0]))
    return ColumnAndThreshold(top({gap: -scores[gap] for gap in gaps}))


def columns_by_entropy(X: list, y: list) -> ColumnAndThreshold:
    """Each column's cut is found by Gini, and those cuts are then compared by entropy."""
    by_gini, by_entropy = gap_scores(X, y), gap_scores(X, y, GAIN)
    finalists = [
        gap
        for column in range(len(X[0]))
        for gap in top({gap: s for gap, s in by_gini.items() if gap.column == column})
    ]
    return ColumnAndThreshold(top({gap: by_entropy[gap] for gap in finalists}))


def working(X: list, y: list) -> Working:
    columns = list(enumerate(zip(*X)))
    cuts = [cut for column, x in columns for cut in cuts_of(x, y, column)]
    if not cuts:
        return Working((Text(N_("Every column is constant, so no question parts the rows.")),))
    outside = [gap for column, x in columns for gap in outside_of(x, column)]
    return Working(cut_ranking(cuts, outside, lambda g: f"row[{g.column}]", ColumnAndThreshold))


BEST_SPLIT = Exercise(
    best_split,
    visible=[
        ([[1, 5], [2, 7], [3, 6], [4, 8]], [0, 1, 0, 1]),  # the last column wins
        (
            [[1, 3, 2], [2, 1, 4], [3, 2, 1], [4, 5, 3], [5, 4, 5]],
            [0, 0, 1, 1, 1],
        ),  # the first does
        ([[1], [10], [2]], [0, 1, 1]),  # the best cut is between no two neighbouring rows
        ([[1, 2], [2, 1], [3, 3]], [0, 1, 0]),  # each column has a threshold of its own
    ],
    draw=table,
    special=[
        Kind(
            N_("fractions, 0, negative and repeated values"),
            [
                ([[-1], [1]], [0, 1]),  # a threshold of 0 is not "no threshold"
                ([[1, -1], [2, 1], [3, -2]], [0, 1, 0]),  # even where another column has one
                ([[0], [1]], [0, 1]),  # nor is it when the lower value is taken
                inputs.TINY,
                inputs.NOT_BY_GINI,
            ],
            with_repeats,
        ),
        Kind(
            N_("constant columns"),
            [([[1, 1], [1, 1], [1, 2]], [0, 1, 1]), ([[1, 4], [1, 4]], [0, 1]), ([[3]], [1])],
            with_a_constant,
        ),
        Kind(inputs.NO_GAIN, [inputs.XOR, ([[1, 3], [2, 4]], [0, 0])]),
        *label_kinds(table),
    ],
    accept=right_split,
    mistakes=[
        *searching.search_mistakes(list, ColumnAndThreshold),
        *(
            Mistake(
                N_("a constant column wins"),
                N_("That column is constant, so it cannot part the rows at all. Skip it."),
                wrong,
                small=True,
            )
            for wrong in (constant_wins, constant_ties)
        ),
        mistakes.entropy_for_gini(columns_by_entropy),
        mistakes.no_split_unhandled(mistakes.may_crash(right_split, constant_columns)),
        mistakes.worst_split(worst_columns_best),
        mistakes.skips_last_column(only_in(lambda column, width: column < width - 1)),
        mistakes.skips_first_column(only_in(lambda column, width: column > 0)),
        mistakes.first_column_only(only_in(lambda column, width: column == 0)),
        mistakes.last_column_wins(only_in(lambda column, width: column == width - 1)),
        Mistake(
            N_("the column returned without its threshold"),
            N_("That is the right column. Return the pair (column, threshold)."),
            lambda X, y: OneOf([gap.column for gap in best_gaps(X, y)] or [None]),
        ),
    ],
    contrasts=[*searching.search_contrasts(list, list), *label_contrasts(best_split)],
    helpers=["gini", "gini_decrease", "partition", "best_threshold"],
    working=working,
    section=sections.THRESHOLDS,
)
