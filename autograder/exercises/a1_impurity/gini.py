"""gini(labels)"""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from autograder.authoring import (
    N_,
    Exercise,
    Mistake,
    OneOf,
    Raises,
    Text,
    Working,
    number,
    written,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a1_impurity import counting
from autograder.exercises.a1_impurity.counting import shares
from autograder.exercises.labels import label_contrasts
from course_lib.textbook import gini
from course_lib.tree import Label, Labels


def squares(labels: Labels) -> list[float]:
    return [p**2 for p in shares(labels)]


def from_the_sum(labels: Labels) -> Any:
    if isinstance(labels[0], str):
        return Raises(("TypeError", "UFuncTypeError", "ValueError"))
    p = sum(labels) / len(labels)
    return 2 * p * (1 - p)


def gini_formula(labels: Labels) -> str:
    squares = [f"({count}/{len(labels)})²" for count in Counter(labels).values()]
    return f"1 - {' - '.join(squares)} = {number(gini(labels))}"


def working(labels: Sequence[Label]) -> Working:
    shares = [
        Text(N_("Label {label}: share {share}"), label=written(label), share=f"{n}/{len(labels)}")
        for label, n in Counter(labels).items()
    ]
    return Working((*shares, Text(N_("Gini impurity: {formula}"), formula=gini_formula(labels))))


GINI = Exercise(
    gini,
    visible=counting.ORDINARY,
    draw=counting.group,
    special=counting.SPECIAL,
    mistakes=[
        Mistake(
            N_("not subtracted from 1"),
            N_("That is the chance that two draws agree. Impurity is the chance that they differ."),
            lambda labels: 1 - gini(labels),
        ),
        Mistake(
            N_("Gini halved"),
            N_("That is half the impurity. Two draws can differ in either order: A, B or B, A."),
            lambda labels: gini(labels) / 2,
        ),
        Mistake(
            N_("twice the product of the shares"),
            N_("2 * p * q holds only when exactly two classes occur. Use the squared shares."),
            lambda labels: 2 * math.prod(shares(labels)),
        ),
        Mistake(
            N_("sum of the labels taken as a count"),
            N_("That adds up the labels to count a class, which works only for 0 and 1."),
            from_the_sum,
            small=True,
            in_code=True,
        ),
        mistakes.terms_averaged(
            lambda labels: OneOf([gini(labels) / len(set(labels)), 1 - fmean(squares(labels))])
        ),
        *counting.counting_mistakes(lambda shares: 1 - sum(p**2 for p in shares)),
        Mistake(
            N_("each square taken from 1"),
            N_(
                "That takes each squared share from 1. Add the squares up first, and subtract once."
            ),
            lambda labels: sum(1 - square for square in squares(labels)),
        ),
    ],
    contrasts=label_contrasts(gini),
    working=working,
    section=sections.GINI,
)
