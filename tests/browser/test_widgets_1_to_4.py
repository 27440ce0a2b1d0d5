"""Run lessons 1 and 4 in JupyterLab, and move their sliders as a reader would."""

import base64
import io
import shutil
from pathlib import Path

import numpy as np
from matplotlib.image import imread
from playwright.sync_api import expect

from course_lib import DecisionTreeClassifier
from course_lib.datasets import load_penguins
from course_lib.plots.growth import plot_growth
from course_lib.plots.impurity import plot_impurity
from course_lib.plots.splits import plot_threshold
from course_lib.plots.style import png

LESSONS = Path(__file__).parents[2] / "notebooks" / "en"
PATIENCE = 90_000
PICTURE = """image => {
    const canvas = new OffscreenCanvas(image.naturalWidth || 1, image.naturalHeight || 1);
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.convertToBlob().then(blob => new Promise(resolve => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result.split(",")[1]);
        reader.readAsDataURL(blob);
    }));
}"""


def run_lesson(page, url, name, n_toys):
    page.goto(f"{url}/tree/{name}")
    page.get_by_text("| Idle").wait_for()  # cells that run before the kernel is up are dropped
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    toys = page.locator(".widget-vbox")
    expect(toys).to_have_count(n_toys, timeout=PATIENCE)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=PATIENCE)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    return toys.all()


def drag(page, toy, share):
    """Drag the toy's first slider to this share of its length."""
    toy.locator(".noUi-handle").first.hover()
    track = toy.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"], steps=4)
    page.mouse.up()


def assert_shows(page, toy, figure):
    """Wait until the toy's picture is this figure, pixel for pixel."""
    wanted = imread(io.BytesIO(png(figure)))
    for _attempt in range(300):
        seen = imread(io.BytesIO(base64.b64decode(toy.locator("img").evaluate(PICTURE))))
        if np.array_equal(seen[..., :3], wanted[..., :3]):
            return
        page.wait_for_timeout(200)
    raise AssertionError(f"the picture does not follow the sliders: {toy.inner_text()!r}")


def test_the_impurity_toy(page, jupyter_lab, tmp_path):
    shutil.copy(LESSONS / "01_impurity.ipynb", tmp_path)
    with jupyter_lab(tmp_path) as url:
        (toy,) = run_lesson(page, url, "01_impurity.ipynb", n_toys=1)
        assert_shows(page, toy, plot_impurity(75, 2))
        drag(page, toy, 0.25)
        for _class in range(2):
            toy.locator(".noUi-handle").last.press("ArrowRight")
        assert_shows(page, toy, plot_impurity(25, 4))


def test_the_threshold_and_growth_toys(page, jupyter_lab, tmp_path):
    name = "04_numbers_and_many_values.ipynb"
    shutil.copy(LESSONS / name, tmp_path)
    birds = load_penguins().select("flipper_length_mm", "bill_length_mm")
    tree = DecisionTreeClassifier().fit(birds.X, birds.y, birds.feature_names)
    with jupyter_lab(tmp_path) as url:
        threshold, growth = run_lesson(page, url, name, n_toys=2)
        for share, value in [((206.5 - 172) / (231 - 172), 206.5), (1, 231.0)]:
            drag(page, threshold, share)
            assert_shows(page, threshold, plot_threshold(birds, "flipper_length_mm", value))
        assert_shows(page, growth, plot_growth(tree, birds, 0))
        drag(page, growth, 1)
        assert_shows(page, growth, plot_growth(tree, birds, 5))
