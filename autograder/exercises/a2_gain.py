"""Assignment 2: scoring a split, and choosing the best column."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from autograder.checking.expectations import AnyOf, Expectation, Number, OneOf, Raises
from autograder.exercises import sections
from autograder.exercises.a1_impurity import rounded
from autograder.exercises.declaring import (
    Args,
    ByHand,
    Exercise,
    Group,
    Rng,
    Slip,
    as_arrays,
    cut_up,
    mixed,
    numbers,
    pick,
    words,
)
from autograder.language import N_
from course_lib import entropy, gain_ratio, gini, gini_decrease, information_gain
from course_lib.datasets import load_weather
from course_lib.tree import Labels

Measure = Callable[[Labels], float]
NEAR_TIE = 3e-5  # an epsilon inside a logarithm can move a gain by this much

GROUPS = [
    Group(
        N_("two children"),
        [
            ([0, 0, 1, 1, 1], [[0], [0, 1, 1, 1]]),
            ([0, 0, 0, 1, 1, 1], [[0, 0, 0], [1, 1, 1]]),
            ([0, 1, 0, 1, 0, 1], [[0, 1], [0, 1, 0, 1]]),
            ([1, 1, 1, 1, 1, 1], [[1, 1], [1, 1, 1, 1]]),
        ],
        lambda rng: cut_up(rng, mixed(rng, [0, 1], 12) + [0, 1], 2),
    ),
    Group(
        N_("one child, or more than two"),
        [
            ([0, 0, 1, 1, 2, 2, 2], [[0, 1], [0], [1, 2, 2, 2]]),
            ([0, 1, 1, 1, 0], [[0, 1, 1, 1, 0]]),
            ([1], [[1]]),
            ([0, 1, 0, 1, 0], [[0, 1], [0, 1], [0]]),
        ],
        lambda rng: cut_up(rng, mixed(rng, numbers(rng, 4), 20), int(rng.integers(3, 6))),
    ),
    Group(
        N_("text labels and NumPy arrays"),
        [
            (["no", "yes", "yes", "no"], [["yes"], ["no", "no", "yes"]]),
            as_arrays([1, 2, 2, 2, 1, 2], [[2, 2], [1, 1, 2, 2]]),
        ],
        lambda rng: as_arrays(*cut_up(rng, mixed(rng, words(rng, 3), 20), 3)),
    ),
]


def remaining(measure: Measure, parent: Labels, children: list[Labels]) -> float:
    return sum(len(child) * measure(child) for child in children) / len(parent)


def decrease_slips(measure: Measure) -> list[Slip]:
    """The ways to get "the parent's impurity less its children's" wrong, for any measure."""
    return [
        Slip(
            N_("plain average of the children"),
            N_("That counts every child equally. Should a small child weigh as much as a big one?"),
            lambda parent, children: measure(parent) - sum(map(measure, children)) / len(children),
            section=sections.WEIGHING,
        ),
        Slip(
            N_("children summed without weights"),
            N_("That adds up the children at full weight. Weigh each by its share of the rows."),
            lambda parent, children: measure(parent) - sum(map(measure, children)),
            section=sections.WEIGHING,
        ),
        Slip(
            N_("never subtracted from the parent"),
            N_("That is the impurity left after the split. How much has gone from the parent's?"),
            lambda parent, children: remaining(measure, parent, children),
        ),
        Slip(
            N_("children minus parent"),
            N_("The sign is reversed. Start from the parent, and take the children away."),
            lambda parent, children: remaining(measure, parent, children) - measure(parent),
        ),
        Slip(
            N_("weights are counts, not shares"),
            N_("That weighs a child by its number of rows. Divide by the parent's number too."),
            lambda p, children: measure(p) - remaining(measure, p, children) * len(p),
            section=sections.WEIGHING,
        ),
        Slip(
            N_("exactly two children assumed"),
            N_("That handles exactly two children. A split can have any number."),
            lambda p, children: AnyOf(
                (
                    Number(measure(p) - remaining(measure, p, children[:2])),
                    Raises(("ValueError", "IndexError") if len(children) != 2 else ()),
                )
            ),
            section=sections.WEIGHING,
        ),
    ]


INFORMATION_GAIN = Exercise(
    "information_gain",
    sections.GAIN,
    lambda parent, children: Number(information_gain(parent, children)),
    GROUPS,
    [
        *decrease_slips(entropy),
        Slip(
            N_("natural logarithm"),
            N_("That is the entropy in nats. np.log and math.log use base e; bits need base 2."),
            lambda parent, children: information_gain(parent, children) * math.log(2),
            section=sections.BASE,
        ),
        rounded(information_gain),
    ],
    ["entropy"],
)

GINI_DECREASE = Exercise(
    "gini_decrease",
    sections.WEIGHING,
    lambda parent, children: Number(gini_decrease(parent, children)),
    GROUPS,
    [
        *decrease_slips(gini),
        Slip(
            N_("entropy used in place of Gini"),
            N_("That is the information gain. This one measures each node with gini."),
            information_gain,
        ),
        rounded(gini_decrease),
    ],
    ["gini"],
)


def unguarded(parent: Labels, children: list[Labels]) -> Expectation:
    if len(children) == 1:
        return AnyOf((Number(math.nan), Raises(("ZeroDivisionError",))))
    return Number(gain_ratio(parent, children), NEAR_TIE)


def by_label_entropy(parent: Labels, children: list[Labels]) -> Expectation:
    if len(set(parent)) == 1:  # guarded or not
        return AnyOf((Number(0), Number(math.nan), Raises(("ZeroDivisionError",))))
    return Number(information_gain(parent, children) / entropy(parent))


GAIN_RATIO = Exercise(
    "gain_ratio",
    sections.GAIN_RATIO,
    lambda parent, children: Number(gain_ratio(parent, children), NEAR_TIE),
    GROUPS,
    [
        Slip(
            N_("divided by the entropy of the labels"),
            N_(
                "That divides by the entropy of the labels. Divide by that of the children's sizes."
            ),
            by_label_entropy,
        ),
        Slip(
            N_("plain gain returned"),
            N_("That is the plain gain. Divide it by the split information."),
            information_gain,
        ),
        Slip(
            N_("split information of zero not guarded"),
            N_("With one child the split information is 0. Return 0 before you divide by it."),
            unguarded,
        ),
        Slip(
            N_("split information in nats"),
            N_("The gain is in bits but the split information is in nats. Use base 2 for both."),
            lambda parent, children: Number(gain_ratio(parent, children) / math.log(2), NEAR_TIE),
            section=sections.BASE,
        ),
        rounded(gain_ratio),
    ],
    ["entropy", "information_gain"],
)


def top(scores: dict[Any, float], margin: float = NEAR_TIE) -> tuple[Any, ...]:
    """All the options that tie for the highest score."""
    best = max(scores.values(), default=0)
    return tuple(option for option, score in scores.items() if score >= best - margin)


def column_scores(
    X: list, y: list, columns: Sequence[int], score: Callable[..., float] = information_gain
) -> dict[int, float]:
    """The score of giving each value of a column its own child."""
    return {
        c: score(y, [[t for row, t in zip(X, y) if row[c] == v] for v in {row[c] for row in X}])
        for c in columns
    }


def best_by(score: Callable[..., float]) -> Callable[[list, list], OneOf]:
    return lambda X, y: OneOf(top(column_scores(X, y, range(len(X[0])), score)))


def category_table(rng: Rng, n_rows: int, values: list[int], text: bool = True) -> Args:
    """Random rows, with this many values in each column, and random labels."""
    columns = [pick(rng, words(rng, k) if text else range(k), n_rows) for k in values]
    labels = words(rng, int(rng.integers(2, 4))) if text else [0, 1]
    return [list(row) for row in zip(*columns)], pick(rng, labels, n_rows)


WEATHER = load_weather().X.tolist(), load_weather().y.tolist()
NOT_BY_GINI = [[0, 0]] * 4 + [[0, 1], [0, 1], [1, 0]], [0, 1, 1, 1, 0, 1, 1]  # it prefers column 1


def none_without_gain(X: list, y: list) -> Expectation:
    right = best_by(information_gain)(X, y)
    if max(column_scores(X, y, range(len(X[0]))).values()) > NEAR_TIE:
        return right
    return AnyOf((right, OneOf((None, -1)), Raises(("UnboundLocalError",))))


BEST_ATTRIBUTE = Exercise(
    "best_attribute",
    sections.CHOOSING,
    best_by(information_gain),
    [
        Group(
            N_("columns of two values"),
            [
                ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 0, 1]),
                ([[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]], [1, 1, 0, 0, 0]),
                ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
                NOT_BY_GINI,
            ],
            lambda rng: category_table(rng, 14, [2] * 5, text=False),
        ),
        Group(
            N_("text columns of many values"),
            [
                WEATHER,
                ([["a"]], ["y"]),
                ([["a", "p"], ["a", "q"]], ["y", "n"]),
                ([list(r) for r in ("ps", "qt", "ru", "qu")], list("cbaa")),
                ([list(r) for r in ("xap", "xaq", "xar", "xbs", "xbt", "xbu")], list("nnyyyy")),
                ([list(r) for r in ("ap", "ap", "aq", "br", "bs", "br")], list("nnyyyy")),
            ],
            lambda rng: category_table(rng, 16, rng.integers(1, 6, size=5).tolist()),
        ),
    ],
    [
        Slip(
            N_("worst column chosen"),
            N_("That column leaves the most entropy. The best one removes the most."),
            best_by(lambda parent, children: -information_gain(parent, children)),
        ),
        Slip(
            N_("gain returned in place of the column"),
            N_("That is the best gain. Return the number of the column that has it."),
            lambda X, y: max(column_scores(X, y, range(len(X[0]))).values()),
        ),
        Slip(
            N_("gives up when nothing is gained"),
            N_("Every gain is 0 here, and no column was chosen. Start the best so far below 0."),
            none_without_gain,
        ),
        Slip(
            N_("ranked by gain ratio"),
            N_("That ranks the columns by gain ratio. This task asks for information gain."),
            best_by(gain_ratio),
        ),
    ],
    ["entropy", "information_gain"],
)

BY_HAND = list("YYYYYNNN"), [list("YY"), list("YYYNNN")]
EXERCISES = [
    ByHand("hand_gain", INFORMATION_GAIN, information_gain, BY_HAND, slips=5),
    INFORMATION_GAIN,
    GINI_DECREASE,
    GAIN_RATIO,
    BEST_ATTRIBUTE,
]
