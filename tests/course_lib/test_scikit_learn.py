"""scikit-learn as the oracle, and as the host of our estimators.

It computes in float32 and breaks ties at random, so the columns hold whole numbers, and the
trees stop before nodes are so small that columns often tie.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import ensemble, inspection, tree
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_lib
from course_lib.datasets import load_penguins, load_wisconsin

MODELS = [
    course_lib.DecisionTreeClassifier(max_depth=3),
    course_lib.DecisionTreeRegressor(max_depth=3),
    course_lib.RandomForestClassifier(5, random_state=0),
    course_lib.RandomForestRegressor(5, random_state=0),
]


def problem(criterion, seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.permutation(1000) for _ in range(4)]).astype(float)
    y = X[:, 0] + X[:, 1] * X[:, 2] / 500 + rng.normal(0, 300, 1000)
    if criterion == "squared_error":
        return "DecisionTreeRegressor", X, y
    return "DecisionTreeClassifier", X, np.digitize(y, [900, 1400, 500][: 1 + seed % 2])


def pair(name, **settings):
    return getattr(course_lib, name)(**settings), getattr(tree, name)(random_state=0, **settings)


@pytest.mark.parametrize("seed", [0, 1, 3, 4])  # with 2, two columns tie at one node
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 2},
        {"min_samples_leaf": 60},
        {"min_samples_leaf": 0.0555},
        {"min_samples_split": 0.3},
        {"min_impurity_decrease": 0.015},
        {"ccp_alpha": 0.015},
    ],
    ids=str,
)
def test_the_same_tree(seed, criterion, settings):
    name, X, y = problem(criterion, seed)
    y = y / y.std() if criterion == "squared_error" else y
    ours, theirs = (m.fit(X, y) for m in pair(name, criterion=criterion, **settings))
    assert ours.get_n_leaves() == theirs.get_n_leaves() > 1
    assert ours.get_depth() == theirs.get_depth()
    assert ours.tree_.threshold == theirs.tree_.threshold[0]
    assert ours.predict(X) == approx(theirs.predict(X))
    assert ours.score(X[:99] + 0.25, y[:99]) == approx(theirs.score(X[:99] + 0.25, y[:99]))
    assert ours.feature_importances_ == approx(theirs.feature_importances_)
    if criterion != "squared_error":
        assert ours.predict_proba(X) == approx(theirs.predict_proba(X))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("criterion", "leaf"), [("gini", 60), ("entropy", 60), ("squared_error", 5)]
)
def test_the_same_pruning_path(seed, criterion, leaf):
    name, X, y = problem(criterion, seed)
    models = pair(name, criterion=criterion, min_samples_leaf=leaf)
    ours, theirs = (model.cost_complexity_pruning_path(X, y) for model in models)
    assert ours.ccp_alphas == approx(theirs.ccp_alphas)
    assert ours.impurities == approx(theirs.impurities)


def test_a_forest_is_as_good():
    data = load_wisconsin()
    ours, theirs = (
        library.RandomForestClassifier(60, oob_score=True, random_state=0).fit(data.X, data.y)
        for library in (course_lib, ensemble)
    )
    assert ours.oob_score_ == approx(theirs.oob_score_, abs=0.02)
    assert ours.feature_importances_.sum() == approx(1)
    assert np.corrcoef(ours.feature_importances_, theirs.feature_importances_)[0, 1] > 0.7


def test_the_same_permutation_importance():
    name, X, y = problem("squared_error", 0)
    model = pair(name, max_depth=4)[0].fit(X, y)
    ours = course_lib.permutation_importance(model, X, y, 30, random_state=0)
    theirs = inspection.permutation_importance(model, X, y, n_repeats=30, random_state=0)
    assert ours == approx(theirs.importances_mean, abs=0.03)


@pytest.mark.parametrize(
    ("criterion", "scoring"), [("gini", None), ("gini", "roc_auc"), ("squared_error", None)]
)
def test_the_same_cross_validation(criterion, scoring):
    name, X, y = problem(criterion, 0)
    ours, theirs = (cross_val_score(m, X, y, scoring=scoring) for m in pair(name, max_depth=2))
    assert ours == approx(theirs)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_clone_pipeline_and_grid_search(model):
    penguins = load_penguins("species" if "Classifier" in repr(model) else "body_mass_g")
    assert is_classifier(model) == ("Classifier" in repr(model)) != is_regressor(model)
    frame = pd.DataFrame(penguins.X.tolist(), columns=penguins.feature_names)
    search = GridSearchCV(model, {"max_depth": [0, 4]}, cv=3, error_score="raise")
    assert search.fit(frame.sample(frac=1, random_state=0), shuffled(penguins.y)).best_score_ > 0.7
    assert search.best_params_ == {"max_depth": 4}
    assert list(search.feature_names_in_) == penguins.feature_names

    twin = clone(search.best_estimator_)
    assert twin.get_params() == search.best_estimator_.get_params()
    assert not hasattr(twin, "n_features_in_")
    numbers = frame.select_dtypes("number")
    pipeline = make_pipeline(StandardScaler(), twin).fit(numbers, penguins.y)
    assert pipeline.score(numbers, penguins.y) > 0.75


def shuffled(y):
    return pd.Series(y).sample(frac=1, random_state=0)


def test_a_pandas_row_is_explained_only_in_the_models_own_order():
    X = pd.DataFrame({"age": [20, 60], "town": ["a", "b"]})
    model = course_lib.DecisionTreeClassifier().fit(X, ["no", "yes"])
    assert "Prediction: yes" in model.explain(X.iloc[1])
    with pytest.raises(ValueError, match="fitted on the columns"):
        model.explain(X.iloc[1, ::-1])


def test_a_column_of_another_type_is_named_with_its_type():
    for column, kind in ((pd.to_datetime(["2030-01-01"]), "Timestamp"), ([b"x"], "bytes")):
        with pytest.raises(ValueError, match=f"column 'b' .* {kind}"):
            course_lib.DecisionTreeClassifier().fit(pd.DataFrame({"a": ["x"], "b": column}), [0])


def test_a_pruning_path_can_be_read_by_key():
    path = course_lib.DecisionTreeClassifier().cost_complexity_pruning_path([[0], [1]], [0, 1])
    assert path["ccp_alphas"].tolist() == path[0].tolist() == [0, 0.5]
