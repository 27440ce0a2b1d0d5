"""Assignment 3: growing a tree, on categories and on numbers, and predicting with it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from autograder.checking.expectations import (
    AnyOf,
    ColumnAndThreshold,
    Expectation,
    Gap,
    Number,
    OneOf,
    Raises,
    Sides,
    Threshold,
    Wrapped,
)
from autograder.checking.key import Section
from autograder.exercises import sections
from autograder.exercises.a2_gain import GINI_DECREASE, NOT_BY_GINI, WEATHER, category_table, top
from autograder.exercises.declaring import (
    Args,
    ByHand,
    Exercise,
    Group,
    Rng,
    Slip,
    mixed,
    numbers,
    pick,
    some,
    words,
)
from autograder.exercises.plans import TIE, Growing, all_gap_scores, id3_trees, majorities
from autograder.language import N_
from course_lib import gini, gini_decrease, textbook
from course_lib.tree import CategoryNode, Leaf, Node, ThresholdNode

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]
# A rounded threshold parts the wrong rows.
TINY: Args = [[5 / 4096], [7 / 4096], [1]], [0, 1, 1]
CRASH = Raises(("ValueError", "IndexError", "TypeError", "ZeroDivisionError", "UnboundLocalError"))


def most_common(name: str, section: Section) -> Exercise:
    """A leaf's majority and a forest's vote are one problem."""
    return Exercise(
        name,
        section,
        lambda labels: OneOf(majorities(labels)),
        [
            Group(
                N_("whole-number labels"),
                [([0, 0, 1],), ([0, 1, 1],), ([7],), ([2, -1, 5, 5, 9],), ([1, 2, 2, 1],)],
                lambda rng: (mixed(rng, numbers(rng, 4), 12),),
            ),
            Group(
                N_("text labels"),
                [(["yes", "no", "no"],), (["yes", "no"],), (["a", "d", "c", "d", "b"],)],
                lambda rng: (mixed(rng, words(rng, 4), 12),),
            ),
        ],
        [
            Slip(
                N_("largest label, not the most common"),
                N_("That is the largest label. max() of a Counter compares labels, not counts."),
                lambda labels: OneOf((max(labels),)),
            ),
            Slip(
                N_("a list or pair returned in place of a label"),
                N_("The right label is in there, inside a list or a pair. Return the label alone."),
                lambda labels: Wrapped(OneOf(majorities(labels))),
            ),
            Slip(
                N_("the count returned in place of the label"),
                N_("That is how often the winner occurs. Return the label itself."),
                lambda labels: max(Counter(labels).values()),
            ),
        ],
    )


def no_gain(result: Callable[..., Expectation]) -> Slip:
    return Slip(
        N_("gives up when nothing is gained"),
        N_("That gives up when the best gain is 0. In XOR the first question pays off only later."),
        result,
    )


ID3 = Exercise(
    "id3",
    sections.GROWING,
    id3_trees,
    [
        Group(
            N_("trees of one question or none"),
            [
                ([["a"], ["b"]], [1, 1], [0]),
                ([["a", "p"], ["a", "q"], ["b", "q"]], [0, 1, 1], [0, 1]),
                ([["a", "p"], ["a", "q"], ["a", "q"], ["b", "r"]], [1, 0, 0, 1], [0]),
            ],
            lambda rng: (*category_table(rng, 9, [3, 3, 3]), [int(rng.integers(3))]),
        ),
        Group(
            N_("deeper trees"),
            [
                (SQUARE, XOR, [0, 1]),
                ([["a", "p"], ["b", "p"], ["a", "q"], ["b", "q"]], [0, 1, 2, 2], [0, 1]),
                (*WEATHER, [3, 1, 0, 2]),
                (*NOT_BY_GINI, [0, 1]),
                ([[7, *row] for row in SQUARE], XOR, [0, 1, 2]),
                ([list(r) for r in ("ap", "aq", "ar", "bs", "bt", "bu")], list("nnyyyy"), [0, 1]),
                ([list(r) for r in ("ap", "ap", "aq", "br", "bs", "br")], list("nnyyyy"), [0, 1]),
                (
                    [list(row) for row in ("ap", "aq", "bp", "bq", "br", "cr")],
                    [0, 1, 1, 0, 0, 1],
                    [0, 1],
                ),
            ],
            lambda rng: (*category_table(rng, 14, [2, 3, 3, 2]), some(rng, range(4), 4)),
        ),
        Group(
            N_("rows that no question can part"),
            [
                ([["a"], ["a"], ["a"], ["b"]], ["y", "n", "n", "y"], [0]),
                ([["a"], ["b"], ["c"]], [0, 1, 1], []),
                ([["a"], ["a"], ["a"]], [0, 1, 1], [0]),
                ([["a"], ["a"], ["a"], ["b"]], [0, 0, 1, 0], [0]),
            ],
            lambda rng: (*category_table(rng, 15, [2, 2], text=False), [0, 1]),
        ),
    ],
    [
        Slip(
            N_("one list of columns shared between branches"),
            N_(
                "A column used in one branch has gone missing from its sibling. "
                "Make a new list for the children; do not remove from the one you were given."
            ),
            symptom="columns used up",
        ),
        no_gain(lambda X, y, columns: id3_trees(X, y, columns, stop_at_no_gain=True)),
        Slip(
            N_("a default argument holds the tree"),
            N_(
                "Parts of one tree turn up in the next. A default such as branches={} is made "
                "once and shared by every call, so make the dictionary inside the function."
            ),
            symptom="endless",
            alongside=("extra branches",),
        ),
    ],
    ["entropy", "information_gain", "best_attribute", "majority"],
)


def number_table(rng: Rng, n_rows: int, n_columns: int, n_values: int) -> Args:
    """Random rows whose columns each take about this many values, and random labels."""
    scale = [value / 4 for value in range(-20, 60)]
    columns = [pick(rng, some(rng, scale, n_values), n_rows) for _column in range(n_columns)]
    labels = (words, numbers)[rng.integers(2)](rng, int(rng.integers(2, 4)))
    return [list(row) for row in zip(*columns)], pick(rng, labels, n_rows)


def sides(left: Callable[[float, float], bool], right: Callable[[float, float], bool]) -> Any:
    def result(X: list, y: list, column: int, threshold: float) -> Sides:
        return Sides(
            [
                [item for item, row in zip(items, X) if goes(row[column], threshold)]
                for goes in (left, right)
                for items in (X, y)
            ]
        )

    return result


def at_a_value(rng: Rng, offset: float) -> Args:
    X, y = number_table(rng, 8, 3, 5)
    column = int(rng.integers(3))
    return X, y, column, X[0][column] + offset


PARTITION = Exercise(
    "partition",
    sections.THRESHOLDS,
    lambda *args: Sides(list(textbook.partition(*args))),
    [
        Group(
            N_("a threshold between values"),
            [
                ([[1, 9], [2, 7], [3, 8]], ["a", "b", "c"], 1, 7.5),
                ([[1], [2]], [0, 1], 0, 5),
                ([[3]], [1], 0, 2.5),
                ([[0.75], [-2], [0], [0.25]], ["a", "b", "c", "d"], 0, 0.5),
                ([[1], [4], [1], [4]], [0, 0, 1, 2], 0, 2.5),
            ],
            lambda rng: at_a_value(rng, 0.125),
        ),
        Group(
            N_("a value equal to the threshold"),
            [([[1], [2], [3]], [0, 1, 0], 0, 2), ([[5, 0], [4, 1], [5, 2]], [1, 0, 2], 0, 4)],
            lambda rng: at_a_value(rng, 0),
        ),
    ],
    [
        Slip(
            N_("rows at the threshold lost"),
            N_("A row equal to the threshold passes neither < nor >, and is lost. It goes left."),
            sides(lambda v, t: v < t, lambda v, t: v > t),
        ),
        Slip(
            N_("< in place of <="),
            N_("A value equal to the threshold went right. The question is <=, so it goes left."),
            sides(lambda v, t: v < t, lambda v, t: v >= t),
        ),
        Slip(
            N_("labels looked up by the row's value"),
            N_("Equal rows all got the first one's label. Loop over zip(X, y), not X.index(row)."),
            lambda X, y, *cut: Sides(list(textbook.partition(X, [y[X.index(r)] for r in X], *cut))),
        ),
    ],
)


def best_gaps(X: list, y: list, sign: int = 1, at_least: float = -1) -> tuple[Gap, ...]:
    scores = {gap: sign * score for gap, score in all_gap_scores(X, y).items() if score > at_least}
    return top(scores, TIE)


def as_rows(x: list) -> list:
    return [[value] for value in x]


def one_column(rng: Rng, n_values: int) -> Args:
    X, y = number_table(rng, 12, 1, n_values)
    return [row[0] for row in X], y


def between_equals(x: list, y: list) -> Expectation:
    repeated = tuple(value for value, count in Counter(x).items() if count > 1)
    # A cut between the largest values leaves the right side empty, and one row has no cut.
    crash = (CRASH,) * (max(x) in repeated or len(x) == 1)
    return AnyOf((right_threshold(x, y), OneOf(repeated), *crash))


def right_threshold(x: list, y: list) -> Threshold:
    return Threshold(best_gaps(as_rows(x), y))


def no_split_unhandled(right: Callable[..., Expectation], when: Callable[..., Any]) -> Slip:
    return Slip(
        N_('"no split" not handled'),
        N_("It fails when there is nothing to cut. Look out for None, and for an empty side."),
        lambda *args: AnyOf((right(*args), *[CRASH] * bool(when(*args)))),
        section=sections.CONTRADICTORY,
    )


def worst(result: Callable[..., Expectation]) -> Slip:
    return Slip(
        N_("worst split chosen"),
        N_("That split is the worst. Take the largest decrease, or the smallest impurity left."),
        result,
    )


BEST_THRESHOLD = Exercise(
    "best_threshold",
    sections.THRESHOLDS,
    right_threshold,
    [
        Group(
            N_("values all different"),
            [
                ([1, 2, 3, 10], [0, 1, 1, 1]),
                ([0.5, -2.0, 4.0, 3.0, 0.75], ["a", "a", "b", "b", "b"]),
                ([6, 5, 4, 3, 2, 1, 7], [0, 1, 1, 0, 0, 1, 0]),
                ([1, 2], [0, 0]),
                ([9, 20, 7, 8], [1, 1, 0, 1]),
                ([-1, 1, 2], [1, 0, 0]),  # a threshold of 0 is not "no threshold"
                ([0, 1, 2], [1, 0, 0]),
                ([row[0] for row in TINY[0]], TINY[1]),
                ([1, 2, 3, 4, 5, 6], [0, 0, 1, 2, 0, 0]),  # entropy would cut in the middle
            ],
            lambda rng: ([v / 8 for v in some(rng, range(-40, 99), 12)], pick(rng, [0, 1, 2], 12)),
        ),
        Group(
            N_("repeated or constant values"),
            [
                ([1, 1], [0, 1]),
                ([3], [1]),
                ([9, 10, 10], ["b", "b", "c"]),
                ([0, 3, 0], [0, 1, 0]),
                ([1, 2, 2, 2, 3], [0, 0, 0, 1, 1]),
                ([4, 4, 6, 6], [0, 1, 0, 1]),
            ],
            lambda rng: one_column(rng, int(rng.integers(1, 7))),
        ),
    ],
    [
        Slip(
            N_("only the mean is tried"),
            N_("That is the mean of x. Try a threshold in every gap between neighbouring values."),
            lambda x, y: AnyOf((Number(sum(x) / len(x)), OneOf((None,) * (len(set(x)) == 1)))),
        ),
        worst(lambda x, y: Threshold(best_gaps(as_rows(x), y, sign=-1))),
        no_gain(lambda x, y: Threshold(best_gaps(as_rows(x), y, at_least=TIE))),
        no_split_unhandled(right_threshold, lambda x, y: len(set(x)) == 1),
        Slip(
            N_("cuts between equal values"),
            N_(
                "No threshold can part equal values. Cut only between different ones, or give None."
            ),
            between_equals,
        ),
        Slip(
            N_("the value above the gap returned"),
            N_("That is the value just above the best gap. With <= it would go left as well."),
            lambda x, y: OneOf(tuple(gap.high for gap in best_gaps(as_rows(x), y)) or (None,)),
        ),
    ],
    ["gini", "gini_decrease", "partition"],
)


def constant_columns(X: list) -> list[int]:
    return [column for column in range(len(X[0])) if len({row[column] for row in X}) == 1]


def with_constant(rng: Rng) -> Args:
    X, y = number_table(rng, 9, 3, 5)
    at = int(rng.integers(4))
    return [[*row[:at], 2.0, *row[at:]] for row in X], y


def constant_wins(X: list, y: list) -> Expectation:
    """It seems to leave no impurity, so only a perfect split can tie with it."""
    right, scores = right_split(X, y), all_gap_scores(X, y).values()
    if not (constant := constant_columns(X)):
        return right
    may_be_right = not scores or max(scores) > gini(y) - TIE
    return AnyOf((Wrapped(OneOf(tuple(constant))), *[right] * may_be_right))


def constant_ties(X: list, y: list) -> Expectation:
    """It gains nothing, so it can win only where no other column gains either."""
    wins = constant_columns(X) if max(all_gap_scores(X, y).values(), default=0) < TIE else []
    return AnyOf((right_split(X, y), Wrapped(OneOf(tuple(wins)))))


def right_split(X: list, y: list) -> ColumnAndThreshold:
    return ColumnAndThreshold(best_gaps(X, y))


BEST_SPLIT = Exercise(
    "best_split",
    sections.THRESHOLDS,
    right_split,
    [
        Group(
            N_("several columns"),
            [
                ([[1, 5], [2, 7], [3, 6], [4, 8]], [0, 1, 0, 1]),
                ([[1, 3, 2], [2, 1, 4], [3, 2, 1], [4, 5, 3], [5, 4, 5]], list("aabbb")),
                (SQUARE, XOR),
                ([[1, -1], [2, 1], [3, -2]], [0, 1, 0]),
                ([[1, 3], [2, 4]], [0, 0]),
                ([[-1], [1]], [0, 1]),
                ([[1, 2], [2, 1], [3, 3]], [0, 1, 0]),
                TINY,
                NOT_BY_GINI,
            ],
            lambda rng: number_table(rng, 12, 4, 9),
        ),
        Group(
            N_("constant columns"),
            [([[1, 0], [1, 0], [1, 1]], [0, 1, 1]), ([[1, 4], [1, 4]], [0, 1]), ([[3]], [1])],
            with_constant,
        ),
    ],
    [
        *(
            Slip(
                N_("a constant column wins"),
                N_("That column is constant, so it cannot part the rows at all. Skip it."),
                result,
            )
            for result in (constant_wins, constant_ties)
        ),
        worst(lambda X, y: AnyOf((ColumnAndThreshold(best_gaps(X, y, sign=-1)), worst_best(X, y)))),
        no_gain(lambda X, y: ColumnAndThreshold(best_gaps(X, y, at_least=TIE))),
        no_split_unhandled(right_split, lambda X, y: constant_columns(X)),
    ],
    ["gini", "gini_decrease", "partition", "best_threshold"],
)


def worst_best(X: list, y: list) -> ColumnAndThreshold:
    """The best threshold of the worst column."""
    gaps, _may_stop = Growing(m=1).choices(scores := all_gap_scores(X, y), len(X[0]))
    return ColumnAndThreshold(top({gap: -scores[gap] for gap in gaps}, TIE))


def inseparable(X: list, y: list, max_depth: int | None = None) -> bool:
    return any(a == b and s != t for a, s in zip(X, y) for b, t in zip(X, y))


def lost_rows(*args: Any) -> Expectation:
    trees = Growing(loses_equal_rows=True).trees(*args)
    return AnyOf((trees, *[CRASH] * any(not spot.rows for spot in trees.spots)))


def alternating(n_rows: int) -> Args:
    """Its tree is as deep as a tree can be."""
    return [[i] for i in range(n_rows)], [i % 2 for i in range(n_rows)]


STAIRS = [[1], [2], [3], [4], [5], [6], [7]], [0, 1, 1, 0, 0, 0, 1]

GROW_TREE = Exercise(
    "grow_tree",
    sections.THRESHOLDS,
    Growing().trees,
    [
        Group(
            N_("no depth limit"),
            [
                ([[1], [2]], [1, 1]),
                ([[1], [2], [3]], [0, 1, 0]),
                ([[1, 5], [2, 8], [3, 6], [4, 7]], ["a", "a", "b", "b"]),
                (SQUARE, XOR),
                TINY,
                alternating(13),
                ([[0]] * 20 + [[1]], [0] * 20 + [1]),  # nearly pure is not pure
            ],
            lambda rng: number_table(rng, 10, 3, 30),
        ),
        Group(
            N_("a depth limit"),
            [
                (SQUARE, AND, 1),
                ([[1], [2], [3]], [0, 1, 1], 0),
                (*STAIRS, 1),
                (*STAIRS, 2),
                (*NOT_BY_GINI, 1),
            ],
            lambda rng: (*number_table(rng, 14, 2, 30), int(rng.integers(1, 4))),
        ),
        Group(
            N_("rows that no question can part"),
            [([[1], [1], [1]], [0, 1, 1]), ([[1], [1], [1], [2]], ["b", "a", "a", "b"], None)],
            lambda rng: number_table(rng, 12, 2, 2),
        ),
    ],
    [
        Slip(
            N_("one level past max_depth"),
            N_("The tree goes one level too deep. With max_depth=1 it may ask one question."),
            lambda X, y, limit=None: AnyOf(
                (
                    Growing().trees(X, y, None if limit is None else limit + 1),
                    *[Growing().trees(X, y, 0)] * (limit == 0),
                )
            ),
            section=sections.STOPPING,
        ),
        Slip(
            N_("max_depth not passed down"),
            N_("The limit is lost below the root. Give each child one level less, even 0."),
            lambda X, y, limit=None: Growing().trees(X, y, 0 if limit == 0 else None),
            section=sections.STOPPING,
        ),
        Slip(
            N_("max_depth=0 taken as no limit"),
            N_("A limit of 0 was taken for no limit. Tell them apart with `is None`."),
            lambda X, y, limit=None: Growing().trees(X, y, limit or None),
            section=sections.STOPPING,
        ),
        Slip(
            N_("a numeric column dropped after one use"),
            N_("A column was not asked about twice. A number can be cut again further down."),
            Growing(drops_used_columns=True).trees,
        ),
        no_gain(Growing(stops_at_no_gain=True).trees),
        Slip(
            N_("recurses on the last partition tried"),
            N_(
                "The question is the best one, but the children got the rows of the last one tried."
            ),
            Growing(keeps_last_partition=True).trees,
        ),
        Slip(
            N_("no stop for rows that cannot be parted"),
            N_("Equal rows with different labels can never be parted. Make them a leaf."),
            lambda *args: AnyOf(
                (Growing().trees(*args), Raises(("RecursionError",) * inseparable(*args)))
            ),
            section=sections.CONTRADICTORY,
        ),
        no_split_unhandled(Growing().trees, inseparable),
        Slip(
            N_("rows at the threshold lost"),
            N_("A row equal to the threshold passes neither < nor >, and is lost. It goes left."),
            lost_rows,
        ),
    ],
    ["gini", "gini_decrease", "majority", "partition", "best_threshold", "best_split"],
)


def random_tree(rng: Rng, depth: int, labels: list[Any]) -> Node:
    """Columns 0 and 1 are numbers, 2 and 3 are text. Every answer in the tree is different."""
    if depth == 0:
        return Leaf(labels.pop())
    below = [random_tree(rng, depth - 1, labels) for _child in range(2)]
    if rng.random() < 0.5:
        return ThresholdNode(int(rng.integers(2)), float(rng.integers(1, 4)), *below)
    return CategoryNode(int(rng.integers(2, 4)), dict(zip("ab", below)), labels.pop())


def tree_and_row(rng: Rng, offset: float, values: str) -> Args:
    row = [*(rng.integers(1, 4, size=2) + offset).tolist(), *pick(rng, values, 2)]
    return random_tree(rng, 3, some(rng, range(100), 20)), row


def follow(tree: Node, row: list, strict: bool = False, unseen: Any = None) -> Expectation:
    """Predict with one of the two rules broken."""
    if isinstance(tree, Leaf):
        return OneOf((tree.prediction,))
    value = row[tree.column]
    if isinstance(tree, ThresholdNode):
        left = value < tree.threshold if strict else value <= tree.threshold
        return follow(tree.left if left else tree.right, row, strict, unseen)
    if value in tree.branches:
        return follow(tree.branches[value], row, strict, unseen)
    return unseen or OneOf((tree.default,))


STUMP = ThresholdNode(0, 2, Leaf("low"), Leaf("high"))
LETTERS = CategoryNode(0, {"a": Leaf(1), "b": Leaf(0)}, 1)
BOTH = ThresholdNode(1, 5, CategoryNode(0, {"a": Leaf(2), "b": Leaf(3)}, 3), Leaf(4))
NESTED = CategoryNode(1, {"a": STUMP, "b": Leaf("low")}, "low")

PREDICT_ONE = Exercise(
    "predict_one",
    sections.UNSEEN,
    lambda tree, row: OneOf((textbook.predict_one(tree, row),)),
    [
        Group(
            N_("ordinary rows"),
            [
                (Leaf(0), [9]),
                (STUMP, [1]),
                (STUMP, [3]),
                (LETTERS, ["b"]),
                (BOTH, ["a", 1]),
                (NESTED, [3, "a"]),
                (STUMP, [2.5]),
                (CategoryNode(0, {0: Leaf("a"), 1: Leaf("b")}, "b"), [0]),
                (CategoryNode(1, {"a": Leaf(1), "b": Leaf(0)}, 1), ["a", "b"]),
                (ThresholdNode(0, 5, ThresholdNode(0, 1, Leaf(0), Leaf(1)), Leaf(2)), [0]),
            ],
            lambda rng: tree_and_row(rng, 0.5, "ab"),
        ),
        Group(
            N_("a value equal to the threshold"),
            [(STUMP, [2]), (BOTH, ["b", 5])],
            lambda rng: tree_and_row(rng, 0, "ab"),
        ),
        Group(
            N_("a category never seen in training"),
            [(LETTERS, ["c"]), (BOTH, ["z", 1]), (CategoryNode(1, {"a": LETTERS}, 5), ["c", "a"])],
            lambda rng: tree_and_row(rng, 0.5, "abc"),
        ),
    ],
    [
        Slip(
            N_("< in place of <="),
            N_("A value equal to the threshold went right. The question is <=, so it goes left."),
            lambda tree, row: follow(tree, row, strict=True),
            section=sections.THRESHOLDS,
        ),
        Slip(
            N_("an unseen category not handled"),
            N_("This value has no branch. The node's default is the answer for such a row."),
            lambda tree, row: follow(
                tree, row, unseen=AnyOf((OneOf((None, 0, 1, -1)), Raises(("KeyError",))))
            ),
        ),
    ],
)

BY_HAND = list("NNYNYYY"), [list("NNYN"), list("YYY")]  # the cut at 4.5, in x = 1, ..., 7
EXERCISES = [
    most_common("majority", sections.CONTRADICTORY),
    ID3,
    ByHand("hand_threshold", GINI_DECREASE, gini_decrease, BY_HAND, slips=5),
    PARTITION,
    BEST_THRESHOLD,
    BEST_SPLIT,
    GROW_TREE,
    PREDICT_ONE,
]
