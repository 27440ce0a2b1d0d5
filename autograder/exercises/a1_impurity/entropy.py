"""entropy(labels)"""

import math
from collections import Counter
from collections.abc import Sequence

from autograder.authoring import (
    N_,
    TOLERANCE,
    ByHand,
    Exercise,
    Expectation,
    Mistake,
    Number,
    Text,
    Working,
    number,
    written,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a1_impurity import counting
from autograder.exercises.a1_impurity.counting import LOG_OF_ZERO, by_bincount, shares
from autograder.exercises.labels import label_contrasts
from autograder.exercises.mistakes import in_nats
from course_lib.textbook import entropy, gini
from course_lib.tree import Label, Labels


def allowing_an_epsilon(labels: Labels, base: float = 2) -> Number:
    """An epsilon inside the logarithm costs a little for each class."""
    return Number(entropy(labels, base), max(TOLERANCE, 2e-6 * len(set(labels))))


def with_empty_classes(labels: Labels) -> Expectation:
    return LOG_OF_ZERO if len(set(labels)) <= max(labels) else allowing_an_epsilon(labels)


def working(labels: Sequence[Label]) -> Working:
    steps, terms, n = [], [], len(labels)
    for label, count in Counter(labels).items():
        cost = math.log2(n / count)
        terms.append(number(count / n * cost))
        steps.append(
            Text(
                N_("Label {label}: share {share}, cost {cost} bits, share times cost {term}"),
                label=written(label),
                share=f"{count}/{n}",
                cost=f"log2({n}/{count}) = {number(cost)}",
                term=terms[-1],
            )
        )
    total = number(entropy(labels))
    formula = f"{' + '.join(terms)} = {total}" if len(terms) > 1 else total
    return Working((*steps, Text(N_("Entropy: {formula}"), formula=formula)))


ENTROPY = Exercise(
    entropy,
    visible=counting.ORDINARY,
    draw=counting.group,
    special=counting.SPECIAL,
    accept=allowing_an_epsilon,
    mistakes=[
        in_nats(lambda labels: allowing_an_epsilon(labels, math.e)),
        Mistake(
            N_("logarithm in base 10"),
            N_("That comes from a logarithm in base 10. A fair coin is 1 bit, so use base 2."),
            lambda labels: entropy(labels, 10),
            section=sections.BASE,
        ),
        Mistake(
            N_("missing minus sign"),
            N_("The size is right but the sign is not. The log of a share is never above 0."),
            lambda labels: -entropy(labels),
        ),
        Mistake(
            N_("costs not weighted by their shares"),
            N_("That adds up each class's cost once. A rare class should count for less."),
            lambda labels: -sum(map(math.log2, shares(labels))),
        ),
        *counting.counting_mistakes(lambda shares: -sum(p * math.log2(p) for p in shares if p)),
        Mistake(
            N_("a count of zero not skipped"),
            N_(
                "A class with no rows leads to log(0). Count only the labels that occur: "
                "np.bincount makes empty classes, and cannot count text or negative numbers."
            ),
            by_bincount(with_empty_classes),
            small=True,
            in_code=True,
        ),
        Mistake(
            N_("the number of classes as the base"),
            N_("That scales the entropy to at most 1. Bits need base 2, however many classes."),
            lambda labels: entropy(labels, max(2, len(set(labels)))),
            section=sections.BASE,
            in_code=True,
        ),
        mistakes.terms_averaged(lambda labels: entropy(labels) / len(set(labels))),
        Mistake(
            N_("Gini used in place of entropy"),
            N_("That is the Gini impurity. Entropy takes the logarithm of each share."),
            gini,
            in_code=True,
        ),
    ],
    contrasts=label_contrasts(entropy),
    working=working,
    section=sections.ENTROPY,
)

# The entropy of a basket of fruit, by hand.
HAND_ENTROPY = ByHand("hand_entropy", ENTROPY, ["apple"] * 5 + ["pear"] * 2 + ["plum"])
