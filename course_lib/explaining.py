"""One row's way through a tree, step by step."""

from course_lib.language import _, shown, written
from course_lib.text import Names, column_name, describe_rows
from course_lib.tree import Leaf, Node, Row, ThresholdNode


def decision_path(tree: Node, row: Row) -> list[Node]:
    """The nodes that the row passes. It ends early at a category that the tree never saw."""
    path = [tree]
    while not isinstance(node := path[-1], Leaf):
        value = row[node.column]
        if isinstance(node, ThresholdNode):
            path.append(node.left if float(value) <= node.threshold else node.right)
        elif value in node.branches:
            path.append(node.branches[value])
        else:
            break
    return path


def explain(path: list[Node], row: Row, names: Names) -> str:
    """A numbered line for each question on the path, and then the prediction."""
    lines = []
    for number, (node, child) in enumerate(zip(path, [*path[1:], None]), start=1):
        if isinstance(node, Leaf):
            break
        value = row[node.column]
        if isinstance(node, ThresholdNode):
            fact = _comparison(float(value), float(node.threshold))
        elif child is None:
            fact = f"{shown(value)}: " + _("never seen here in training, so the tree stops")
        else:
            fact = shown(value)
        lines.append(f"{number}. {column_name(node.column, names)} = {fact}")
    end = path[-1]
    assert not isinstance(end, ThresholdNode)
    answer = shown(end.prediction if isinstance(end, Leaf) else end.default)
    return "\n".join([*lines, _("Prediction: {answer}").format(answer=answer) + describe_rows(end)])


def _comparison(value: float, threshold: float) -> str:
    """Such as "3 > 2.5", with enough digits to be true as it is written."""
    left, right = written(value, digits=10), written(threshold, digits=10)
    if value <= threshold:
        return f"{left} <= {right}"
    return f"{left} > {right}" if left != right else f"{value} > {threshold}"
