"""Both kinds of pruning, for trees of threshold questions."""

from course_lib.impurity import variance
from course_lib.textbook.trees import majority, partition, predict_one
from course_lib.tree import Leaf, Node, ThresholdNode


def prune(tree: Node, X_train: list, y_train: list, X_val: list, y_val: list) -> Node:
    """Reduced-error pruning: from the bottom up, prefer a leaf wherever it does no worse."""
    if not isinstance(tree, ThresholdNode):
        return tree
    train = partition(X_train, y_train, tree.column, tree.threshold)
    val = partition(X_val, y_val, tree.column, tree.threshold)
    left = prune(tree.left, *train[:2], *val[:2])
    right = prune(tree.right, *train[2:], *val[2:])
    branch = ThresholdNode(tree.column, tree.threshold, left, right)
    leaf = Leaf(majority(y_train))
    branch_errors = sum(predict_one(branch, row) != label for row, label in zip(X_val, y_val))
    leaf_errors = sum(leaf.prediction != label for label in y_val)
    return leaf if leaf_errors <= branch_errors else branch


def effective_alpha(tree: Node, X: list, y: list, n_total: int) -> float:
    """The cost that this branch saves for each leaf that it adds."""

    def leaf_costs(node: Node, X: list, y: list) -> list[float]:
        if not isinstance(node, ThresholdNode):
            return [variance(y) * len(y) / n_total]
        X_left, y_left, X_right, y_right = partition(X, y, node.column, node.threshold)
        return leaf_costs(node.left, X_left, y_left) + leaf_costs(node.right, X_right, y_right)

    costs = leaf_costs(tree, X, y)
    return (variance(y) * len(y) / n_total - sum(costs)) / (len(costs) - 1)


def weakest_link(tree: Node, X: list, y: list) -> float:
    """The smallest effective alpha of any question in the tree."""
    alphas = []
    to_do = [(tree, X, y)]
    while to_do:
        node, X_here, y_here = to_do.pop()
        if isinstance(node, ThresholdNode):
            alphas.append(effective_alpha(node, X_here, y_here, len(y)))
            parts = partition(X_here, y_here, node.column, node.threshold)
            to_do += [(node.left, *parts[:2]), (node.right, *parts[2:])]
    return min(alphas)
