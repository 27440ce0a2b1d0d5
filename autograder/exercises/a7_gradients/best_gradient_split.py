"""best_gradient_split(X, g, h, lam, min_weight)"""

import math
from collections.abc import Callable
from typing import Any

from autograder.authoring import (
    N_,
    AnyOf,
    Candidate,
    ColumnAndThreshold,
    Contrast,
    Exercise,
    Expectation,
    Kind,
    Mistake,
    Text,
    Working,
    number,
    ranking,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a7_gradients.rule import (
    RIGHT,
    Cut,
    Rule,
    a_lambda,
    cuts_of,
    gradient_table,
    is_clear,
    near,
    with_no_min_weight,
)
from autograder.exercises.inputs import Args, Rng, as_rows, between, mixed, some, until
from course_lib.textbook import best_gradient_split, split_gain

Search = Callable[..., Expectation]
LINE = [[1], [2], [4], [8]]
QUARTERS = [0.25] * 4  # their sums are exact, in any order and in float32 too


def clear_input(draw: Callable[[], Args], is_wanted: Callable[..., object]) -> Args:
    def is_good(X: list, g: list, h: list, lam: float, least: float) -> bool:
        return bool(is_wanted(X, g, h, lam, least)) and is_clear(X, g, h, 1, lam, least)

    return until(is_good, draw)


def finds_a_split(*args: Any) -> bool:
    return best_gradient_split(*args) is not None


def ordinary(rng: Rng) -> Args:
    n_columns = between(rng, 2, 3)
    return clear_input(
        lambda: (*gradient_table(rng, 5, n_columns), a_lambda(rng), 0), finds_a_split
    )


def too_light(rng: Rng) -> Args:
    """The split with the largest gain has a side under `min_weight`."""
    return clear_input(
        lambda: (*gradient_table(rng), a_lambda(rng), *some(rng, [0.2, 0.3, 0.4], 1)),
        lambda *args: RIGHT.split(*args) != RIGHT.split(*with_no_min_weight(args)),
    )


def no_gain(rng: Rng) -> Args:
    def draw() -> Args:
        X, g, h = gradient_table(rng, 3, 1)
        return X, [abs(slope) for slope in g], h, a_lambda(rng), 0

    return clear_input(draw, lambda *args: not finds_a_split(*args))


def with_repeats(rng: Rng) -> Args:
    def draw() -> Args:
        X = as_rows([mixed(rng, [-1.5, -0.25, 0.25, 0.5], 6) for _column in range(2)])
        return X, *gradient_table(rng, 6)[1:], a_lambda(rng), 0

    return clear_input(draw, finds_a_split)


def any_of(*rules: Rule) -> Search:
    """One misconception, coded in any of these ways."""

    def wrong(*args: Any) -> Expectation:
        results = tuple(dict.fromkeys(rule.split(*args) for rule in rules))
        return results[0] if len(results) == 1 else AnyOf(results)

    return wrong


def only_in(columns: slice) -> Search:
    def wrong(X: list, g: list, h: list, lam: float, min_weight: float) -> Expectation:
        tried = range(len(X[0]))[columns]
        rule = Rule(allows=lambda cut, least: cut.column in tried and cut.weight >= least)
        return rule.split(X, g, h, lam, min_weight)

    return wrong


def last_that_gains(X: list, g: list, h: list, lam: float, min_weight: float) -> Expectation:
    last = list(RIGHT.worthwhile(cuts_of(X, g, h), lam, min_weight))[-1:]
    return ColumnAndThreshold(tuple(near(cut.column, cut.middle) for cut in last))


def keeps_repeats(X: list, g: list, h: list, lam: float, min_weight: float) -> Expectation:
    """Halfway between a value and its copy is that value. It is tried first, and parts alike."""

    def threshold(cut: Cut) -> float:
        return cut.low if [row[cut.column] for row in X].count(cut.low) > 1 else cut.middle

    return Rule(threshold=threshold).split(X, g, h, lam, min_weight)


def has_a_constant_column(X: list, *rest: object) -> bool:
    return any(len(set(column)) == 1 for column in zip(*X))


def working(X: list, g: list, h: list, lam: float, min_weight: float) -> Working:
    cuts = cuts_of(X, g, h)
    if not cuts:
        return Working((Text(N_("Every column is constant, so no question parts the rows.")),))
    scored = []
    for cut in cuts:
        gain = split_gain(*cut.sums, lam)
        text = N_("{question}: gain {gain}; left {left}; right {right}")
        if not RIGHT.allows(cut, min_weight):
            text, gain = N_("{question}: under min_weight; left {left}; right {right}"), -math.inf
        line = Text(
            text,
            question=f"row[{cut.column}] <= {number(cut.middle)}",
            gain=number(gain),
            left=f"G = {number(cut.G_left)}, H = {number(cut.H_left)}",
            right=f"G = {number(cut.G_right)}, H = {number(cut.H_right)}",
        )
        chosen_by = ColumnAndThreshold((near(cut.column, cut.middle),))
        scored.append((gain, Candidate(line, chosen_by)))
    steps = ranking(N_("The cuts, the largest gain first:"), scored)
    if not RIGHT.best(cuts, lam, min_weight):
        steps += (Text(N_("No allowed cut has a gain above 0, so the rows are not split.")),)
    return Working(steps)


BEST_GRADIENT_SPLIT = Exercise(
    best_gradient_split,
    visible=[
        ([[1], [10], [2]], [0.5, -0.5, -0.5], QUARTERS[:3], 1, 0),  # the rows are not in order
        ([[1, 5], [2, 7], [3, 6], [4, 8]], [0.5, -0.5, 0.5, -0.5], QUARTERS, 1, 0),
        (LINE, [-0.8, 0.9, -0.5, -0.9], [0.16, 0.09, 0.25, 0.09], 1, 0),  # λ changes the winner
        (LINE, [-0.75, 0.25, -0.25, 0.5], QUARTERS, 1, 0),  # the left side's H decides
    ],
    draw=ordinary,
    special=[
        Kind(
            N_("a side is lighter than min_weight"),
            [
                (LINE, [0.75, -0.25, -0.5, -0.5], QUARTERS, 1, 0.4),
                (LINE, [-0.5, -0.5, -0.25, 0.75], QUARTERS, 1, 0.4),
                (LINE, [0.5, 0.5, -0.5, -0.5], QUARTERS, 1, 0.5),  # exactly enough
                (LINE, [0.75, -0.25, -0.5, -0.5], QUARTERS, 1, 2),
            ],
            too_light,
        ),
        Kind(N_("every split loses"), [([[1], [2]], [0.5, 0.5], QUARTERS[:2], 1, 0)], no_gain),
        Kind(
            N_("fractions, 0, negative and repeated values"),
            [
                ([[-1], [1]], [0.125, -0.125], QUARTERS[:2], 2, 0)
            ],  # a small gain, at a threshold of 0
            with_repeats,
        ),
        Kind(
            N_("constant columns"),
            [
                ([[1, 1], [1, 2]], [0.5, -0.5], QUARTERS[:2], 1, 0),
                ([[1, 4], [1, 4]], [0.5, -0.5], QUARTERS[:2], 1, 0),
                ([[3]], [0.5], [0.25], 1, 0),
            ],
        ),
        Kind(
            N_("two splits tie"),
            [
                (LINE, [0.7, -0.3, -0.3, 0.7], [0.21] * 4, 1, 0),
                ([[1, 9], [2, 6], [3, 5]], [0.1, 0.2, -0.3], [0.09, 0.16, 0.21], 1, 0),
            ],
        ),
    ],
    accept=RIGHT.split,
    mistakes=[
        Mistake(
            N_("the threshold is not halfway"),
            N_(
                "That parts the rows rightly, but here the threshold must lie halfway between them."
            ),
            Rule(threshold=lambda cut: cut.low).split,
            section=sections.THRESHOLDS,
            small=True,
        ),
        Mistake(
            N_("a value is paired with its own copy"),
            N_("A repeated value became the threshold. Take each of a column's values only once."),
            keeps_repeats,
            section=sections.THRESHOLDS,
            small=True,
        ),
        Mistake(
            N_("min_weight is ignored"),
            N_("That split has a side whose H is under min_weight. Skip it if either side is."),
            Rule(allows=lambda cut, least: True).split,
            small=True,
        ),
        Mistake(
            N_("only one side is weighed"),
            N_("One side of that split is too light. Both sides need an H of min_weight or more."),
            any_of(
                Rule(allows=lambda cut, least: cut.H_left >= least),
                Rule(allows=lambda cut, least: cut.H_right >= least),
                Rule(allows=lambda cut, least: max(cut.H_left, cut.H_right) >= least),
            ),
            small=True,
        ),
        Mistake(
            N_("min_weight is taken for a number of rows"),
            N_("min_weight is a limit on the sum of h on each side, not on its number of rows."),
            Rule(allows=lambda cut, least: min(len(cut.left), len(cut.right)) >= least).split,
            small=True,
        ),
        Mistake(
            N_("exactly min_weight is refused"),
            N_("A side whose H equals min_weight is heavy enough. Skip only the lighter ones."),
            Rule(allows=lambda cut, least: cut.weight > least).split,
            small=True,
        ),
        Mistake(
            N_("a split is taken at a loss"),
            N_("That split's gain is negative. If no gain is above 0, return None."),
            any_of(Rule(gain_to_beat=-1), Rule(gain_to_beat=-math.inf)),
            small=True,
        ),
        Mistake(
            N_("λ is left out of the gain"),
            N_("That split would be the best if λ were 0. Every gain needs λ."),
            Rule(gain=lambda cut, lam: split_gain(*cut.sums, 0)).split,
        ),
        Mistake(
            N_("the last split that gains wins"),
            N_("That is the last split with a gain above 0. Keep the best gain so far, too."),
            last_that_gains,
        ),
        mistakes.first_column_only(only_in(slice(1))),
        Mistake(
            N_("only the last column counts"),
            N_("That is the best cut in the last column. Keep one best split for all the columns."),
            only_in(slice(-1, None)),
        ),
        mistakes.skips_last_column(only_in(slice(-1))),
    ],
    contrasts=[
        Contrast(
            N_("fails on a constant column"),
            N_("It fails when a column has only one value. Such a column has no threshold."),
            has_a_constant_column,
            small=True,
        )
    ],
    helpers=["leaf_value", "split_gain"],
    working=working,
    section=sections.REGULARISED_GAIN,
)
