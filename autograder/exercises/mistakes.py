"""The mistakes that several exercises share. Each takes that exercise's wrong version."""

from collections.abc import Callable
from typing import Any

from autograder.authoring import N_, AnyOf, Expectation, Mistake, Raises
from autograder.exercises import sections

CRASH = Raises(("ValueError", "IndexError", "TypeError", "ZeroDivisionError", "UnboundLocalError"))
LAST_WINS = N_(
    "The last candidate wins, not the best. Update the best score along with the choice."
)

Wrong = Callable[..., Any]


def may_crash(
    right: Callable[..., Expectation], when: Callable[..., Any], how: Raises = CRASH
) -> Wrong:
    """A right version, but for an exception on some inputs."""
    return lambda *args: AnyOf((right(*args), how)) if when(*args) else right(*args)


def no_split_unhandled(wrong: Wrong) -> Mistake:
    return Mistake(
        N_('"no split" not handled'),
        N_("It fails when there is nothing to cut. Look out for None, and for an empty side."),
        wrong,
        section=sections.CONTRADICTORY,
        small=True,
    )


def equal_rows_lost(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("rows at the threshold lost"),
        N_("A row equal to the threshold passes neither < nor >, and is lost. It goes left."),
        wrong,
        small=True,
    )


def strictly_less(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("< in place of <="),
        N_("A value equal to the threshold went right. The question is <=, so it goes left."),
        wrong,
        section=sections.THRESHOLDS,
        small=True,
    )


def sides_swapped(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("left and right swapped"),
        N_("The sides are swapped. A value <= the threshold goes left."),
        wrong,
        section=sections.THRESHOLDS,
    )


def values_truncated(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("values cut down to whole numbers"),
        N_("A value lost its fraction, as with int(). Compare the value as it is."),
        wrong,
        small=True,
    )


def first_label_leaf(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("a mixed leaf takes its first row's label"),
        N_("A leaf whose labels differ took the first one. It needs their majority."),
        wrong,
        section=sections.CONTRADICTORY,
        small=True,
    )


def largest_label_leaf(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("largest label, not the most common"),
        N_("That is the largest label. max() of a Counter compares labels, not counts."),
        wrong,
        section=sections.CONTRADICTORY,
        small=True,
    )


def entropy_for_gini(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("entropy used in place of Gini"),
        N_("That split is the best by entropy. This task asks for the largest Gini decrease."),
        wrong,
        small=True,
    )


def gives_up(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("gives up when nothing is gained"),
        N_("That gives up when the best gain is 0. Such a question may pay off further down."),
        wrong,
        small=True,
    )


def skips_last_column(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("the last column is skipped"),
        N_("The last column is never tried. X holds no labels, so every column is a candidate."),
        wrong,
    )


def skips_first_column(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("the first column is skipped"),
        N_("Column 0 is never chosen. Count from 0, and mind that `if column:` is false for 0."),
        wrong,
    )


def unweighted(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("children not weighted by their size"),
        N_("That choice is best only if the children count equally. Weigh each by its rows."),
        wrong,
    )


def in_nats(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("natural logarithm"),
        N_("That is the entropy in nats: ln, np.log and math.log use base e. Bits need base 2."),
        wrong,
        section=sections.BASE,
    )


def terms_averaged(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("terms averaged, not added"),
        N_("That is the mean of the classes' terms. Add them up."),
        wrong,
        in_code=True,
    )


def worst_column(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("worst column chosen"),
        N_("That column leaves the most entropy. The best one removes the most."),
        wrong,
    )


def gini_for_entropy(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("Gini used in place of entropy"),
        N_("That ranks the columns by Gini decrease. This task asks for information gain."),
        wrong,
    )


def last_candidate_wins(wrong: Wrong) -> Mistake:
    return Mistake(N_("the last candidate always wins"), LAST_WINS, wrong)


def worst_split(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("worst split chosen"),
        N_("That split is the worst. Take the largest decrease, or the smallest impurity left."),
        wrong,
    )


def first_column_only(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("only the first column is tried"),
        N_("That is the best cut in column 0. Does the loop reach, and read, the other columns?"),
        wrong,
    )


def last_column_wins(wrong: Wrong) -> Mistake:
    return Mistake(N_("the last column always wins"), LAST_WINS, wrong)


def too_deep(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("one level past max_depth"),
        N_("The tree goes one level too deep. With max_depth=1 it may ask one question."),
        wrong,
        section=sections.STOPPING,
        small=True,
    )


def too_shallow(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("one level short of max_depth"),
        N_("The tree stops one level early. With max_depth=1 it may ask one question."),
        wrong,
        section=sections.STOPPING,
        small=True,
    )


def limit_lost(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("max_depth not passed down"),
        N_("The limit is lost below the root. Give each child one level less, even 0."),
        wrong,
        section=sections.STOPPING,
    )


def rate_left_out(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("the learning rate is left out"),
        N_("Each tree's answer was added in full. Multiply it by the learning rate."),
        wrong,
        section=sections.LEARNING_RATE,
    )


def one_tree_too_few(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("one tree too few"),
        N_("The start is not one of the trees. Grow n_trees of them after it."),
        wrong,
        small=True,
    )


def trees_averaged(wrong: Wrong) -> Mistake:
    return Mistake(
        N_("the trees are averaged"),
        N_("A forest averages its trees. Boosting adds them up, since each corrects the rest."),
        wrong,
    )
