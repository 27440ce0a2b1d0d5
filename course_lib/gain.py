"""How much does a split help? The parent's impurity, less that of its children.

A child weighs as much as its share of the rows, so an empty child counts for nothing.
"""

from collections.abc import Sequence

from course_lib.impurity import entropy, gini, variance
from course_lib.tree import Labels
from course_lib.validation import require_partition


def information_gain(parent: Labels, children: Sequence[Labels]) -> float:
    """The bits of entropy that the split removes."""
    require_partition(parent, children)
    remaining = sum(len(child) * entropy(child) for child in children if len(child))
    return entropy(parent) - remaining / len(parent)


def gini_decrease(parent: Labels, children: Sequence[Labels]) -> float:
    """The Gini impurity that the split removes."""
    require_partition(parent, children)
    remaining = sum(len(child) * gini(child) for child in children if len(child))
    return gini(parent) - remaining / len(parent)


def variance_reduction(parent: Labels, children: Sequence[Labels]) -> float:
    """The variance that the split removes."""
    require_partition(parent, children)
    remaining = sum(len(child) * variance(child) for child in children if len(child))
    return variance(parent) - remaining / len(parent)


def gain_ratio(parent: Labels, children: Sequence[Labels]) -> float:
    """Information gain per bit spent on asking the question; 0 when there is one child."""
    require_partition(parent, children)
    child_of_each_row = [number for number, child in enumerate(children) for _row in child]
    split_information = entropy(child_of_each_row)
    if split_information == 0:
        return 0.0
    return information_gain(parent, children) / split_information
