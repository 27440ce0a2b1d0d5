"""One row's way through a tree, step by step."""

from course_lib.language import _, shown
from course_lib.text import Names, answers, column_name, describe_rows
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
        value = row[node.column]  # a number gets as many digits as the threshold beside it
        written = f"{float(value):.10g}" if isinstance(node, ThresholdNode) else shown(value)
        fact = f"{number}. {column_name(node.column, names)} = {written}"
        if child is None:
            fact += ": " + _("never seen here in training, so the tree stops")
        elif isinstance(node, ThresholdNode):
            fact += f" {answers(node)[child is node.right]}"
        lines.append(fact)
    end = path[-1]
    assert not isinstance(end, ThresholdNode)
    answer = shown(end.prediction if isinstance(end, Leaf) else end.default)
    return "\n".join([*lines, _("Prediction: {answer}").format(answer=answer) + describe_rows(end)])
