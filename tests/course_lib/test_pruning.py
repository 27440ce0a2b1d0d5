"""Both kinds of pruning, by hand and against a search through every subtree."""

import itertools

import numpy as np
import pytest
from pytest import approx

from course_lib import DecisionTreeClassifier, DecisionTreeRegressor, Leaf, ThresholdNode
from course_lib.tree import children

X4, Y4 = [[0], [1], [2], [3]], [0, 2, 10, 14]


def test_the_pruning_path_by_hand():
    model = DecisionTreeRegressor(ccp_alpha=99)
    path = model.cost_complexity_pruning_path(X4, Y4)
    assert path.ccp_alphas == approx([0, 0.5, 2, 30.25])
    assert path.impurities == approx([0, 0.5, 2.5, 32.75])
    assert not hasattr(model, "tree_")


@pytest.mark.parametrize(("alpha", "leaves"), [(0.49, 4), (0.5, 3), (2, 2), (30, 2), (30.25, 1)])
def test_a_link_is_cut_at_its_alpha(alpha, leaves):
    assert DecisionTreeRegressor(ccp_alpha=alpha).fit(X4, Y4).get_n_leaves() == leaves


def test_reduced_error_removes_a_branch_grown_on_noise():
    model = DecisionTreeClassifier().fit([[x] for x in range(8)], [0, 0, 0, 0, 1, 1, 0, 1])
    smaller = model.pruned([[1], [4], [6]], [0, 1, 1])
    assert smaller.tree_ == ThresholdNode(0, 3.5, Leaf(0), Leaf(1))
    assert smaller.predict_proba([[6]]).tolist() == [[0.25, 0.75]]
    assert model.get_n_leaves() == 4


def test_a_node_that_no_row_reaches_becomes_a_leaf():
    smaller = DecisionTreeRegressor().fit(X4, Y4).pruned([[0], [1]], [0, 2])
    assert smaller.predict(X4).tolist() == [0, 2, 12, 12]


def subtrees(node, cost):
    """The cost and the number of leaves of every way to prune this node."""
    yield cost(node), 1
    if children(node):
        for parts in itertools.product(*(subtrees(child, cost) for child in children(node))):
            yield tuple(map(sum, zip(*parts)))


def mixed(rng, n, letters):
    X = [[int(rng.integers(6)), str(rng.choice(list(letters)))] for _ in range(n)]
    return X, rng.integers(3, size=n).tolist()


@pytest.mark.parametrize("seed", range(10))
def test_cost_complexity_finds_the_smallest_best_subtree(seed):
    X, y = mixed(np.random.default_rng(seed), 24, "abc")
    full = DecisionTreeClassifier().fit(X, y)
    options = list(subtrees(full.tree_, lambda n: n.summary.impurity * n.summary.n_rows / 24))
    for alpha in [0.005, 0.02, 0.04, *full.cost_complexity_pruning_path(X, y).ccp_alphas[1:]]:
        if alpha > 1e-9:
            _, leaves = min((round(cost + alpha * k, 10), k) for cost, k in options)
            assert DecisionTreeClassifier(ccp_alpha=alpha).fit(X, y).get_n_leaves() == leaves


@pytest.mark.parametrize("seed", range(10))
def test_reduced_error_finds_the_smallest_best_subtree(seed):
    rng = np.random.default_rng(seed)
    model = DecisionTreeClassifier().fit(*mixed(rng, 24, "abc"))
    X, y = mixed(rng, 40, "abcd")
    paths = [model.decision_path(row) for row in X]

    def errors(node, among):
        return sum(
            label != node.summary.prediction
            for path, label in zip(paths, y)
            if any(step is node for step in path[among])
        )

    def options(node):
        yield errors(node, slice(None)), 1
        if children(node):
            stopped = errors(node, slice(-1, None))  # by a category that training never saw
            for parts in itertools.product(*map(options, children(node))):
                yield stopped + sum(e for e, _ in parts), sum(k for _, k in parts)

    smaller = model.pruned(X, y)
    assert (np.sum(smaller.predict(X) != y), smaller.get_n_leaves()) == min(options(model.tree_))
