"""Which columns matter, as bars."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from course_lib.language import shown
from course_lib.plots.style import MUTED, TRAINING, label_axes, new_figure


def plot_importances(
    importances: Mapping[str, np.ndarray], feature_names: Sequence[str], top: int = 12
) -> Figure:
    """A panel for each of {axis label: one number per column}.

    Every panel shows the `top` columns of the first one, in the same order.
    """
    order = np.argsort(next(iter(importances.values())), kind="stable")[-top:]
    figure = new_figure(min(3 + 3 * len(importances), 9.6), 1.2 + 0.35 * len(order))
    axes = figure.subplots(1, len(importances), sharey=True, squeeze=False)[0]
    for ax, (label, values) in zip(axes, importances.items()):
        bars = ax.barh(range(len(order)), np.asarray(values)[order], color=TRAINING)
        ax.bar_label(bars, fmt="{:z.2f}", padding=3)
        ax.axvline(0, color=MUTED, linewidth=0.8)
        ax.margins(x=0.2)
        ax.locator_params(axis="x", nbins=5)
        label_axes(ax, label)
    names = [shown(feature_names[column]) for column in order]
    axes[0].set_yticks(range(len(order)), names, parse_math=False)
    return figure
