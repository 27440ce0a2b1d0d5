"""Tree drawings, judged by measuring what is rendered."""

import ast
import io
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.patches import FancyBboxPatch, Rectangle

from course_lib import (
    CategoryNode,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    Leaf,
    ThresholdNode,
    plots,
)
from course_lib.datasets import load_penguins, load_people, load_quiz
from course_lib.plots import draw_tree, tree_png
from course_lib.plots.style import ACCENT, class_colours, new_figure

NAMES = [
    "x",
    "Ολοκλήρωσε το κουίζ εξάσκησης πριν από την τελική εξέταση",
    "ЖЖЖ_ШИРОЧАЙШИЙ_ПРИЗНАК_БЕЗ_ЕДИНОГО_ПРОБЕЛА_ЩЩЩ",
    "price in $ or $\\frac{",
]


def words(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def boxes(figure):
    return [patch for patch in figure.axes[0].patches if isinstance(patch, FancyBboxPatch)]


def lit(figure):
    return [box for box in boxes(figure) if same_color(box.get_edgecolor(), ACCENT)]


def assert_tidy(figure):
    """No text touches other text, a branch or the edge of a box; all of it is in the figure."""
    figure.canvas.draw()
    ax = figure.axes[0]
    texts = [(text.get_text(), text.get_window_extent()) for text in ax.texts]
    frames = [box.get_window_extent() for box in boxes(figure)]
    branches = [line.get_transform().transform_path(line.get_path()) for line in ax.lines]
    assert [(a, b) for (a, one), (b, other) in combinations(texts, 2) if one.overlaps(other)] == []
    assert not any(one.overlaps(other) for one, other in combinations(frames, 2))
    for word, extent in texts:
        for frame in [figure.bbox, *filter(extent.overlaps, frames)]:
            assert frame.contains(*extent.min) and frame.contains(*extent.max), word
        assert not any(branch.intersects_bbox(extent, filled=False) for branch in branches), word


def random_tree(n_leaves, rng):
    if n_leaves == 1:
        return Leaf(str(rng.choice(["ναι", "отрицательный результат", "$1$"])))
    n_children = min(n_leaves, int(rng.choice([2, 2, 3, 7])))
    sizes = 1 + rng.multinomial(n_leaves - n_children, rng.dirichlet([0.6] * n_children))
    below = [random_tree(size, rng) for size in sizes]
    column = int(rng.integers(len(NAMES)))
    if n_children == 2:
        return ThresholdNode(column, rng.normal() * 1000, *below)
    return CategoryNode(
        column, {"Ω " * rng.integers(20) + str(k): b for k, b in enumerate(below)}, 0
    )


def chain(n_questions):
    tree = Leaf("end")
    for number in range(n_questions):
        tree = ThresholdNode(0, -number, tree, Leaf(number % 2))
    return tree


@pytest.mark.parametrize(("seed", "n_leaves"), list(enumerate([1, 2, 5, 12, 30, 30, 30])))
def test_hand_built_trees_of_any_shape_are_whole_and_tidy(seed, n_leaves):
    figure = draw_tree(random_tree(n_leaves, np.random.default_rng(seed)), NAMES)
    assert len([box for box in boxes(figure) if box.get_facecolor()[3] < 1]) == n_leaves
    assert_tidy(figure)


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_fitted_trees_with_thirty_leaves_are_whole_and_tidy(kind):
    rng = np.random.default_rng(0)
    figure = kind().fit(rng.normal(size=(30, 4)), rng.permutation(30), NAMES).draw()
    assert len(boxes(figure)) == 59
    assert_tidy(figure)


@pytest.mark.parametrize(
    ("tree", "n_nodes"),
    [(chain(29), 59), (CategoryNode(0, {f"город {k}": Leaf(k) for k in range(30)}, 0), 31)],
)
def test_the_deepest_and_the_widest_tree_of_thirty_leaves(tree, n_nodes):
    figure = draw_tree(tree)
    assert len(boxes(figure)) == n_nodes
    assert_tidy(figure)


@pytest.mark.parametrize("size", [(4, 3), (12, 3), (9, 9)])
def test_a_tree_shrinks_to_fit_given_axes(size):
    data = load_penguins()
    figure = new_figure(*size)
    model = DecisionTreeClassifier(max_depth=3).fit(data.X, data.y, data.feature_names)
    assert model.draw(ax=figure.subplots(1, 2)[0]) is figure
    assert_tidy(figure)


def test_names_stay_text():
    tree = CategoryNode(0, {"$a$": Leaf("Ναι"), "<= 3": Leaf("Нет")}, "Ναι")
    figure = draw_tree(tree, ["$\\nonsense{$"])
    figure.canvas.draw()  # as mathematics, the name would be a syntax error
    assert words(figure) == ["$\\nonsense{$", "$a$", "Ναι", "<= 3", "Нет"]


def test_smaller_values_go_left():
    figure = draw_tree(ThresholdNode(0, 2.5, Leaf("low"), Leaf("high")))
    x = {text.get_text(): text.get_position()[0] for text in figure.axes[0].texts}
    assert x["≤ 2.5"] == x["low"] < x["x0"] < x["> 2.5"] == x["high"]


def test_the_bar_in_a_node_shows_its_class_mix():
    quiz = load_quiz().take(slice(4))  # three passed and one failed
    figure = DecisionTreeClassifier().fit(quiz.X, quiz.y).draw()
    failed, passed = [p for p in figure.axes[0].patches if type(p) is Rectangle][:2]
    assert passed.get_width() == pytest.approx(3 * failed.get_width())
    assert same_color(passed.get_facecolor(), class_colours(["pass"])["pass"])
    assert words(figure) == ["pass", "fail: 1", "pass: 3"]


def test_only_the_path_lights_up():
    people = load_people()
    model = DecisionTreeClassifier().fit(people.X, people.y, people.feature_names)
    assert lit(model.draw()) == []
    assert len(lit(model.draw(["no", "yes", "no"]))) == 2
    assert len(lit(model.draw(["yes", "no", "no"]))) == 4


def test_a_leaf_that_is_used_twice_lights_up_once():
    shared = Leaf("a")
    tree = ThresholdNode(0, 1, shared, ThresholdNode(0, 2, Leaf("b"), shared))
    assert len(lit(draw_tree(tree, path=[tree, shared]))) == 2


def test_huge_trees_are_cut_off_with_a_note():
    loop = ThresholdNode(0, 1, Leaf(0), Leaf(1))
    loop.left = loop.right = loop
    wide = CategoryNode(0, {k: Leaf(k) for k in range(5000)}, 0)
    for tree in (chain(5000), loop, wide):
        figure = draw_tree(tree)
        assert len(boxes(figure)) <= 100
        assert "The tree goes on below the dashed boxes." in words(figure)
    figure = draw_tree(wide, path=[wide, wide.branches[4321]])
    assert {"4321", "branches not drawn: 4960"} <= set(words(figure))


def test_max_depth_cuts_the_drawing():
    figure = draw_tree(chain(5), max_depth=2)
    assert [box.get_linestyle() for box in boxes(figure)] == ["-", "-", "-", "--", "-"]
    assert_tidy(figure)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tree": ThresholdNode(0, 1, Leaf(0), None)}, "at depth 1 there is a NoneType"),
        ({"tree": {"x": 1}}, "at depth 0 there is a dict"),
        ({"tree": chain(1), "feature_names": []}, "column 0, which has no name"),
        ({"tree": chain(1), "max_depth": -1}, "max_depth"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw_tree(**arguments)


def test_a_drawing_is_a_figure_that_shows_itself():
    figure = draw_tree(chain(2))
    assert isinstance(figure, Figure)
    assert figure._repr_png_() == tree_png(chain(2), None)
    assert imread(io.BytesIO(figure._repr_png_())).std() > 0


def test_a_class_keeps_its_colour_and_shares_it_with_no_other():
    assert class_colours(["Gentoo"]).items() <= class_colours(load_penguins().y).items()
    assert class_colours([1]).items() <= class_colours(np.arange(3)).items()
    assert len(set(class_colours(["yes", "pass", "maybe", 0, 1, 2.5]).values())) == 6


def test_drawing_needs_only_what_a_handout_ships():
    own = ["__init__", "style", "tree", "layout"]
    shipped = {f"course_lib.{name}" for name in ["tree", "text", "language", "validation"]}
    shipped |= {f"course_lib.plots.{name}" for name in own}
    for name in own:
        source = Path(plots.__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
        imported = {n.module for n in ast.walk(ast.parse(source)) if isinstance(n, ast.ImportFrom)}
        assert {module for module in imported if module.startswith("course_lib")} <= shipped
