"""The two kinds of chance in a forest: which rows a tree gets, and which columns a split gets."""

import numpy as np

from course_lib.tree import Labels


def bootstrap_indices(n: int, rng: np.random.Generator) -> np.ndarray:
    """n row numbers from 0 to n - 1, drawn with replacement."""
    return rng.integers(n, size=n)


def out_of_bag(n: int, indices: Labels) -> np.ndarray:
    """The row numbers from 0 to n - 1 that are not among `indices`."""
    return np.flatnonzero(np.bincount(indices, minlength=n) == 0)


def sample_features(n_features: int, m: int, rng: np.random.Generator) -> list[int]:
    """m different column numbers from 0 to n_features - 1."""
    return rng.permutation(n_features)[:m].tolist()
