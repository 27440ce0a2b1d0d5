"""How mixed is a group of labels? Each measure is 0 when they are all the same."""

import math
from collections import Counter

import numpy as np

from course_lib.tree import Labels
from course_lib.validation import require_base, require_labels, require_numbers


def entropy(labels: Labels, base: float = 2) -> float:
    """The sum over the classes of p * log(1/p). With base 2 the unit is the bit."""
    require_labels(labels)
    require_base(base)
    shares = [count / len(labels) for count in Counter(labels).values()]
    return sum(p * math.log(1 / p, base) for p in shares)


def gini(labels: Labels) -> float:
    """The chance that two labels, drawn with replacement, differ."""
    require_labels(labels)
    shares = [count / len(labels) for count in Counter(labels).values()]
    return 1 - sum(p**2 for p in shares)


def variance(values: Labels) -> float:
    """The mean squared distance from the mean. It divides by n, not by n - 1."""
    require_numbers(values)
    numbers = np.array(values, dtype=float)
    numbers -= numbers[0]  # a shift changes nothing on paper, and keeps equal values at exactly 0
    return float(np.mean((numbers - numbers.mean()) ** 2))
