"""best_attribute(X, y)"""

from collections.abc import Callable, Iterable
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
    OneOf,
    Raises,
    Text,
    Working,
    group,
    number,
    ranking,
)
from autograder.exercises import inputs, mistakes, sections
from autograder.exercises.inputs import (
    BINARY,
    Args,
    Rng,
    between,
    category_table,
    letters,
    some,
    until,
)
from autograder.exercises.labels import label_contrasts, label_kinds
from autograder.exercises.scoring import (
    GAIN,
    GINI_DECREASE,
    NEAR_TIE,
    Score,
    column_scores,
    decrease,
    top,
)
from course_lib.textbook import best_attribute, entropy, gain_ratio, information_gain

NO_COLUMN = AnyOf((OneOf((None, -1)), Raises(("UnboundLocalError", "ValueError", "IndexError"))))


def gains(X: list, y: list) -> list[float]:
    return list(column_scores(X, y, range(len(X[0]))).values())


def best_by(score: Score, among: slice = slice(None)) -> Callable[[list, list], Any]:
    def best(X: list, y: list) -> Expectation:
        columns = top(column_scores(X, y, range(len(X[0]))[among], score), NEAR_TIE)
        return OneOf(columns) if columns else AnyOf((OneOf((0,)), NO_COLUMN))

    return best


right_columns = best_by(GAIN)


def table(rng: Rng, classes: list[Any] = BINARY) -> Args:
    """One column is the best."""
    return until(
        lambda X, y: len(right_columns(X, y).options) == 1,
        lambda: category_table(rng, classes, 8, some(rng, [2, 2, 3, 3], between(rng, 3, 4))),
    )


def gains_nothing(X: list, y: list) -> bool:
    return max(gains(X, y)) < NEAR_TIE


def best_starts_at_zero(X: list, y: list) -> Expectation:
    return NO_COLUMN if gains_nothing(X, y) else right_columns(X, y)


def best_never_updated(X: list, y: list) -> OneOf:
    """The last column, or the last that beats a best of 0."""
    useful = [column for column, gain in enumerate(gains(X, y)) if gain > NEAR_TIE]
    last_useful = (useful[-1],) if useful else (None, 0)
    return OneOf((len(X[0]) - 1, *last_useful))


def most_varied(X: list, y: list) -> OneOf:
    return OneOf(top({column: entropy(values) for column, values in enumerate(zip(*X))}))


def working(X: list, y: list) -> Working:
    return Working(column_steps(X, y, range(len(X[0]))))


def column_steps(X: list, y: list, columns: Iterable[int]) -> tuple[Text | Candidate, ...]:
    """The gain of giving each value of a column its own child, for each of these columns."""
    scored = []
    for column in columns:
        children: dict[Any, list] = {}
        for row, label in zip(X, y):
            children.setdefault(row[column], []).append(label)
        gain = information_gain(y, list(children.values()))
        line = Text(
            N_("column {column}: gain {gain}, children {children}"),
            column=column,
            gain=number(gain),
            children=" ".join(map(group, children.values())),
        )
        scored.append((gain, Candidate(line, OneOf((column,)))))
    return ranking(N_("The columns, the highest information gain first:"), scored)


BEST_ATTRIBUTE = Exercise(
    best_attribute,
    visible=[
        (letters("ap", "aq", "bp", "bq"), [0, 1, 0, 1]),  # the last column wins
        (letters("bqs", "bps", "aqs", "apt", "aqt"), [1, 1, 0, 0, 0]),  # the first one does
        (
            letters("xap", "xaq", "xar", "xbs", "xbt", "ybu"),
            [0, 0, 1, 1, 1, 1],
        ),  # not by gain ratio
    ],
    draw=table,
    special=[
        Kind(inputs.NO_GAIN, [inputs.XOR, ([["a"]], [1]), (letters("ap", "bq"), [0, 0])]),
        Kind(
            N_("constant columns, and whole numbers as categories"),
            [
                (letters("ap", "aq"), [1, 0]),
                (letters("xap", "xaq", "xar", "xbs", "xbt", "xbu"), [0, 0, 1, 1, 1, 1]),
                (letters("ap", "ap", "aq", "br", "bs", "br"), [0, 0, 1, 1, 1, 1]),
                inputs.NOT_BY_GINI,
                ([[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]], [1, 1, 0, 0, 0]),
            ],
        ),
        *label_kinds(
            table, more=[(letters("ps", "qt", "ru", "qu"), [2, 1, 0, 0])], text=[inputs.WEATHER]
        ),
    ],
    accept=right_columns,
    mistakes=[
        mistakes.worst_column(best_by(lambda parent, children: -GAIN(parent, children))),
        Mistake(
            N_("gain returned in place of the column"),
            N_("That is the best gain. Return the number of the column that has it."),
            lambda X, y: max(gains(X, y)),
        ),
        Mistake(
            N_("all the gains returned"),
            N_("Those are the gains. Return the position of the largest."),
            gains,
        ),
        Mistake(
            N_("gives up when nothing is gained"),
            N_("Every gain is 0 here, and no column was chosen. Start the best so far below 0."),
            best_starts_at_zero,
            small=True,
        ),
        Mistake(
            N_("ranked by gain ratio"),
            N_("That ranks the columns by gain ratio. This task asks for information gain."),
            best_by(gain_ratio),
        ),
        mistakes.gini_for_entropy(best_by(GINI_DECREASE)),
        mistakes.unweighted(best_by(decrease(entropy, weighted=False))),
        mistakes.unweighted(best_by(lambda parent, children: -sum(map(entropy, children)))),
        mistakes.skips_last_column(best_by(GAIN, slice(None, -1))),
        mistakes.skips_first_column(best_by(GAIN, slice(1, None))),
        mistakes.last_candidate_wins(best_never_updated),
        Mistake(
            N_("columns counted from 1"),
            N_("That is one more than the best column's number. Count from 0."),
            lambda X, y: OneOf([column + 1 for column in right_columns(X, y).options]),
        ),
        Mistake(
            N_("the column's own values measured, not the labels"),
            N_(
                "That is the most varied column. The children hold labels, not the column's values."
            ),
            most_varied,
        ),
    ],
    contrasts=[
        Contrast(
            N_("fails when nothing is gained"),
            N_("It fails when the best gain is 0. A choice must be made there too."),
            gains_nothing,
            small=True,
        ),
        Contrast(
            N_("works only for columns of two values"),
            N_("It fails when a column has three values. Make a child for each value."),
            lambda X, y: any(len(set(values)) > 2 for values in zip(*X)),
        ),
        *label_contrasts(best_attribute),
    ],
    helpers=["entropy", "information_gain"],
    working=working,
    section=sections.CHOOSING,
)
