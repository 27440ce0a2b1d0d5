"""boosted_predict(start, trees, rate, row)"""

from autograder.authoring import (
    N_,
    Contrast,
    Exercise,
    Kind,
    Mistake,
    Text,
    Working,
    number,
    numbers,
    operand,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a6_boosting.regression import stump, stumps
from autograder.exercises.inputs import Args, Rng, between, some
from course_lib.textbook import boosted_predict, predict_one
from course_lib.tree import Node


def model_and_row(rng: Rng) -> Args:
    (rate,) = some(rng, [0.1, 0.25, 0.5], 1)
    return between(rng, 5, 20), stumps(rng, between(rng, 2, 3)), rate, [between(rng, 1, 4)]


def working(start: float, trees: list[Node], rate: float, row: list) -> Working:
    if not trees:
        return Working((Text(N_("There are no trees, so the prediction is the start.")),))
    answers = [predict_one(tree, row) for tree in trees]
    total = " + ".join(map(operand, answers))
    prediction = number(boosted_predict(start, trees, rate, row))
    formula = f"{number(start)} + {number(rate)} * ({total}) = {prediction}"
    return Working(
        (
            Text(N_("The trees answer {answers}."), answers=numbers(answers)),
            Text(N_("Prediction: {formula}"), formula=formula),
        )
    )


BOOSTED_PREDICT = Exercise(
    boosted_predict,
    visible=[
        (10, [stump(2.5, -4, 6), stump(1.5, -1, 2)], 0.5, [3]),
        (3, [stump(2.5, -4, 6)], 0.25, [1]),
    ],
    draw=model_and_row,
    special=[Kind(N_("no trees"), [(7.5, [], 0.5, [1]), (-2, [], 1, [3]), (4, [], 0.1, [2])])],
    mistakes=[
        Mistake(
            N_("the start is left out"),
            N_("The trees hold only corrections. Add them to the start."),
            lambda start, trees, rate, row: boosted_predict(0, trees, rate, row),
        ),
        mistakes.rate_left_out(
            lambda start, trees, rate, row: boosted_predict(start, trees, 1, row)
        ),
        Mistake(
            N_("the start is multiplied by the rate"),
            N_("The start counts in full. Only the trees' answers are multiplied by the rate."),
            lambda start, trees, rate, row: boosted_predict(rate * start, trees, rate, row),
            section=sections.LEARNING_RATE,
        ),
        mistakes.trees_averaged(
            lambda start, trees, rate, row: boosted_predict(start, trees, rate / len(trees), row)
        ),
        Mistake(
            N_("only the last tree counts"),
            N_("Each tree replaces the one before it. Add to the total so far, not to the start."),
            lambda start, trees, rate, row: boosted_predict(start, trees[-1:], rate, row),
        ),
    ],
    contrasts=[
        Contrast(
            N_("fails with no trees"),
            N_("It fails when the list is empty. With no trees, the prediction is the start."),
            lambda start, trees, rate, row: not trees,
            small=True,
        )
    ],
    working=working,
    section=sections.RESIDUALS,
)
