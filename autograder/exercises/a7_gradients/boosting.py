"""boosted_probability(trees, rate, row) and boost_classifier(X, y, n_trees, rate, ...)"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from autograder.authoring import (
    N_,
    Contrast,
    Exercise,
    Kind,
    Mistake,
    RightTrees,
    Rounds,
    Text,
    Working,
    number,
    numbers,
    operand,
    outline,
)
from autograder.exercises import mistakes, sections
from autograder.exercises.a6_boosting.regression import is_the_only_tree, stump
from autograder.exercises.a7_gradients.loss import sigmoid_working
from autograder.exercises.a7_gradients.rule import RIGHT, Rule, a_lambda, is_clear
from autograder.exercises.inputs import BINARY, Args, Rng, between, mixed, some, spread_table, until
from course_lib.textbook import (
    boost_classifier,
    boosted_probability,
    derivatives,
    leaf_value,
    predict_one,
    sigmoid,
)


def a_rate(rng: Rng) -> float:
    return some(rng, [0.25, 0.3, 0.5], 1)[0]


def trees_and_row(rng: Rng) -> Args:
    steps = [halves / 2 for halves in range(-5, 6) if halves]
    trees = [stump(between(rng, 1, 3) + 0.5, *some(rng, steps, 2)) for _tree in range(3)]
    return trees[: between(rng, 2, 3)], a_rate(rng), [between(rng, 1, 4)]


def score_of(trees: list, rate: float, row: list) -> float:
    return rate * sum(predict_one(tree, row) for tree in trees)


def probability_working(trees: list, rate: float, row: list) -> Working:
    answers, score = [predict_one(tree, row) for tree in trees], score_of(trees, rate, row)
    steps = [Text(N_("There are no trees, so the score is 0."))]
    if trees:
        formula = f"{number(rate)} * ({' + '.join(map(operand, answers))}) = {number(score)}"
        steps = [
            Text(N_("The trees answer {answers}."), answers=numbers(answers)),
            Text(N_("The row's score: {formula}"), formula=formula),
        ]
    return Working((*steps, *sigmoid_working(score).steps))


BOOSTED_PROBABILITY = Exercise(
    boosted_probability,
    visible=[([stump(2.5, -2, 3), stump(1.5, 2, -1)], 0.5, [3]), ([stump(2.5, -2, 3)], 0.25, [1])],
    draw=trees_and_row,
    special=[Kind(N_("no trees"), [([], 0.5, [1]), ([], 1, [3])])],
    mistakes=[
        Mistake(
            N_("the score in place of the probability"),
            N_("That is the row's score. Pass it through the sigmoid."),
            score_of,
        ),
        mistakes.rate_left_out(lambda trees, rate, row: boosted_probability(trees, 1, row)),
        Mistake(
            N_("the rate multiplies the probability"),
            N_("The rate multiplies the trees' answers, before the sigmoid and not after it."),
            lambda trees, rate, row: rate * boosted_probability(trees, 1, row),
        ),
        Mistake(
            N_("a sigmoid for each tree"),
            N_("Each tree's answer went through the sigmoid. Add the answers up first."),
            lambda trees, rate, row: sum(boosted_probability([tree], rate, row) for tree in trees),
        ),
        Mistake(
            N_("the score starts at 0.5"),
            N_("The score starts at 0. It is the probability that then starts at 0.5."),
            lambda trees, rate, row: sigmoid(0.5 + score_of(trees, rate, row)),
        ),
        mistakes.trees_averaged(
            lambda trees, rate, row: boosted_probability(trees, rate / len(trees), row)
        ),
        Mistake(
            N_("only the last tree counts"),
            N_("Each tree replaces the one before it. Add its answer to the score so far."),
            lambda trees, rate, row: boosted_probability(trees[-1:], rate, row),
        ),
    ],
    contrasts=[
        Contrast(
            N_("fails with no trees"),
            N_("It fails when the list is empty. With no trees, the score is 0."),
            lambda trees, rate, row: not trees,
            small=True,
        )
    ],
    helpers=["sigmoid"],
    working=probability_working,
    section=sections.WHOLE_BOOSTER,
)


def leaf_of_each_row(right: RightTrees) -> dict[int, float]:
    """By row number, in the first of the right trees."""
    answers: dict[int, float] = {}
    places = [right.places[-1]]
    for place in places:
        if place.cuts:
            places += [right.places[place.cuts[0].left], right.places[place.cuts[0].right]]
        else:
            answers |= dict.fromkeys(place.rows, place.leaves[0])
    return answers


@dataclass(frozen=True)
class Boosting:
    """The rule for boosting. Each part can be replaced by a known way to get it wrong."""

    start: Callable[[list], float] = lambda y: 0.0
    derive: Callable[[list, list], tuple[list, list]] = derivatives
    # A row's next score, from its last, the rate and the new tree's answer.
    update: Callable[[float, float, float], float] = lambda last, rate, answer: last + rate * answer
    stores_scaled_trees: bool = False

    def rounds(self, X: list, y: list, n_trees: int, rate: float, *settings: Any) -> Iterator[Args]:
        """The arguments on which each round's tree is grown."""
        scores = [self.start(y)] * len(y)
        for _round in range(n_trees):
            args: Args = (X, *self.derive(y, scores), *settings)
            yield args
            answers = leaf_of_each_row(RIGHT.trees(*args))
            scores = [self.update(score, rate, answers[i]) for i, score in enumerate(scores)]

    def model(self, X: list, y: list, n_trees: int, rate: float, *settings: Any) -> Rounds:
        scale = rate if self.stores_scaled_trees else 1
        rule = Rule(leaf=lambda g, h, lam: scale * leaf_value(sum(g), sum(h), lam))
        rounds = self.rounds(X, y, n_trees, rate, *settings)
        return Rounds(tuple(rule.trees(*args) for args in rounds))


