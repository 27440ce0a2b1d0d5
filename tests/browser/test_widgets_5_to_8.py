"""The toys of lessons 6 and 7, moved with the keyboard in a real JupyterLab."""

import base64
import shutil
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.image import imread

from course_lib import RandomForestClassifier
from course_lib.datasets import load_penguins
from course_lib.plots.forest import plot_vote
from course_lib.plots.overfitting import plot_depth_and_alpha
from course_lib.plots.style import png

ENGLISH = Path(__file__).parents[2] / "notebooks" / "en"
PICTURE = "img.widget-image"
TRAIN, VALIDATION = load_penguins("sex").select("bill_depth_mm", "flipper_length_mm").split(0.4)


def run_lesson(page, url, name):
    page.goto(f"{url}/tree/{name}")
    page.get_by_text("| Idle").wait_for()  # cells run before the kernel is up are dropped
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
    page.locator(PICTURE).wait_for()


def after(page, action):
    """Do something, and wait for the toy to draw a new picture."""
    old = page.locator(PICTURE).get_attribute("src")
    action()
    page.locator(f"{PICTURE}:not([src='{old}'])").wait_for()


def type_value(page, slider, value):
    readout = page.locator(".widget-slider", has_text=slider).locator(".widget-readout")
    readout.fill(value)
    after(page, lambda: readout.press("Enter"))


def assert_shows(page, figure):
    address = page.locator(PICTURE).evaluate(
        """async image => {
            await image.decode();
            const canvas = document.createElement("canvas");
            [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
            canvas.getContext("2d").drawImage(image, 0, 0);
            return canvas.toDataURL();
        }"""
    )
    shown = imread(BytesIO(base64.b64decode(address.split(",")[1])))
    np.testing.assert_allclose(shown, imread(BytesIO(png(figure))), atol=0.02)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_depth_and_alpha(page, jupyter_lab, tmp_path):
    shutil.copy(ENGLISH / "06_overfitting.ipynb", tmp_path)
    with jupyter_lab(tmp_path) as url:
        run_lesson(page, url, "06_overfitting.ipynb")
        assert_shows(page, plot_depth_and_alpha(TRAIN, VALIDATION, 12, 0))
        after(page, lambda: page.locator(".noUi-handle").first.press("ArrowLeft"))
        assert_shows(page, plot_depth_and_alpha(TRAIN, VALIDATION, 11, 0))
        type_value(page, "Alpha", "0.015")
        assert_shows(page, plot_depth_and_alpha(TRAIN, VALIDATION, 11, 0.015))


def test_adding_trees(page, jupyter_lab, tmp_path):
    shutil.copy(ENGLISH / "07_forests.ipynb", tmp_path)
    forest = RandomForestClassifier(50, random_state=0).fit(TRAIN.X, TRAIN.y)
    with jupyter_lab(tmp_path) as url:
        run_lesson(page, url, "07_forests.ipynb")
        assert_shows(page, plot_vote(forest, TRAIN, VALIDATION, 1))
        after(page, lambda: page.locator(".noUi-handle").press("ArrowRight"))
        assert_shows(page, plot_vote(forest, TRAIN, VALIDATION, 2))
        type_value(page, "Number of trees", "25")
        assert_shows(page, plot_vote(forest, TRAIN, VALIDATION, 25))
