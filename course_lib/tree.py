"""What a tree is made of: leaves, and two kinds of question."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Label: TypeAlias = Any  # a class such as "pass" or 1; in regression, a number
Labels: TypeAlias = Any  # a list or array of labels
Row: TypeAlias = Sequence[Any]  # one value per column


@dataclass(slots=True)
class Summary:
    """What the training rows that reached a node were like."""

    n_rows: int
    impurity: float
    prediction: Label  # their majority, or their mean
    counts: dict[Label, int]  # rows per class; empty in regression


@dataclass
class Leaf:
    """The end of a path: an answer."""

    prediction: Label
    summary: Summary | None = field(default=None, repr=False, compare=False, kw_only=True)


@dataclass
class ThresholdNode:
    """A question about a number. Rows with `row[column] <= threshold` go left."""

    column: int
    threshold: float
    left: Node
    right: Node
    summary: Summary | None = field(default=None, repr=False, compare=False, kw_only=True)


@dataclass
class CategoryNode:
    """A question with one branch per value. `default` is the answer for any other value."""

    column: int
    branches: dict[Any, Node]
    default: Label
    summary: Summary | None = field(default=None, repr=False, compare=False, kw_only=True)


Node: TypeAlias = Leaf | ThresholdNode | CategoryNode


def children(node: Node) -> list[Node]:
    """The nodes directly below this one, from left to right."""
    if isinstance(node, Leaf):
        return []
    if isinstance(node, ThresholdNode):
        return [node.left, node.right]
    return list(node.branches.values())


def walk(tree: Node) -> Iterator[tuple[Node, int]]:
    """Every node with its depth, parents before children and left before right.

    It keeps its own stack, because a tree can be deeper than Python lets a function recurse.
    """
    stack = [(tree, 0)]
    while stack:
        node, level = stack.pop()
        yield node, level
        stack.extend((child, level + 1) for child in reversed(children(node)))


def depth(tree: Node) -> int:
    """The number of questions on the longest path."""
    return max(level for _node, level in walk(tree))


def count_leaves(tree: Node) -> int:
    """The number of leaves."""
    return sum(isinstance(node, Leaf) for node, _level in walk(tree))


def summary_of(node: Node) -> Summary:
    """The node's summary, for work that cannot be done without the training rows."""
    if node.summary is None:
        raise ValueError("this tree was built by hand, so it has no record of its training rows")
    return node.summary
