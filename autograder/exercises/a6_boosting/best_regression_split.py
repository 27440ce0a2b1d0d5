"""best_regression_split(X, y)"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean

from autograder.authoring import (
    N_,
    Candidate,
    ColumnAndThreshold,
    Contrast,
    Exercise,
    Expectation,
    Gap,
    Kind,
    Mistake,
    Text,
    Working,
    number,
    numbers,
    ranking,
)
from autograder.exercises import inputs, mistakes, sections
from autograder.exercises.a3_trees.best_split import constant_columns
from autograder.exercises.a6_boosting.regression import reduction, spread, table
from autograder.exercises.inputs import Args, Rng, as_rows, between, mixed, some
from autograder.exercises.scoring import TIE, Score, gap_scores, top
from autograder.exercises.searching import NOTHING_FOUND, Gaps, best_among, candidate_mistakes
from course_lib.textbook import best_regression_split, partition, variance_reduction

Search = Callable[[list, list], Expectation]


def best_by(score: Score) -> Search:
    return lambda X, y: ColumnAndThreshold(top(gap_scores(X, y, score)))


right_split = best_by(reduction)


def with_repeats(rng: Rng) -> Args:
    X = as_rows([mixed(rng, [-1.5, -0.25, 0.25, 0.5], 6) for _column in range(2)])
    return X, [quarters / 4 for quarters in some(rng, range(-12, 12), 6)]


def only_in(columns: slice) -> Search:
    def search(X: list, y: list) -> Gaps:
        scores, tried = gap_scores(X, y, reduction), range(len(X[0]))[columns]
        return top({gap: score for gap, score in scores.items() if gap.column in tried})

    return finding(search)


def finding(search: Callable[[list, list], Gaps]) -> Search:
    def wrong(X: list, y: list) -> Expectation:
        gaps = search(X, y)
        return (
            NOTHING_FOUND
            if right_split(X, y).fault([None]) and not gaps
            else ColumnAndThreshold(gaps)
        )

    return wrong


def at_even_steps(x: Sequence[float]) -> list[float]:
    return [min(x) + (max(x) - min(x)) * step / 100 for step in range(1, 100)]


def gives_up(X: list, y: list) -> Expectation:
    scores = gap_scores(X, y, reduction)
    return NOTHING_FOUND if scores and max(scores.values()) < TIE else right_split(X, y)


def working(X: list, y: list) -> Working:
    text = N_("{question}: variance reduction {reduction}, children {children}")
    scored = []
    for column, x in enumerate(zip(*X)):
        for low, high in pairwise(sorted(set(x))):
            gap = Gap(column, low, high)
            _, left, _, right = partition(X, y, column, low)
            removed = variance_reduction(y, [left, right])
            line = Text(
                text,
                question=f"row[{column}] <= {number(gap.middle)}",
                reduction=number(removed),
                children=f"{numbers(left)} {numbers(right)}",
            )
            scored.append((removed, Candidate(line, ColumnAndThreshold((gap,)))))
    if not scored:
        return Working((Text(N_("Every column is constant, so no question parts the rows.")),))
    return Working(ranking(N_("The cuts, the largest decrease first:"), scored))


BEST_REGRESSION_SPLIT = Exercise(
    best_regression_split,
    visible=[
        ([[1], [10], [2]], [1, 9, 8]),  # the best cut is between no two neighbouring rows
        ([[1, 5], [2, 7], [3, 6], [4, 8]], [1, 9, 2, 7]),  # the last column wins
        ([[1], [2], [3], [4], [5]], [0, 4, 6, 10, 11]),
        ([[1], [2], [3], [4], [5], [6]], [1, 1, 1, 7, 4, 12]),  # unweighted, the 12 is cut off
        (inputs.NARROW_GAP, [0, 9, 9, 9]),
        (inputs.NARROW_GAP, [2, 1, 7, 8]),
    ],
    draw=lambda rng: table(rng, 6, between(rng, 2, 3)),
    special=[
        Kind(
            N_("fractions, 0, negative and repeated values"),
            [([[-1], [1]], [0.5, 0.25])],  # a threshold of 0 is not "no threshold"
            with_repeats,
        ),
        Kind(
            N_("constant columns"),
            [([[1, 1], [1, 1], [1, 2]], [3, 4, 9]), ([[1, 4], [1, 4]], [2, 5]), ([[3]], [7])],
        ),
        Kind(inputs.NO_GAIN, [(inputs.SQUARE, [2, 6, 6, 2]), ([[1], [2]], [5, 5])]),
    ],
    accept=right_split,
    mistakes=[
        mistakes.unweighted(best_by(lambda parent, children: -fmean(map(spread, children)))),
        mistakes.worst_split(best_by(lambda parent, children: -reduction(parent, children))),
        mistakes.first_column_only(only_in(slice(1))),
        mistakes.last_column_wins(only_in(slice(-1, None))),
        *candidate_mistakes(finding, reduction),
        Mistake(
            N_("thresholds at even steps"),
            N_("A narrow gap between two values was missed. Try a threshold in every gap."),
            finding(best_among(at_even_steps, reduction)),
        ),
        mistakes.skips_last_column(only_in(slice(-1))),
        mistakes.gives_up(gives_up),
    ],
    contrasts=[
        Contrast(
            N_("fails on a constant column"),
            N_("It fails when a column has only one value. Such a column has no threshold."),
            lambda X, y: bool(constant_columns(X, y)),
            small=True,
        ),
    ],
    working=working,
    section=sections.VARIANCE_REDUCTION,
)
