"""The impurity measures again, in a form that scores every threshold of a node at once.

Sort a node's rows by one column. Cutting after the first k rows makes a left child of k rows
and a right child of the rest, and a running total over the sorted targets describes both
children for every k. In `gains`, each line of `targets` is one column's ordering, and the
result has one entry for each line and each cut.
"""

import math
from collections.abc import Iterator

import numpy as np

from course_lib.tree import Label, Summary


class Criterion:
    """A way to measure a node, and the cuts through it."""

    def summarise(self, targets: np.ndarray) -> Summary:
        """The size, impurity and prediction of a node with these targets."""
        raise NotImplementedError

    def gains(self, targets: np.ndarray, parent: Summary) -> np.ndarray:
        """The decrease in impurity from each cut."""
        raise NotImplementedError


class ClassCriterion(Criterion):
    """A criterion for classes. The targets are positions in `classes`."""

    def __init__(self, classes: list[Label]) -> None:
        self.classes = classes
        self.position = {label: position for position, label in enumerate(classes)}

    def impurity(self, shares: list[float]) -> float:
        """The impurity of a node whose classes have these shares."""
        raise NotImplementedError

    def summarise(self, targets: np.ndarray) -> Summary:
        tally = np.bincount(targets).tolist()
        counts = {label: count for label, count in zip(self.classes, tally) if count}
        impurity = self.impurity([count / len(targets) for count in counts.values()])
        return Summary(len(targets), impurity, max(counts, key=counts.__getitem__), counts)

    def running_counts(
        self, targets: np.ndarray, parent: Summary
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A class's rows left and right of each cut. One class at a time, to spare memory."""
        for label, count in parent.counts.items():
            left = (targets[:, :-1] == self.position[label]).cumsum(axis=1)
            yield left, count - left


class Gini(ClassCriterion):
    """A child of n rows with class counts c has n * gini = n - sum(c * c) / n."""

    def impurity(self, shares: list[float]) -> float:
        return 1 - sum([p * p for p in shares])

    def gains(self, targets: np.ndarray, parent: Summary) -> np.ndarray:
        n_left, n_right = child_sizes(parent)
        purity = sum(
            left * left / n_left + right * right / n_right
            for left, right in self.running_counts(targets, parent)
        )
        return np.divide(purity, parent.n_rows) - (1 - parent.impurity)


class Entropy(ClassCriterion):
    """A child of n rows with class counts c has n * entropy = n log n - sum(c log c)."""

    def impurity(self, shares: list[float]) -> float:
        return sum([p * math.log2(1 / p) for p in shares])

    def gains(self, targets: np.ndarray, parent: Summary) -> np.ndarray:
        n_left, n_right = child_sizes(parent)
        counts = np.arange(parent.n_rows + 1)
        c_log_c = counts * np.log2(np.maximum(counts, 1))  # a look-up table, with 0 log 0 = 0
        remaining = c_log_c[n_left] + c_log_c[n_right]
        for left, right in self.running_counts(targets, parent):
            remaining = remaining - c_log_c[left] - c_log_c[right]
        return parent.impurity - remaining / parent.n_rows


class GainRatio(Entropy):
    """Entropy, with the split search dividing each gain by the entropy of the child sizes."""


class SquaredError(Criterion):
    """If the left child's deviations from the mean add up to s, the gain is s * s / (l * r)."""

    def summarise(self, targets: np.ndarray) -> Summary:
        shifted = targets - targets[0]  # equal targets become exact zeros
        mean = shifted.sum() / len(targets)
        deviations = shifted - mean
        impurity = float(deviations @ deviations) / len(targets)
        return Summary(len(targets), impurity, float(targets[0] + mean), {})

    def gains(self, targets: np.ndarray, parent: Summary) -> np.ndarray:
        n_left, n_right = child_sizes(parent)
        left_sum = (targets[:, :-1] - parent.prediction).cumsum(axis=1)
        return left_sum * left_sum / (n_left * n_right)


def child_sizes(parent: Summary) -> tuple[np.ndarray, np.ndarray]:
    """The number of rows left and right of each cut."""
    n_left = np.arange(1, parent.n_rows)
    return n_left, n_left[::-1]
