"""Assignment 1: entropy and Gini impurity."""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from autograder.checking.expectations import TOLERANCE, AnyOf, Expectation, Number, Raises
from autograder.exercises import sections
from autograder.exercises.declaring import ByHand, Exercise, Group, Slip, mixed, numbers, words
from autograder.language import N_
from course_lib import entropy, gini
from course_lib.tree import Labels

LOG_OF_ZERO = AnyOf((Number(math.nan), Raises(("ValueError",))))

GROUPS = [
    Group(
        N_("labels 0 and 1"),
        [([0, 1],), ([1, 1],), ([0, 0, 0, 1],), ([1],)],
        lambda rng: (mixed(rng, [0, 1], 30),),
    ),
    Group(
        N_("other numbers, and more classes"),
        [([1, 2],), ([0, 1, 2],), ([0, 1, 2, 2, 3, 3, 3],)],
        lambda rng: (mixed(rng, numbers(rng, int(rng.integers(1, 13))), 40),),
    ),
    Group(
        N_("text labels"),
        [(["pass", "fail", "pass"],), (["oak", "oak"],), (["a", "b", "c", "a"],)],
        lambda rng: (mixed(rng, words(rng, int(rng.integers(2, 6))), 20),),
    ),
    Group(
        N_("NumPy arrays"),
        [(np.array([0, 1, 1, 1, 1]),), (np.array(["no", "yes"]),), (np.array([-1, 1, 1]),)],
        lambda rng: (np.array(mixed(rng, (words, numbers)[rng.integers(2)](rng, 3), 300)),),
    ),
]


def shares(labels: Labels) -> list[float]:
    return [count / len(labels) for count in Counter(labels).values()]


def only_for_numbers(result: Callable[[list[int]], float]) -> Callable[[Labels], Expectation]:
    """A mistake that does arithmetic on the labels themselves, and so fails on text."""
    return lambda labels: (
        Raises(("TypeError", "UFuncTypeError", "ValueError"))
        if isinstance(labels[0], str)
        else Number(result([int(label) for label in labels]))
    )


def zero_and_one_only(formula: Callable[[list[float]], float]) -> Slip:
    """Both labels are counted, or one is and the other gets the rest."""

    def result(labels: Labels) -> Expectation:
        p, q = (list(labels).count(label) / len(labels) for label in (0, 1))
        options: list[Expectation] = [Number(formula(s)) for s in ([p, q], [p, 1 - p], [q, 1 - q])]
        if not (p and q):
            options.append(LOG_OF_ZERO)
        if isinstance(labels, np.ndarray):
            options.append(Raises(("AttributeError",)))  # an array has no .count
        return AnyOf(tuple(options))

    return Slip(
        N_("only the labels 0 and 1 counted"),
        N_("That counts only the labels 0 and 1. Count whichever labels occur."),
        result,
    )


def by_bincount(result: Callable[[Labels], Expectation]) -> Callable[[Labels], Expectation]:
    """np.bincount refuses text and negative numbers."""
    return lambda labels: (
        Raises(("TypeError", "ValueError", "UFuncTypeError"))
        if isinstance(labels[0], str) or min(labels) < 0
        else result(labels)
    )


def from_zero_up(right: Callable[[Labels], Expectation]) -> Slip:
    return Slip(
        N_("labels taken to be 0, 1, 2, ..."),
        N_("That counts only whole numbers from 0 up. Labels can be text or negative too."),
        by_bincount(right),
    )


def with_empty_classes(labels: Labels) -> Expectation:
    return LOG_OF_ZERO if len(set(labels)) <= max(labels) else right_entropy(labels)


def rounded(right: Callable[..., float]) -> Slip:
    return Slip(
        N_("result rounded"),
        N_("That is the right value, rounded. Return it in full, and round only to print."),
        lambda *args: AnyOf(tuple(Number(round(right(*args), k)) for k in (2, 3, 4))),
    )


def right_entropy(labels: Labels) -> Number:
    """An epsilon inside the logarithm costs a little for each class."""
    return Number(entropy(labels), max(TOLERANCE, 2e-6 * len(set(labels))))


ENTROPY = Exercise(
    "entropy",
    sections.ENTROPY,
    right_entropy,
    GROUPS,
    [
        Slip(
            N_("natural logarithm"),
            N_("That is the entropy in nats. np.log and math.log use base e; bits need base 2."),
            lambda labels: Number(entropy(labels, math.e), right_entropy(labels).tolerance),
            section=sections.BASE,
        ),
        Slip(
            N_("logarithm in base 10"),
            N_("That comes from a logarithm in base 10. A fair coin is 1 bit, so use base 2."),
            lambda labels: entropy(labels, 10),
            section=sections.BASE,
        ),
        Slip(
            N_("missing minus sign"),
            N_("The size is right but the sign is not. The log of a share is never above 0."),
            lambda labels: -entropy(labels),
        ),
        Slip(
            N_("costs not weighted by their shares"),
            N_("That adds up each class's cost once. A rare class should count for less."),
            lambda labels: -sum(map(math.log2, shares(labels))),
        ),
        Slip(
            N_("counts used in place of shares"),
            N_("That puts counts into the formula. Divide each count by the number of labels."),
            lambda labels: -sum(c * math.log2(c) for c in Counter(labels).values()),
        ),
        Slip(
            N_("a count of zero not skipped"),
            N_(
                "A class with no rows leads to log(0). Count only the labels that occur: "
                "np.bincount makes empty classes, and cannot count text or negative numbers."
            ),
            by_bincount(with_empty_classes),
        ),
        from_zero_up(right_entropy),
        zero_and_one_only(lambda shares: -sum(p * math.log2(p) for p in shares if p)),
        rounded(entropy),
    ],
)

GINI = Exercise(
    "gini",
    sections.GINI,
    lambda labels: Number(gini(labels)),
    GROUPS,
    [
        Slip(
            N_("not subtracted from 1"),
            N_("That is the chance that two draws agree. Impurity is the chance that they differ."),
            lambda labels: 1 - gini(labels),
        ),
        Slip(
            N_("Gini halved"),
            N_("That is half the impurity. Two draws can differ in either order: A, B or B, A."),
            lambda labels: gini(labels) / 2,
        ),
        Slip(
            N_("twice the product of the shares"),
            N_("2 * p * q holds only when exactly two classes occur. Use the squared shares."),
            lambda labels: 2 * math.prod(shares(labels)),
        ),
        Slip(
            N_("sum of the labels taken as a count"),
            N_("That adds up the labels to count a class, which works only for 0 and 1."),
            only_for_numbers(lambda y: 2 * sum(y) / len(y) * (1 - sum(y) / len(y))),
        ),
        from_zero_up(lambda labels: Number(gini(labels))),
        zero_and_one_only(lambda shares: 1 - sum(p**2 for p in shares)),
        rounded(gini),
    ],
)

EXERCISES = [ByHand("hand_entropy", ENTROPY, entropy, (list("AAAAABBC"),), slips=5), ENTROPY, GINI]