right_model = Boosting().model


def has_one_answer(*args: Any) -> bool:
    """After a tie or a close call, two right answers would go on to different scores."""
    rounds = Boosting().rounds(*args)
    return all(is_the_only_tree(RIGHT.trees(*given)) and is_clear(*given) for given in rounds)


def problem(rng: Rng, n_columns: int = 1, max_depth: int = 1, min_weight: float = 0) -> Args:
    settings = between(rng, 2, 3), a_rate(rng), max_depth, a_lambda(rng), min_weight
    return until(
        has_one_answer, lambda: (spread_table(rng, 5, n_columns), mixed(rng, BINARY, 5), *settings)
    )


def boosting_working(X: list, y: list, n_trees: int, rate: float, *settings: Any) -> Working:
    trees = boost_classifier(X, y, n_trees, rate, *settings)
    text = N_("Round {number}: the scores are {scores}, so g = {g} and h = {h}.")
    steps = []
    for done, tree in enumerate(trees):
        scores = [score_of(trees[:done], rate, row) for row in X]
        g, h = map(numbers, derivatives(y, scores))
        steps += [Text(text, number=done + 1, scores=numbers(scores), g=g, h=h), *outline(tree)]
    return Working(tuple(steps))


BOOST_CLASSIFIER = Exercise(
    boost_classifier,
    visible=[
        ([[1], [2], [3]], [0, 1, 1], 2, 0.5, 1, 1, 0),
        ([[1], [2], [3]], [1, 1, 0], 3, 0.5, 1, 2, 0),  # only a third round shows a forgotten first
    ],
    draw=problem,
    special=[
        Kind(N_("a deeper tree"), draw=lambda rng: problem(rng, n_columns=2, max_depth=2)),
        Kind(
            N_("a side is lighter than min_weight"), draw=lambda rng: problem(rng, min_weight=0.3)
        ),
        Kind(N_("a single tree"), [([[1], [2], [3]], [0, 0, 1], 1, 1, 1, 1, 0)]),
        Kind(
            N_("only one label"),
            [([[1], [2]], [1, 1], 2, 0.5, 1, 1, 0), ([[1]], [0], 2, 0.5, 1, 1, 0)],
        ),
    ],
    accept=right_model,
    mistakes=[
        Mistake(
            N_("the score starts at 0.5"),
            N_("The score starts at 0. It is the probability that then starts at 0.5."),
            Boosting(start=lambda y: 0.5).model,
        ),
        Mistake(
            N_("the scores start from the mean label"),
            N_("Here every score starts at 0, whatever the labels are."),
            Boosting(start=fmean).model,
        ),
        Mistake(
            N_("the scores start from the labels' log-odds"),
            N_("Here every score starts at 0, whatever the labels are."),
            Boosting(start=lambda y: math.log(y.count(1) / y.count(0))).model,
            small=True,
        ),
        Mistake(
            N_("probabilities passed for scores"),
            N_("derivatives calls sigmoid itself. Give it the scores, not the probabilities."),
            Boosting(derive=lambda y, scores: derivatives(y, list(map(sigmoid, scores)))).model,
        ),
        Mistake(
            N_("every round has the same g and h"),
            N_(
                "Every tree is the same. In each round, update the scores and work out g and h "
                "afresh. An array of scores must hold floats, or it drops the fractions."
            ),
            Boosting(update=lambda last, rate, answer: last).model,
        ),
        Mistake(
            N_("the leaves are subtracted"),
            N_("A leaf already points downhill: its formula has the minus. Add it to the score."),
            Boosting(update=lambda last, rate, answer: last - rate * answer).model,
        ),
        mistakes.rate_left_out(Boosting(update=lambda last, rate, answer: last + answer).model),
        Mistake(
            N_("only the last tree counts"),
            N_("Each tree replaces the one before it. Add its answer to the score so far."),
            Boosting(update=lambda last, rate, answer: rate * answer).model,
        ),
        Mistake(
            N_("the leaves are multiplied by the rate"),
            N_("Keep each tree as it was grown. boosted_probability multiplies it by the rate."),
            Boosting(stores_scaled_trees=True).model,
            section=sections.LEARNING_RATE,
            small=True,
        ),
        Mistake(
            N_("lam and min_weight are swapped"),
            N_("grow_gradient_tree takes lam first, and then min_weight."),
            lambda *args: right_model(*args[:5], args[6], args[5]),
            small=True,
        ),
        mistakes.one_tree_too_few(
            lambda X, y, n_trees, *rest: right_model(X, y, n_trees - 1, *rest)
        ),
    ],
    helpers=[
        "sigmoid",
        "derivatives",
        "leaf_value",
        "split_gain",
        "best_gradient_split",
        "grow_gradient_tree",
        "boosted_probability",
    ],
    working=boosting_working,
    section=sections.WHOLE_BOOSTER,
)
