"""The search for the best question to ask at one node."""

from dataclasses import dataclass

import numpy as np

from course_lib.criteria import Criterion, GainRatio, child_sizes
from course_lib.table import Table
from course_lib.tree import Summary

TIE = 1e-10  # scores closer than this share of the node's impurity differ only by rounding


@dataclass
class Split:
    """A candidate question. A text column has no threshold: it splits one branch per value."""

    column: int
    threshold: float | None
    gain: float  # the decrease in impurity
    score: float  # what candidates are ranked by: the gain, or the gain ratio


@dataclass
class SplitSearch:
    """Finds splits of the training data. Ties go to the first column, then the lowest cut."""

    table: Table
    targets: np.ndarray
    criterion: Criterion
    min_samples_leaf: int

    def best(self, rows: np.ndarray, parent: Summary, columns: list[int]) -> Split | None:
        """The best split of these rows on one of these columns, if they can be split at all."""
        text = [column for column in columns if column in self.table.categories]
        if not text:
            return self.by_threshold(rows, parent, columns)
        numeric = [column for column in columns if column not in self.table.categories]
        candidates = [self.by_category(rows, parent, column) for column in text]
        if numeric:
            candidates.append(self.by_threshold(rows, parent, numeric))
        splits = [split for split in candidates if split]
        if not splits:
            return None
        good_enough = max(split.score for split in splits) - TIE * parent.impurity
        tied = [split for split in splits if split.score >= good_enough]
        return min(tied, key=lambda split: split.column)

    def by_category(self, rows: np.ndarray, parent: Summary, column: int) -> Split | None:
        """One branch for each value of a text column."""
        groups = self.table.group(column, rows).values()
        if len(groups) == 1 or min(map(len, groups)) < self.min_samples_leaf:
            return None
        shares = np.array([len(group) / len(rows) for group in groups])
        impurities = [self.criterion.summarise(self.targets[group]).impurity for group in groups]
        gain = parent.impurity - float(shares @ impurities)
        score = gain / split_information(shares) if isinstance(self.criterion, GainRatio) else gain
        return Split(column, None, gain, float(score))

    def by_threshold(self, rows: np.ndarray, parent: Summary, columns: list[int]) -> Split | None:
        """Sort the rows by each numeric column, and score every cut of every ordering at once."""
        values = self.table.block(columns, rows)
        order = values.argsort(axis=1)
        values = values[np.arange(len(columns))[:, None], order]  # each line in its own order
        scores = gains = self.criterion.gains(self.targets[rows][order], parent)
        if isinstance(self.criterion, GainRatio):
            scores = gains / split_information(np.array(child_sizes(parent)) / len(rows))

        scores[values[:, :-1] == values[:, 1:]] = -np.inf  # no threshold parts equal values
        if too_few := self.min_samples_leaf - 1:
            scores[:, :too_few] = scores[:, -too_few:] = -np.inf
        best = scores.item(scores.argmax())  # on small arrays, much quicker than max()
        if best == -np.inf:
            return None
        first_of_the_best = int((scores >= best - TIE * parent.impurity).argmax())
        line, cut = divmod(first_of_the_best, len(rows) - 1)
        threshold = midpoint(values.item(line, cut), values.item(line, cut + 1))
        return Split(columns[line], threshold, gains.item(line, cut), scores.item(line, cut))


def split_information(shares: np.ndarray) -> np.ndarray:
    """The entropy of the children's shares of the rows."""
    return -(shares * np.log2(shares)).sum(axis=0)


def midpoint(low: float, high: float) -> float:
    """Halfway from low to high, or low itself when no float lies between them."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low
