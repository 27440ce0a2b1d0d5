"""id3(X, y, columns)"""

from typing import Any

from autograder.authoring import (
    N_,
    Candidate,
    Contrast,
    Exercise,
    Kind,
    Mistake,
    RightTrees,
    Text,
    TreeWorking,
    Working,
)
from autograder.exercises import inputs, mistakes, sections
from autograder.exercises.a2_gain.best_attribute import column_steps
from autograder.exercises.growing import (
    Branching,
    majority_step,
    mixed_step,
    one_right_tree,
    places_of,
    pure_step,
    winners,
)
from autograder.exercises.inputs import BINARY, Args, Rng, category_table, letters, some, until
from autograder.exercises.labels import label_contrasts, label_kinds
from autograder.exercises.scoring import GAIN, GINI_DECREASE
from course_lib.textbook import id3

right_trees = Branching().trees


def all_columns(X: list) -> list[int]:
    return list(range(len(X[0])))


def has_mixed_leaf(X: list, y: list, columns: list[int]) -> bool:
    """Whether two rows agree in these columns, and not in their labels."""
    seen = [tuple(row[column] for column in columns) for row in X]
    return len(set(zip(seen, y))) > len(set(seen))


def meets_no_gain(*args: Any) -> bool:
    return Branching(stops_at_no_gain=True).trees(*args) != right_trees(*args)


def table(rng: Rng, classes: list[Any] = BINARY) -> Args:
    """Every leaf is pure, and every question gains something."""
    return until(
        lambda *args: not has_mixed_leaf(*args) and not meets_no_gain(*args),
        lambda: (*category_table(rng, classes, 6, some(rng, [2, 3, 3], 3)), [0, 1, 2]),
    )


def with_some_columns(rng: Rng) -> Args:
    """A column that may not be asked about would settle everything."""
    X, y, _columns = table(rng)
    return [[str(label), *row] for row, label in zip(X, y)], y, some(rng, [1, 2, 3], 3)


def ignoring_columns(X: list, y: list, columns: list[int]) -> RightTrees:
    return right_trees(X, y, all_columns(X))


def working(X: list, y: list, columns: list[int]) -> Working:
    """Each place in a right tree gets the working of the node there."""
    right = right_trees(X, y, columns)

    def at(rows: list, labels: list, asked: list[int]) -> tuple[Text | Candidate, ...]:
        unused = [column for column in columns if column not in asked]
        if len(set(labels)) == 1:
            return (pure_step(labels),)
        if not unused:
            return (Text(N_("No column is left to ask about.")), majority_step(labels))
        text = N_(
            "There is a branch for each value here, and the default is the majority, {label}."
        )
        return (
            mixed_step(labels),
            *column_steps(rows, labels, unused),
            Text(text, label=winners(labels)),
        )

    nodes = {place: Working(at(*here)) for place, *here in places_of(right, X, y)}
    return TreeWorking(one_right_tree(id3(X, y, columns)), right=right, at_place=nodes)


ID3 = Exercise(
    id3,
    visible=[
        (letters("ap", "aq", "bq"), [0, 1, 1], [0, 1]),  # one question is enough
        # Both branches of the root need the other column.
        (letters("ap", "aq", "bp", "bq", "br", "cr"), [0, 1, 1, 0, 0, 1], [0, 1]),
        # Gain and gain ratio choose differently, with and without a tie for the gain.
        (letters("ap", "aq", "ar", "bs", "bt", "bu"), [0, 0, 1, 1, 1, 1], [0, 1]),
        (letters("ap", "ap", "aq", "br", "bs", "br"), [0, 0, 1, 1, 1, 1], [0, 1]),
    ],
    draw=table,
    special=[
        Kind(
            N_("only some of the columns may be asked about"),
            [
                (letters("ap", "aq", "bq", "br"), [1, 0, 0, 1], [1]),
                (letters("ap", "bq"), [0, 1], [1]),
            ],
            with_some_columns,
        ),
        Kind(
            inputs.NO_GAIN,
            [
                (*inputs.XOR, [0, 1]),
                (
                    [[7, *row] for row in inputs.SQUARE],
                    [0, 1, 1, 0],
                    [0, 1, 2],
                ),  # a constant column
                (letters("a", "b"), [1, 1], [0]),  # pure from the start
            ],
        ),
        Kind(
            N_("rows that no question can part"),
            [  # The majority is never the first label, nor always the largest.
                (letters("a", "a", "a", "b"), [1, 0, 0, 1], [0]),
                (letters("a", "b", "c"), [0, 1, 1], []),
                (letters("a", "a", "a"), [0, 1, 1], [0]),
                (letters("a", "a", "a", "b"), [0, 0, 1, 0], [0]),
                (letters("ap", "aq", "aq", "br"), [1, 0, 0, 1], [0]),
                (*inputs.NOT_BY_GINI, [0, 1]),
            ],
        ),
        *label_kinds(
            table,
            more=[(letters("ap", "bp", "aq", "bq"), [0, 1, 2, 2], [0, 1])],
            text=[
                (*inputs.WEATHER, [3, 1, 0, 2]),
                (letters("a", "a", "a", "b"), list("ynny"), [0]),
            ],
        ),
    ],
    accept=right_trees,
    mistakes=[
        mistakes.gives_up(Branching(stops_at_no_gain=True).trees),
        mistakes.first_label_leaf(Branching(leaf=lambda labels: (labels[0],)).trees),
        mistakes.largest_label_leaf(Branching(leaf=lambda labels: (max(labels),)).trees),
        Mistake(
            N_("`columns` is ignored"),
            N_("That asks about a column that is not in `columns`. Choose only among those."),
            ignoring_columns,
        ),
        Mistake(
            N_("a position taken for a column number"),
            N_(
                "A node holds its column's position among those that are left. Pass whole rows "
                "down, and look up which column of X is meant."
            ),
            Branching(names_by_position=True).trees,
        ),
        mistakes.worst_column(
            Branching(score=lambda parent, children: -GAIN(parent, children)).trees
        ),
        mistakes.gini_for_entropy(Branching(score=GINI_DECREASE).trees),
    ],
    contrasts=[
        Contrast(
            N_("fails when the columns run out"),
            N_("It fails when no column can part the rows. Make a leaf of their majority there."),
            has_mixed_leaf,
            section=sections.CONTRADICTORY,
            small=True,
        ),
        Contrast(
            N_("works only when `columns` lists every column"),
            N_(
                "It fails when `columns` leaves some out. Choose among those, by their own numbers."
            ),
            lambda X, y, columns: columns != all_columns(X),
            lambda X, y, columns: ([[r[c] for c in columns] for r in X], y, [*range(len(columns))]),
        ),
        *label_contrasts(id3),
    ],
    helpers=["entropy", "information_gain", "best_attribute", "majority"],
    working=working,
    section=sections.GROWING,
)
