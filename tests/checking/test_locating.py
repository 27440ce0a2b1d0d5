"""The student's own line is found, what is said of it holds, and the search leaves no trace."""

import gc
import sys
import time
from itertools import repeat
from textwrap import dedent
from unittest.mock import Mock

import pytest

from autograder.exercises.catalogue import Keys
from autograder.runtime.checking import local
from autograder.runtime.checking.clues import Clue
from autograder.runtime.checking.local import local_judge
from autograder.runtime.checking.verdict import feedback
from autograder.runtime.limits import Limits
from tests.exercises.answering import checked, notebook, source

# The line that must be shown ends in "# here". Each message must hold the words beside its answer.
PRUNE = """
    if isinstance(tree, Leaf):
        return tree
    a, b, c, d = partition(X_train, y_train, tree.column, tree.threshold)
    A, B, C, D = partition(X_val, y_val, tree.column, tree.threshold)
    tree.left = prune(tree.left, a, b, A, B)
    tree.right = prune(tree.right, c, d, A, B)  # here
    errors = sum(predict_one(tree, row) != label for row, label in zip(X_val, y_val))
    leaf = Leaf(majority(y_train))
    return leaf if len(y_val) - y_val.count(leaf.prediction) <= errors else tree
"""
ANSWERS = {
    "one change": (
        "variance",  # of 0, 0 and 3
        """
        mean = sum(values) / len(values)
        squares = sum((value - mean) ** 2 for value in values)
        count = len(values) + 1  # here
        return squares / count
        """,
        "`len(values) + 1` gives 4, where 3 would work.\n    With a change only on that line",
    ),
    "two changes": (
        "derivatives",
        """
        g = [label - sigmoid(score) for label, score in zip(y, scores)]  # here
        h = [sigmoid(score) * (1 + sigmoid(score)) for score in scores]
        return g, h
        """,
        "With a change only on lines 2, 3, every check passes.",
    ),
    "a line in the wrong place": (
        "gini",
        """
        total = 1
        for count in Counter(labels).values():
            total -= (count / len(labels)) ** 2
            return total  # here
        """,
        "It is in the wrong place",
    ),
    "a wrong argument": ("prune", PRUNE, "it calls prune with"),
    "a helper with no return": (
        "variance",
        """
        def mean(numbers):
            sum(numbers) / len(numbers)  # here
        middle = mean(values)
        return mean([(value - middle) ** 2 for value in values])
        """,
        "`mean` works out a result, but does not return it.",
    ),
    "calls of itself with no return": (
        "predict_one",
        """
        if isinstance(tree, Leaf):
            return tree.prediction
        if isinstance(tree, ThresholdNode):
            child = tree.left if row[tree.column] <= tree.threshold else tree.right
            predict_one(child, row)  # here
        else:
            predict_one(tree.branches.get(row[tree.column], Leaf(tree.default)), row)
        """,
        "`predict_one` works out a result, but does not return it.",
    ),
    "a misspelt part": (
        "predict_one",
        """
        while isinstance(tree, ThresholdNode):
            tree = tree.left if row[tree.column] <= tree.treshold else tree.right  # here
        return tree.prediction
        """,
        "Did you mean `.threshold`?",
    ),
    "a pair taken for a node": (
        "grow_tree",
        """
        split = best_split(X, y)
        return ThresholdNode(split.column, split.threshold, Leaf(0), Leaf(1))  # here
        """,
        "Unpack the tuple.\n  Look at line 3:  return ThresholdNode(split.column, split.threshold, "
        "Leaf(0), Leaf(1))  # here\n    At that point: split = (0, 1.5)\n",
    ),
    "a leaf that counts as 0": (
        "weakest_link",
        """
        def least(node, rows, targets):
            if isinstance(node, Leaf):
                return 0  # here
            a, b, c, d = partition(rows, targets, node.column, node.threshold)
            alpha = effective_alpha(node, rows, targets, len(y))
            return min(alpha, least(node.left, a, b), least(node.right, c, d))
        return least(tree, X, y)
        """,
        "in least:",
    ),
    "one list under four names": (
        "partition",
        """
        a = b = c = d = []  # here
        for row, label in zip(X, y):
            (a if row[column] <= threshold else c).append(row)
            (b if row[column] <= threshold else d).append(label)
        return a, b, c, d
        """,
        "one and the same list",
    ),
    "a value left by a loop": (
        "best_attribute",
        """
        most = -1
        for column, x in enumerate(zip(*X)):
            gain = information_gain(y, [[t for v, t in zip(x, y) if v == u] for u in set(x)])
            if gain > most:
                most = gain
        return column  # here
        """,
        "the loop's last round",
    ),
    "a line that only failures run": (
        "best_threshold",
        """
        if len(set(x)) == 1:
            return f"no cut in {x}"  # here
        scores = {}
        for t in sorted(set(x))[:-1]:
            scores[t] = gini_decrease(y, partition([[v] for v in x], y, 0, t)[1::2])
        return max(scores, key=scores.get)
        """,
        "and on none of the inputs that pass",
    ),
    "the leaf that is wrong": (
        "grow_tree",
        """
        if len(set(y)) == 1 or max_depth == 0 or not (split := best_split(X, y)):
            return Leaf(majority(y))
        a, b, c, d = partition(X, y, *split)
        left = Leaf(majority(b))  # here
        return ThresholdNode(*split, left, grow_tree(c, d, max_depth and max_depth - 1))
        """,
        "the leaf that is wrong",
    ),
    "the part that is wrong": (
        "derivatives",
        """
        g = [sigmoid(score) - label for label, score in zip(y, scores)]
        h = [math.cos(score) ** 4 for score in scores]  # here
        return g, h
        """,
        "`h` comes to",
    ),
    "another generator": (
        "bootstrap_indices",
        """
        import random
        return [random.randrange(n) for _ in range(n)]  # here
        """,
        "on the very same input",
    ),
    "a loop that does not end": (
        "predict_one",
        """
        node = tree
        while not isinstance(node, Leaf):  # here
            child = node.left
        return node.prediction
        """,
        "The loop on line 3 goes on and on.",
    ),
}


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """Only the count of steps ends a search, however slow this machine is."""
    monkeypatch.setattr(local, "LONGEST_WAIT", 60)


