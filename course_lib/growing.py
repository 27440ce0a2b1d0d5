"""Growing a tree: ask the best question, split the rows, and do the same for each child."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from course_lib.sampling import sample_features
from course_lib.splits import TIE, Split, SplitSearch
from course_lib.tree import CategoryNode, Leaf, Node, Summary, ThresholdNode

Attach = Callable[[Node], None]  # hangs a finished node in its place under its parent
UNGROWN = Leaf(None)  # holds a child's place until its turn comes


@dataclass
class Grower:
    """The one growing routine: classes or numbers, text or numeric columns, tree or forest."""

    search: SplitSearch
    max_depth: float
    min_samples_split: int
    min_impurity_decrease: float
    max_features: int
    rng: np.random.Generator

    def grow(self, training_rows: np.ndarray) -> Node:
        """A tree for these rows. A to-do list takes the place of recursion, so any depth works."""
        root: list[Node] = []
        to_do: list[tuple[np.ndarray, int, Attach]] = [(training_rows, 0, root.append)]
        while to_do:
            rows, depth, attach = to_do.pop()
            summary = self.search.criterion.summarise(self.search.targets[rows])
            split = self.choose_split(rows, summary, depth, len(rows) / len(training_rows))
            if split is None:
                attach(Leaf(summary.prediction, summary=summary))
            else:
                node, places = self.branch_out(rows, summary, split)
                attach(node)
                to_do += [(child_rows, depth + 1, place) for child_rows, place in places]
        return root[0]

    def choose_split(
        self, rows: np.ndarray, summary: Summary, depth: int, share_of_rows: float
    ) -> Split | None:
        """The split to make here, or None if a stopping rule makes this node a leaf.

        A gain of 0 is no reason to stop: in XOR the first question only pays off further down.
        """
        if summary.impurity == 0 or depth >= self.max_depth or len(rows) < self.min_samples_split:
            return None
        for columns in self.draw_columns():
            if split := self.search.best(rows, summary, columns):
                decrease = share_of_rows * (split.gain + TIE * summary.impurity)
                return split if max(decrease, 0) >= self.min_impurity_decrease else None
        return None

    def draw_columns(self) -> Iterator[list[int]]:
        """A fresh draw of columns; then the others one by one, in case those cannot split."""
        n_columns = len(self.search.table.names)
        shuffled = sample_features(n_columns, n_columns, self.rng)
        yield sorted(shuffled[: self.max_features])
        yield from ([column] for column in shuffled[self.max_features :])

    def branch_out(
        self, rows: np.ndarray, summary: Summary, split: Split
    ) -> tuple[Node, list[tuple[np.ndarray, Attach]]]:
        """The node that asks this question, and each child's rows and place."""
        if split.threshold is None:
            groups = self.search.table.group(split.column, rows)
            branches: dict[str, Node] = dict.fromkeys(groups, UNGROWN)
            return CategoryNode(split.column, branches, summary.prediction, summary=summary), [
                (group, partial(branches.__setitem__, value)) for value, group in groups.items()
            ]
        node = ThresholdNode(split.column, split.threshold, UNGROWN, UNGROWN, summary=summary)
        goes_left = self.search.table.values[split.column][rows] <= split.threshold
        return node, [
            (rows[goes_left], partial(setattr, node, "left")),
            (rows[~goes_left], partial(setattr, node, "right")),
        ]
