"""What every toy is made of: some sliders, and a picture that follows them."""

from collections.abc import Callable

import ipywidgets
from matplotlib.figure import Figure

from course_lib.plots.style import png


def slider(
    label: str, low: float, high: float, value: float, step: float = 1, digits: int = 2
) -> ipywidgets.ValueWidget:
    """A slider for whole numbers if the step is an int, and for decimals if it is a float."""
    whole = isinstance(step, int)
    return (ipywidgets.IntSlider if whole else ipywidgets.FloatSlider)(
        description=label,
        min=low,
        max=high,
        value=value,
        step=step,
        readout_format="d" if whole else f".{digits}f",
        style={"description_width": "initial"},
        layout={"width": "36em", "max_width": "95%"},
    )


def toy(draw: Callable[..., Figure], **controls: ipywidgets.ValueWidget) -> ipywidgets.VBox:
    """The controls above `draw(name=value, ...)`, which is drawn again whenever one moves."""
    picture = ipywidgets.Image(format="png", layout={"max_width": "100%"})

    def redraw(_change: object = None) -> None:
        picture.value = png(draw(**{name: control.value for name, control in controls.items()}))

    for control in controls.values():
        control.observe(redraw, names="value")
    redraw()
    return ipywidgets.VBox([*controls.values(), picture], layout={"align_items": "flex-start"})