@pytest.mark.parametrize("fault", ANSWERS)
def test_the_line_is_shown(fault):
    name, body, words = ANSWERS[fault]
    code = source(name, body)
    (line,) = [n for n, text in enumerate(code.splitlines(), 1) if text.endswith("# here")]
    result = checked(name, code, seconds=0.5 if "loop that" in fault else 30)
    assert result.pointer, feedback(result)
    assert result.pointer[0].values["line"] == line, feedback(result)
    assert words in feedback(result)
    assert len(feedback(result, with_working=False).splitlines()) <= 15


def test_the_mended_code_is_not_shown():
    code = source("variance", "return np.std(values)")
    text = feedback(checked("variance", code), with_working=False)
    assert "Look at line 2" in text
    assert "np.var" not in text


def test_slow_garbage_collection_does_not_cost_the_clue():
    """As in a notebook that holds much data. The rows are enough to start a collection."""
    body = f"""
    rows = np.zeros(({2 * gc.get_threshold()[0]}, 1)).tolist()
    return np.std(values)
    """
    pause = Mock(side_effect=map(time.sleep, repeat(0.02)))  # no line of it can be interrupted
    gc.callbacks.append(pause)
    try:
        result = checked("variance", source("variance", body), seconds=30)
    finally:
        gc.callbacks.remove(pause)
    assert "With a change only on that line" in feedback(result)
    assert result.pointer[0].values["line"] == 3
    assert gc.isenabled()


def test_the_search_leaves_the_notebook_as_it_was():
    code = """
    calls = []
    def gini(labels):
        calls.append(1)
        return sum((n / len(labels)) ** 2 for n in Counter(labels).values())
    """
    namespace = notebook(dedent(code))
    judge = local_judge(namespace, Keys(), Limits())
    verdict = judge.verdict("gini")
    before = dict(namespace), namespace["gini"].__code__, len(namespace["calls"]), sys.gettrace()
    assert judge.point(verdict).pointer
    after = dict(namespace), namespace["gini"].__code__, len(namespace["calls"]), sys.gettrace()
    assert after == before


@pytest.mark.parametrize("reply", [{}, {"found": "x", "line": 1, "mended": 0}, {"found": "change"}])
def test_a_reply_that_is_no_clue_is_dropped(reply):
    assert Clue.from_reply(reply) is None


def test_a_change_that_makes_a_very_deep_result_does_not_break_the_check():
    code = """
    out = []
    for fold in np.array_split(range(n), k):
        out.append(([row for row in range(n) if row not in fold], list(fold)))
    return out
    """
    assert checked("k_folds", source("k_folds", code)).state == "wrong"


def test_a_missing_division_is_sought_as_late_as_it_can_be_made():
    body = """
    total = 0
    for value in values:
        total += (value - np.mean(values)) ** 2
    return total
    """
    assert checked("variance", source("variance", body)).pointer[0].values["line"] == 5


def test_a_line_that_needs_no_change_is_not_blamed_along_with_one_that_does():
    code = source("best_gradient_split", (0, "< min_weight", "<= min_weight"))
    assert "only on that line, every check" in feedback(checked("best_gradient_split", code))
