"""One book, served under a sub-path with every other host blocked, as a reader uses it."""

import json
import math
import os
import re
import sys
import zipfile
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest
from playwright.sync_api import expect

from autograder.publishing.book.editions import built_in_edition
from autograder.publishing.book.lite import BrowserPython
from autograder.publishing.book.site import build_book
from autograder.publishing.lone import built_in_lesson
from autograder.publishing.sources import is_widget, lesson_names, notebook_names
from course_lib.language import languages
from tests.browser import firefox, pyodide
from tests.browser.lite import CELLS, PANEL, Notebook, serving, wait_for
from tests.classroom import A1, RIGHT

LESSON, OWN_TABLE = "01_impurity", "11_your_own_table"
# Greek has the longest words, and every edition has the same formulas, toys and links.
BESIDES_GREEK = {
    "en": ["00_start", LESSON, "10_boosting", OWN_TABLE, A1, "a8_case"],
    "ru": [LESSON, "07_forests", "12_glossary", A1],
}
SUB_PATH = "our courses/δέντρα"
ADDRESS = "https://example.org/trees"
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
RAW_MARKDOWN = re.compile(r"\$|\\\(|\*\*|`|\]\(")
PHONE = {"width": 390, "height": 844}
SMALLEST_SCALE = 0.45  # of a figure on that phone; its 10-point writing is then 7.5 pixels high
STORED_FILES = """(async () => {
    const result = (request) => new Promise((resolve) => {
        request.onsuccess = () => resolve(request.result);
    });
    const { name } = (await indexedDB.databases()).find((d) => d.name.includes("JupyterLite"));
    const storage = await result(indexedDB.open(name));
    const files = await result(storage.transaction("files").objectStore("files").getAll());
    storage.close();
    return JSON.stringify(files);
})()"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def folder(browser, root):
    """Asks for the browser so that the book is not built where there is none."""
    names = set(notebook_names())
    editions = [
        built_in_edition(code, without=names - set(BESIDES_GREEK.get(code, names)))
        for code in ("en", "el", "ru")
    ]
    python = BrowserPython(pyodide.FOLDER if pyodide.FOLDER.exists() else None)
    return build_book(root / SUB_PATH, editions, python, ADDRESS, draft=True).parent


@pytest.fixture(scope="module")
def site(root, folder):
    with serving(root) as address:
        yield f"{address}/{quote(SUB_PATH)}"


@pytest.fixture
def reader(page, blocked_requests):
    """A page on which no script may fail, no file be missing and no other host be asked."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    yield page
    assert faults + blocked_requests == []


@pytest.fixture
def in_browser(page, site, blocked_requests):
    """Opens a notebook from its page. Its Python may ask no other host for anything."""
    pyodide.folder()

    def open_notebook(language, name):
        page.goto(f"{site}/{language}/{name}.html")
        page.click(".buttons a.button")
        page.wait_for_url("**/lite/**")
        return Notebook(page)

    yield open_notebook
    assert blocked_requests == []


def values(page, selector, expression):
    return page.locator(selector).evaluate_all(f"all => all.map(element => {expression})")


def test_every_page_is_whole_and_light_on_a_phone(reader, site, root):
    sizes = []
    reader.on("response", lambda response: sizes.append(int(response.headers["content-length"])))
    reader.set_viewport_size(PHONE)
    for name in ["index", "search", *notebook_names()]:
        sizes.clear()
        reader.goto(f"{site}/el/{name}.html")
        reader.evaluate("window.MathJax?.startup?.promise.then(() => document.fonts.ready)")
        assert sum(sizes) < 1_500_000, name
        values(reader, "article details", "element.open = true")

        formulas = reader.locator("article .math").count()
        assert reader.locator("article .math mjx-container").count() == formulas, name
        assert reader.locator("mjx-merror").count() == 0, name
        prose = reader.locator("article :is(p, summary):not(:has(code))").all_inner_texts()
        assert [text for text in prose if RAW_MARKDOWN.search(text)] == []
        assert set(
            values(reader, ".highlight :is(.mf, .mi)", "element.getClientRects().length")
        ) <= {1}
        if name in lesson_names():
            assert_nothing_of_the_lesson_is_missing(reader, name)
        assert_nothing_is_cut_without_a_cue(reader)
        assert_links_lead_somewhere(reader, root)


