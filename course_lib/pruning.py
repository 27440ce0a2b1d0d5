"""Pruning: grow the whole tree first, then turn the questions that do not pay into leaves."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from course_lib.predicting import route
from course_lib.splits import TIE
from course_lib.table import Table
from course_lib.tree import Label, Leaf, Node, ThresholdNode, children, summary_of, walk

Loss = Callable[[np.ndarray, Label], float]  # the total error of one prediction for some targets


class PruningPath(NamedTuple):
    """Each alpha at which the tree loses a branch, and the cost of the tree that is left."""

    ccp_alphas: np.ndarray
    impurities: np.ndarray

    def __getitem__(self, key: Any) -> Any:
        """path["ccp_alphas"] works too, as in scikit-learn."""
        return getattr(self, key) if isinstance(key, str) else tuple(self)[key]


def bottom_up(tree: Node) -> list[Node]:
    """Every node, children before their parents."""
    return [node for node, _depth in walk(tree)][::-1]


def cut(tree: Node, doomed: set[int]) -> Node:
    """A copy of the tree in which each node whose id() is in `doomed` has become a leaf."""
    copies: dict[int, Node] = {}
    for node in bottom_up(tree):
        below = [copies[id(child)] for child in children(node)]
        if isinstance(node, Leaf) or id(node) in doomed:
            copies[id(node)] = Leaf(summary_of(node).prediction, summary=node.summary)
        elif isinstance(node, ThresholdNode):
            copies[id(node)] = replace(node, left=below[0], right=below[1])
        else:
            copies[id(node)] = replace(node, branches=dict(zip(node.branches, below)))
    return copies[id(tree)]


def prune_reduced_error(tree: Node, table: Table, targets: np.ndarray, loss: Loss) -> Node:
    """From the bottom up, make a leaf of every node where a leaf does no worse on these rows.

    A node that none of the rows reaches has no evidence for it, and becomes a leaf too.
    """
    ends_here: dict[int, list[int]] = {}
    for node, rows in route(tree, table):
        ends_here.setdefault(id(node), []).extend(rows)
    reaching: dict[int, list[int]] = {}
    error: dict[int, float] = {}
    doomed = set()
    for node in bottom_up(tree):
        prediction, own = summary_of(node).prediction, ends_here.get(id(node), [])
        below = [id(child) for child in children(node)]
        reaching[id(node)] = own + [row for child in below for row in reaching.pop(child)]
        as_question = loss(targets[own], prediction) + sum(error[child] for child in below)
        as_leaf = loss(targets[reaching[id(node)]], prediction)
        if as_leaf <= as_question * (1 + TIE):
            doomed.add(id(node))
        error[id(node)] = min(as_leaf, as_question)
    return cut(tree, doomed)


def cost(node: Node, tree: Node) -> float:
    """What the node would cost as a leaf: its impurity times its share of the training rows."""
    return summary_of(node).impurity * summary_of(node).n_rows / summary_of(tree).n_rows


def weakest_links(tree: Node) -> Iterator[tuple[float, Node, float]]:
    """Cut the weakest link again and again. Yield its alpha, the node, and the cost it adds.

    A node's alpha is the cost that its branch saves, per leaf that the branch adds.
    """
    nodes = {id(node): node for node in bottom_up(tree) if not isinstance(node, Leaf)}
    parent = {id(child): key for key, node in nodes.items() for child in children(node)}
    saved: dict[int, float] = {}  # for each question still in the tree
    added: dict[int, int] = {}
    for key, node in nodes.items():
        below = children(node)
        saved[key] = cost(node, tree) - sum(cost(c, tree) - saved.get(id(c), 0) for c in below)
        added[key] = sum(1 + added.get(id(child), 0) for child in below) - 1

    queue = [(saved[key] / added[key], -place, key) for place, key in enumerate(nodes)]
    heapq.heapify(queue)
    while queue:
        alpha, place, key = heapq.heappop(queue)
        if key not in saved:
            continue
        if saved[key] / added[key] > alpha:  # a cut below has made this link stronger
            heapq.heappush(queue, (saved[key] / added[key], place, key))
            continue
        yield max(alpha, 0), nodes[key], saved[key]
        above = parent.get(key)
        while above is not None:
            saved[above] -= saved[key]
            added[above] -= added[key]
            above = parent.get(above)
        for gone, _depth in walk(nodes[key]):
            saved.pop(id(gone), None)


def prune_cost_complexity(tree: Node, alpha: float) -> Node:
    """The smallest subtree with the lowest cost + alpha * leaves."""
    limit = alpha * (1 + TIE)
    return cut(tree, {id(node) for link, node, _cost in weakest_links(tree) if link <= limit})


def pruning_path(tree: Node) -> PruningPath:
    """The sequence of ever smaller trees, from the whole one to its root alone."""
    alphas = [0.0]
    costs = [sum(cost(node, tree) for node in bottom_up(tree) if isinstance(node, Leaf))]
    for alpha, _node, added_cost in weakest_links(tree):
        alphas.append(max(alpha, alphas[-1]))  # rounding must not make tied links fall
        costs.append(costs[-1] + added_cost)
    return PruningPath(np.array(alphas), np.array(costs))
