"""Time course_lib's fits beside scikit-learn's, and print a Markdown table.

Run it as `python -m tests.benchmarks.reference`. Both libraries get one core, the same arrays
and their default settings. They take turns, and each one's least CPU time counts.
"""

import gc
import time

import sklearn.ensemble
import sklearn.tree
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

import course_lib
from course_lib.datasets import load_wisconsin


def synthetic(n_rows):
    return make_classification(n_rows, n_features=20, n_informative=10, random_state=0)


def trees():
    return [lib.DecisionTreeClassifier(random_state=0) for lib in (course_lib, sklearn.tree)]


def forests(n_trees):
    libraries = (course_lib, sklearn.ensemble)
    return [lib.RandomForestClassifier(n_trees, random_state=0) for lib in libraries]


def fit_time(model, X, y):
    gc.collect()
    start = time.process_time()
    model.fit(X, y)
    return time.process_time() - start


def main():
    wisconsin = load_wisconsin()
    cases = [
        ("tree, 10,000 x 20", trees(), synthetic(10_000), 1.5, 7),
        ("tree, 100,000 x 20", trees(), synthetic(100_000), 1.5, 3),
        ("100 trees, Wisconsin", forests(100), (wisconsin.X, wisconsin.y), 2, 7),
        ("10 trees, 10,000 x 20", forests(10), synthetic(10_000), 4, 5),
    ]
    print("| Fit | course_lib | scikit-learn | Ratio | Target |\n|---|---|---|---|---|")
    for name, models, (X, y), target, repeats in cases:
        with threadpool_limits(1):
            rounds = [[fit_time(model, X, y) for model in models] for _ in range(repeats)]
        ours, theirs = map(min, zip(*rounds))
        print(f"| {name} | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f} | {target} |")


if __name__ == "__main__":
    main()
