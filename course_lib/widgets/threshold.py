"""A threshold to drag across a column of numbers."""

import math
from functools import partial

import ipywidgets

from course_lib.dataset import Dataset
from course_lib.language import _
from course_lib.plots.splits import plot_threshold
from course_lib.widgets.toy import slider, toy


def threshold_toy(data: Dataset, name: str) -> ipywidgets.VBox:
    """Move the threshold on this column, and watch its Gini decrease."""
    x = data.column(name)
    if x.dtype.kind != "f" or x.min() == x.max():
        raise ValueError(f"column {name!r} has no thresholds: it needs two different numbers")
    low, high = float(x.min()), float(x.max())
    digits = 1 - math.floor(math.log10(high - low))  # enough for 10 to 100 steps, then halved
    step = 10.0**-digits / 2
    low, high, start = (step * round(v / step) for v in (low, high, low + (high - low) / 4))
    control = slider(_("Threshold"), low, high, start, step, digits=max(digits + 1, 0))
    return toy(partial(plot_threshold, data, name), threshold=control)
