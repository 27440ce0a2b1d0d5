"""Sending rows down a tree, all the rows at a node together."""

from collections.abc import Iterator

import numpy as np

from course_lib.table import Table
from course_lib.tree import Leaf, Node, ThresholdNode


def route(tree: Node, table: Table) -> Iterator[tuple[Node, np.ndarray]]:
    """Each node where rows end their journey, with those rows.

    That is a leaf, or a question that has no branch for a category it never saw in training.
    """
    to_do = [(tree, np.arange(table.n_rows))]
    while to_do:
        node, rows = to_do.pop()
        if len(rows) == 0:
            continue
        if isinstance(node, Leaf):
            yield node, rows
        elif isinstance(node, ThresholdNode):
            goes_left = table.values[node.column][rows] <= node.threshold
            to_do += [(node.left, rows[goes_left]), (node.right, rows[~goes_left])]
        else:
            for value, group in table.group(node.column, rows).items():
                if value in node.branches:
                    to_do.append((node.branches[value], group))
                else:
                    yield node, group
