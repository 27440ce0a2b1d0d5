"""Class shares against entropy and Gini impurity."""

import ipywidgets

from course_lib.language import _
from course_lib.plots.impurity import plot_impurity
from course_lib.widgets.toy import slider, toy


def impurity_toy() -> ipywidgets.VBox:
    """Change the first class's share and the number of classes, and watch both measures."""
    return toy(
        plot_impurity,
        percent=slider(_("First class (%)"), 0, 100, 75),
        n_classes=slider(_("Classes"), 2, 5, 2),
    )