def assert_nothing_of_the_lesson_is_missing(page, name):
    cells = built_in_lesson(name, "el").cells
    page.locator("article img").evaluate_all(
        "all => Promise.all(all.map(image => { image.loading = 'eager'; return image.decode(); }))"
    )
    assert (
        min(values(page, "article img", "element.width / element.naturalWidth"), default=1)
        > SMALLEST_SCALE
    )
    alts = [cell.metadata.alt for cell in cells if "alt" in cell.metadata and not is_widget(cell)]
    assert values(page, ".cell_output img", "element.alt") == alts
    numbers = values(page, ".toy img", "element.alt")
    assert len(numbers) == sum(map(is_widget, cells))
    assert all(re.search(r"\d", text) for text in numbers)
    english = "".join(cell.source for cell in built_in_lesson(name, "en").cells)
    assert page.locator(".guess").count() == english.count("**Predict.**"), name
    has_problems = name not in ("00_start", "12_glossary")
    assert page.locator(".practice .task").count() == has_problems, name


def assert_nothing_is_cut_without_a_cue(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url
    cut = page.locator("article *:not(mjx-assistive-mml)").evaluate_all(
        """all => all.filter(box => getComputedStyle(box).overflowX !== "visible"
                                 && box.scrollWidth > box.clientWidth + 1
                                 && !box.nextElementSibling?.matches(".scroll-cue:not([hidden])"))
                     .map(box => box.innerText)"""
    )
    assert cut == [], page.url


def assert_links_lead_somewhere(page, root):
    for link in map(urlsplit, set(values(page, "a[href]", "element.href"))):
        if link.hostname == "127.0.0.1":
            target = (root / unquote(link.path[1:])).read_bytes()
            assert not link.fragment or f'id="{unquote(link.fragment)}"'.encode() in target, link


def serious_findings(page):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no axe-core; make test fetches it")
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [finding for finding in found if finding["impact"] in ("serious", "critical")]
    return [
        (each["id"], node["target"], node["failureSummary"])
        for each in serious
        for node in each["nodes"][:3]
    ]


@pytest.mark.parametrize(
    ("colours", "size"), [("light", {"width": 1400, "height": 900}), ("dark", PHONE)]
)
def test_no_kind_of_page_has_a_serious_fault_of_accessibility(reader, site, colours, size):
    reader.emulate_media(color_scheme=colours)
    reader.set_viewport_size(size)
    found = []
    for name in [f"en/{LESSON}", f"ru/{A1}", "en/search", "el/index", "index"]:
        reader.goto(f"{site}/{name}.html?q=entropy")
        reader.evaluate("window.MathJax?.startup?.promise")
        values(reader, "article details", "element.open = true")
        if LESSON in name:
            answer(reader, "9")
        found += serious_findings(reader)
    assert found == []


def test_front_page_leads_in_and_then_shows_where_to_go_on(reader, site, root):
    reader.set_viewport_size(PHONE)
    reader.goto(f"{site}/")
    assert reader.locator("h2").all_inner_texts() == ["Read", "Work in the browser", "Install"]
    assert reader.locator("img").evaluate("image => image.naturalWidth") > 0
    expect(reader.locator("pre").last).to_contain_text(f"git clone {ADDRESS}")
    assert_links_lead_somewhere(reader, root)
    offer = reader.locator(".go-on:visible")
    expect(offer).to_have_count(0)

    reader.get_by_text("Start reading").click()
    reader.click("label.nav-overlay-icon")
    reader.click(f".sidebar-tree a[href='{LESSON}.html']")
    scroll_to(reader, "Gini-impurity")
    reader.goto(f"{site}/")
    offer.get_by_text("Lesson 1: Impurity").click()
    expect(reader.locator(":target > h2")).to_contain_text("Gini impurity")

    reader.check(".finished input")
    reader.goto(f"{site}/ru/index.html")
    expect(offer.locator("a")).to_have_attribute("href", f"./{A1}.html")
    expect(offer).to_contain_text("1 из 4")
    assert values(reader, "article a.done", "element.getAttribute('href')") == [f"{LESSON}.html"]
    reader.on("dialog", lambda dialog: dialog.accept())
    offer.locator("button").click()
    expect(offer).to_have_count(0)


def scroll_to(page, anchor):
    page.wait_for_url(f"**/{LESSON}.html")
    page.evaluate("MathJax.startup.promise")
    page.evaluate(f"document.getElementById('{anchor}').scrollIntoView({{ behavior: 'instant' }})")
    wait_for(page, "document.querySelector('.languages a').hash", 20)


def heading_of(language, number):
    text = "\n".join(cell.source for cell in built_in_lesson(LESSON, language).cells)
    return re.findall("^## (.*)", text, re.MULTILINE)[number]


def test_language_switch_keeps_the_section_and_is_reached_from_it(reader, site):
    reader.set_viewport_size(PHONE)
    reader.goto(f"{site}/en/{LESSON}.html")
    scroll_to(reader, "The-base-of-the-logarithm")
    for language in ("el", "ru", "en"):
        reader.click("label.nav-overlay-icon")
        reader.click(f".sidebar-drawer .languages a[lang={language}]")
        anchor = quote(heading_of(language, 3).replace(" ", "-"))  # as Jupyter writes it
        reader.wait_for_url(f"**/{language}/{LESSON}.html#{anchor}")
        reader.evaluate("MathJax.startup.promise")
        expect(reader.locator(":target > h2")).to_be_in_viewport()
        labels = " ".join(
            values(reader, "[title], [aria-label]", "element.title + element.ariaLabel")
        )
        assert language == "en" or not re.search("Toggle|Link to|Search", labels)


def answer(page, text):
    page.fill(".practice .number input", text)
    page.keyboard.press("Enter")
    return page.inner_text(".reply")


def entropy_asked(page, base):
    counts = [int(cell) for cell in page.locator(".practice td").all_inner_texts()[1:]]
    return sum(n / sum(counts) * math.log(sum(counts) / n, base) for n in counts if n)


def test_problem_is_marked_on_the_page_with_its_mistake_and_its_working(reader, site):
    reader.goto(f"{site}/en/{LESSON}.html")
    for typed in ["", "<b>1</b>", "1/0", "0x10", "1/2/3"]:
        assert answer(reader, typed).startswith("That is not a number")
    first = entropy_asked(reader, 2)
    reply = answer(reader, f"{entropy_asked(reader, math.e):.3f}")
    assert reply.startswith("Not right") and "nats" in reply and f"{first:.4f}" in reply
    expect(reader.locator(".reply a")).to_have_attribute("href", "#The-base-of-the-logarithm")

    for written in ["{:.2f}", "{:.1%}", "{:.4f} / 1"]:
        reader.click(".another")
        assert entropy_asked(reader, 2) != first
        typed = written.format(entropy_asked(reader, 2)).replace(".", ",")
        assert answer(reader, typed).startswith(f"Right: {typed}.")

    reader.goto(f"{site}/el/{LESSON}.html")
    assert values(reader, ".topics button", "element.matches('.done')")[:2] == [True, False]
    topics = json.loads(reader.get_attribute(".practice", "data-problems"))
    place = next(n for n, topic in enumerate(topics) if topic["drawn"][0]["options"])
    asked = topics[place]["drawn"][0]
    reader.locator(".topics button").nth(place).click()
    reader.check(f".practice input[value='{asked['wrong'][0]['low']}']")
    reader.click(".practice [type=submit]")
    expect(reader.locator(".reply .advice")).to_have_text(asked["wrong"][0]["advice"])


def test_result_stays_folded_until_the_reader_has_guessed(reader, site):
    reader.goto(f"{site}/en/{LESSON}.html")
    guess, result = (
        reader.locator(".guess input").nth(1),
        reader.locator(".tag_reveal details pre").first,
    )
    expect(result).to_be_hidden()
    guess.fill("<i>less</i>")
    guess.press("Enter")
    expect(result).to_be_visible()
    expect(result).to_contain_text("0.885")
    reader.reload()
    assert values(reader, ".guess input", "element.readOnly && element.value") == [
        False,
        "<i>less</i>",
        False,
    ]


def test_toy_follows_mouse_keyboard_and_touch(reader, site):
    frames = []
    reader.on("request", lambda request: "/frames/" in request.url and frames.append(request.url))
    reader.goto(f"{site}/en/{LESSON}.html")
    assert len(frames) <= 1
    share, classes = reader.locator(".toy input").all()
    numbers, picture = reader.locator(".toy output"), reader.locator(".toy img")
    pictures = set()

    def expect_to_see(entropy, gini):
        expect(numbers).to_have_text(f"entropy: {entropy} bits Gini impurity: {gini}")
        picture.scroll_into_view_if_needed()
        picture.evaluate("image => image.decode()")
        pictures.add(picture.get_attribute("src"))

    expect_to_see("0.811", "0.375")  # shares of 3/4 and 1/4
    classes.press("End")
    expect(classes).to_have_attribute("aria-valuetext", "5")
    expect_to_see("1.311", "0.422")  # 3/4, and 1/16 four times
    share.click(position={"x": 3, "y": 16})
    expect_to_see("2.000", "0.750")  # four equal classes

    box = share.bounding_box()
    finger = {"x": box["x"] + box["width"] - 3, "y": box["y"] + 16}
    screen = reader.context.new_cdp_session(reader)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect_to_see("0.000", "0.000")  # one class
    assert len(pictures) == 4


@pytest.mark.parametrize(
    ("language", "typed", "lesson", "heading"),
    [
        ("en", "AdaBoost", "10_boosting", "AdaBoost"),
        ("en", "ada boost", "10_boosting", "AdaBoost"),
        ("en", "logarithms", LESSON, "logarithm"),
        ("en", "what is entrpy?", LESSON, "Entropy"),
        ("el", "εντροπια", LESSON, "εντροπία"),
        ("el", "ΕΝΤΡΟΠΙΑΣ", LESSON, "εντροπία"),
        ("el", "κλαδεμα", "06b_pruning", "λάδεμα"),
        ("ru", "энтропии", LESSON, "Энтропия"),
        ("ru", "бутстрэп", "07_forests", "Бутстреп"),
    ],
)
def test_search_lands_on_the_lessons_section(reader, site, language, typed, lesson, heading):
    reader.goto(f"{site}/{language}/index.html")
    reader.fill("input.sidebar-search", typed)
    reader.keyboard.press("Enter")
    reader.wait_for_url("**/search.html*")
    is_assignment = values(reader, ".found a", "element.getAttribute('href').startsWith('a')")
    assert is_assignment == sorted(is_assignment)
    expect(reader.locator(".found mark").first).to_be_visible()
    first = reader.locator(".found a").first
    expect(first).to_contain_text(heading)
    target = unquote(first.get_attribute("href"))
    assert target == f"{lesson}.html#{first.inner_text().replace(' ', '-')}"


def test_search_for_what_is_not_there_says_so(reader, site):
    reader.goto(f"{site}/en/search.html?q={quote('<img src=x> zebra')}")
    expect(reader.locator(".search-summary")).to_have_text("No section has all these words.")


def test_site_has_every_notebook_and_no_answer(folder):
    folders = {path.name for path in folder.iterdir() if path.is_dir()}
    assert folders == {*languages(), "lite", "mathjax"}
    with zipfile.ZipFile(folder / "el/notebooks.zip") as archive:
        assert sorted(archive.namelist()) == [f"{name}.ipynb" for name in notebook_names()]
    notebooks = list(folder.rglob("files/*/*.ipynb"))
    assert len(notebooks) > len(notebook_names())
    for path in [*notebooks, *folder.glob("*/*.html"), *folder.glob("*/_static/sections.js")]:
        text = path.read_text(encoding="utf-8")
        assert not re.search("BEGIN SOLUTION|HIDDEN TESTS|Rubric|constant positive factor", text)


def test_assignment_is_solved_in_the_browser_and_graded(page, site, in_browser, mark):
    page.set_viewport_size({"width": 1000, "height": 6000})  # so that every cell is drawn
    notebook = in_browser("en", A1)
    page.click(".jp-InputPlaceholder .jp-Placeholder-content")
    expect(page.get_by_text("_treecourse_set_up")).to_have_count(0)

    page.locator(".cm-content", has_text="def entropy").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(RIGHT["entropy"].replace("log2", "log"))
    notebook.write("def gini", "def gini(labels):\n    return gini(labels)")
    shown = notebook.run_all()
    assert "the entropy in nats" in shown and "keeps calling itself" in shown and "0 of 8" in shown
    assert "press “Download”" in shown and "Colab" not in shown
    with page.context.expect_page() as opened:
        page.locator(".jp-OutputArea a", has_text="The base of the logarithm").first.click()
    opened.value.wait_for_url(f"{site}/en/{LESSON}.html#The-base-of-the-logarithm")
    opened.value.close()
    assert page.evaluate(f"memory.get('done {A1}')") is None

    notebook.write("def gini", "def gini(labels):\n    while True:\n        pass")
    notebook.write("summary()", "pass  # summary()")
    notebook.write("if ready(", "pass")
    assert "gini: stopped" in notebook.run_all()

    notebook.write("summary()", "summary()")
    for name, code in RIGHT.items():
        notebook.write(f"def {name}", code)
    assert "8 of 8" in notebook.run_all()
    wait_for(page, f"memory.get('done {A1}')", 20)

    wait_for(page, f"(await {STORED_FILES}).includes('8 of 8')", 60)  # nobody presses Save
    page.context.route("**/pyodide.mjs", lambda route: route.abort())  # it is not needed again
    page.reload()
    with page.expect_download() as download:
        notebook.press("download")
    assert download.value.suggested_filename == f"{A1}.ipynb"
    assessment = mark(download.value.path().read_bytes())
    assert [assessment.scores[f"test_{name}"] for name in RIGHT] == [1, 4, 3]
    assert assessment.concerns == []


def test_reader_brings_a_table_to_lesson_11_and_gets_out_of_an_endless_loop(
    page, in_browser, tmp_path
):
    rows = [f"{n % 17};{n * 7 % 11};{'ψηλό' if n % 17 > 8 else 'χαμηλό'}" for n in range(80)]
    table = tmp_path / "τα φυτά.csv"
    table.write_text("\n".join(["water;pot;height", *rows]), "cp1253")
    notebook = in_browser("en", OWN_TABLE)

    notebook.write("table = read_table(", "while True:\n    pass  # table = read_table(")
    notebook.press("run")
    wait_for(page, f"{CELLS}[0].execution_count")
    page.get_by_title("Interrupt the kernel").click()
    notebook.wait_for_advice("busy")
    notebook.press("restart")
    notebook.wait_for_advice("restarted")

    page.set_input_files("#book-bar input", table)
    notebook.wait_for_advice("added")
    reading = f"table = read_table('{table.name}', target='height', encoding='cp1253')"
    notebook.write("table = read_table(", reading)
    notebook.write("leaks = ", "leaks = doubted = []\nknown, test = unchecked, locked")
    notebook.write("tree.explain(", "print(tree)\nimport ipywidgets\nipywidgets.IntSlider(7)")
    shown = notebook.run_all()
    assert "water <= 8.5" in shown and "ψηλό" in shown and "IntSlider(value=7)" in shown


def test_learner_draws_a_case_and_has_it_judged(in_browser):
    notebook = in_browser("en", "a8_case")
    notebook.write("def case_number", "def case_number():\n    return 987654")
    notebook.write("def predict_new", "def predict_new(past, new):\n    return [0] * len(new)")
    shown = notebook.run_all()
    assert "case 987654" in shown and re.search(r"predict_new +0 / 4", shown)


def test_python_that_cannot_be_fetched_is_reported_and_the_notebook_can_be_read(page, site):
    page.context.route("**/pyodide.mjs", lambda route: route.abort())
    page.set_viewport_size({"width": 1200, "height": 2500})
    page.goto(f"{site}/lite/notebooks/index.html?path=ru/{LESSON}.ipynb")
    page.wait_for_selector("#book-bar .warning")
    assert page.inner_text("#book-bar .warning").startswith("Не удалось загрузить")
    page.wait_for_selector(".jp-RenderedImage img")
    assert page.locator("#main").bounding_box()["y"] == pytest.approx(
        page.locator("#book-bar").bounding_box()["height"], abs=1
    )
    assert serious_findings(page) == []

    later = "new Promise((resolve) => setTimeout(resolve, 10 * n))"
    saves = f"[...Array(12).keys()].map((n) => {later}.then(() => {PANEL}.context.save()))"
    page.evaluate(f"void Promise.all({saves}).then(() => {{ window.isSaved = true; }})")
    wait_for(page, "window.isSaved || document.querySelector('.jp-Dialog')")
    expect(page.get_by_text("File Changed")).to_have_count(0)


def test_main_path_in_firefox(site, tmp_path):
    pyodide.folder()
    with firefox.launch(tmp_path) as browser:
        page = browser.new_page()

        def text(selector):
            return page.evaluate(f"document.querySelector('{selector}').textContent")

        def follow(selector, to):
            page.follow(selector)
            assert to in page.evaluate("location.href")

        page.goto(f"{site}/en/search.html?q=logarithms")
        follow(".found a", f"{LESSON}.html")
        page.evaluate("MathJax.startup.promise")
        follow(".languages a[lang=ru]", "/ru/")
        wait_for(page, "document.querySelector(':target > h2')", 20)
        assert text(":target > h2").startswith(heading_of("ru", 3))

        page.evaluate("MathJax.startup.promise")
        page.evaluate("document.querySelector('.toy input').focus()")
        page.press("ArrowRight")
        assert "0.000" in text(".toy output")  # one class
        page.click(".practice .number input")
        for key in ["9", "Enter"]:
            page.press(key)
        assert "log2" in text(".working")
        page.click(".finished input")
        assert page.evaluate(f"memory.get('done {LESSON}')")

        page.goto(f"{site}/")
        follow(".go-on:not([hidden]) a", f"/ru/{A1}.html")
        assert browser.errors == []
        follow(".buttons a.button", "/lite/")
        notebook = Notebook(page)
        for name, code in RIGHT.items():
            notebook.write(f"def {name}", code)
        notebook.run_all()
        wait_for(page, f"memory.get('done {A1}')", 20)
