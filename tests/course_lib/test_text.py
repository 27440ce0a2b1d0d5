"""A tree as an outline, as rules, and explaining one prediction."""

from course_lib import (
    CategoryNode,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    Leaf,
    RandomForestClassifier,
    ThresholdNode,
    tree_rules,
    tree_text,
)


def loans():
    X = [[20, "yes"], [80, "yes"], [90, "yes"], [85, "no"], [95, "no"]]
    y = ["refuse", "lend", "lend", "refuse", "refuse"]
    return DecisionTreeClassifier().fit(X, y, feature_names=["income", "job"])


def test_outline():
    assert str(loans()).splitlines() == [
        "job = no -> refuse (refuse: 2)",
        "job = yes",
        "|   income <= 50 -> refuse (refuse: 1)",
        "|   income > 50 -> lend (lend: 2)",
    ]


def test_rules():
    assert loans().rules() == [
        "if job = no then refuse (refuse: 2)",
        "if job = yes and income <= 50 then refuse (refuse: 1)",
        "if job = yes and income > 50 then lend (lend: 2)",
    ]
    assert DecisionTreeRegressor().fit([[0], [0]], [1, 2]).rules() == ["always 1.5 (n = 2)"]


def test_explain():
    assert loans().explain([50, "yes"]).splitlines() == [
        "1. job = yes",
        "2. income = 50 <= 50",
        "Prediction: refuse (refuse: 1)",
    ]
    assert loans().explain([70, "retired"]).splitlines() == [
        "1. job = retired: never seen here in training, so the tree stops",
        "Prediction: refuse (lend: 2, refuse: 3)",
    ]


def test_a_value_is_not_rounded_across_its_threshold():
    assert "income = 50.000001 > 50" in loans().explain([50.000001, "yes"])


def test_a_tree_built_by_hand():
    tree = ThresholdNode(1, 2.5, Leaf("α"), CategoryNode(0, {"{да}": Leaf("β")}, "α"))
    assert tree_text(tree) == "x1 <= 2.5 -> α\nx1 > 2.5\n|   x0 = {да} -> β"
    assert tree_rules(tree, ["a", "b"]) == ["if b <= 2.5 then α", "if b > 2.5 and a = {да} then β"]


def test_a_model_shows_the_settings_that_were_changed():
    assert str(DecisionTreeClassifier(max_depth=2)) == "DecisionTreeClassifier(max_depth=2)"
    assert repr(RandomForestClassifier(7)) == "RandomForestClassifier(n_estimators=7)"
