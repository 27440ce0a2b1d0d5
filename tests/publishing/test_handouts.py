"""A handout works alone, with this package out of reach, and gives nothing away."""

import json
import pickle
import re
import shutil
from pathlib import Path

import pytest

import autograder
from autograder.assignment.course import Course
from autograder.exercises import ASSIGNMENTS, EXERCISES, NAMES
from autograder.exercises.catalogue import Keys
from autograder.problems.topics import TOPICS
from autograder.publishing.libraries import importable
from tests.alone import carried_files, cell_results, code_cells, functions_in, run_cells

NATS = """def entropy(y):
    return -sum(n / len(y) * math.log(n / len(y)) for n in Counter(y).values())"""


def handout(course, name="a1_impurity"):
    return code_cells(course / "handouts" / f"{name}.ipynb")


def model_answers(course, name):
    cells = code_cells(course / "source" / name / f"{name}.ipynb")
    return {cell: code for cell, code in cells.items() if "BEGIN SOLUTION" in code}


@pytest.fixture(scope="module")
def shown(shared_course, tmp_path_factory):
    """What each assignment shows alone in a folder: run untouched, and then again solved."""
    found = {}
    for name in ASSIGNMENTS:
        folder, blank = tmp_path_factory.mktemp("alone"), handout(shared_course, name)
        solved = blank | model_answers(shared_course, name)
        outputs = run_cells([*blank.values(), *solved.values()], folder)
        assert not list(folder.iterdir())
        found[name] = dict(zip(blank, outputs)), dict(zip(solved, outputs[len(blank) :]))
    return found


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_run_all_reaches_the_summary_untouched_and_solved(shown, shared_course, name):
    untouched, solved = shown[name]
    for exercise in model_answers(shared_course, name):
        assert f"{exercise}: not started" in untouched[f"test_{exercise}"]
        assert f"{exercise}: right" in solved[f"test_{exercise}"]
    assert "Your code earns 0 of" in untouched["summary"]
    assert re.search(r"Your code earns (\d+) of \1 points", solved["summary"])
    assert "your written answer" in solved["summary"]
    assert f"hand in {name}.ipynb" in solved["summary"]


def test_the_real_data_bears_out_each_closing_sentence(shown):
    def numbers(name):
        *_others, real_data, _summary = shown[name][1].values()
        return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", real_data)]

    h1, g1, h2, g2, h3, g3 = numbers("a1_impurity")
    assert h2 > h1 > h3 == 0 == g3 < g1 < g2
    island, island_ratio, sex, sex_ratio, row, row_ratio = numbers("a2_gain")
    assert row > island > sex and island_ratio > row_ratio > sex_ratio
    full_leaves, full, pruned_leaves, pruned = numbers("a4_pruning")
    assert pruned_leaves < full_leaves and pruned > full
    tree, forest, _out_of_bag = numbers("a5_forest")
    assert forest > tree


def test_cells_out_of_order_and_misspelt_names_get_a_sentence(shared_course, tmp_path):
    cells = handout(shared_course, "a2_gain")
    misspelt = cells["gini_decrease"].replace("gini_decrease", "gini_decrese")
    before_set_up = [code for cell, code in cells.items() if cell != "set-up"]
    after = [
        "del gini_decrease, gain_ratio",
        misspelt,
        cells["test_gini_decrease"],
        cells["test_gain_ratio"],
        "best_attribute([[0]], [0])",
        "def information_gain(parent, children)\n    return 0",
    ]
    said = run_cells([*before_set_up, cells["set-up"], *after], tmp_path)
    assert set(said[: len(before_set_up)]) == {
        "",
        "Nothing is set up yet. Run the first code cell, then your own cells.\n",
    }
    *_others, renamed, not_run, unfinished, syntax = said
    assert "gini_decrese. If that is it, rename it gini_decrease" in renamed
    assert "Run the cell that has `def gain_ratio`" in not_run
    assert "still has `raise NotImplementedError()`" in unfinished
    assert "expected ':'" in syntax


def test_it_is_the_same_beside_an_installed_package_and_links_to_a_lesson(shared_course, tmp_path):
    shutil.copytree(shared_course / "handouts" / "lessons", tmp_path / "lessons")
    cells = handout(shared_course)
    said = run_cells(
        [
            "import autograder.exercises, course_lib.textbook",
            cells["set-up"],
            NATS,
            cells["test_entropy"],
            "from autograder import solution; solution('entropy')",
            "try: check(entropy)\nexcept AssertionError as e: print(e.diagnosis, e.working)",
            "from autograder import practice; problem = practice('gain', seed=1)",
            "set_language('ru'); check(entropy)",
        ],
        tmp_path,
        installed=True,
    )
    *_set_up, feedback, solution, raised, problem, russian = said
    assert "entropy in nats" in feedback
    assert "(lessons/01_impurity.ipynb#The-base-of-the-logarithm)" in feedback
    assert solution == "A handout holds no solutions. The hints are there to help.\n"
    assert raised.startswith("['natural logarithm'] ") and "log2" in raised
    assert "information gain" in problem
    assert "Основание логарифма" in russian


EVERY_TEXT = """
from autograder import practice
for language in ("el", "ru"):
    set_language(language)
    for topic in {topics}:
        problem = practice(topic, seed=1)
        for number in (0, 1, 2, 3, 0.5):
            problem.answer(number)
    for name in {exercises}:
        for value in (0, None, [0], (0, 0.5)):
            exec(f"def {{name}}(*arguments): return {{value}}")
            try:
                check(globals()[name])
            except AssertionError as error:
                print(error, error.working)
"""


@pytest.mark.parametrize("name", ["a2_gain", "a6_boosting"])
def test_its_cut_down_translations_say_all_that_the_whole_ones_do(shared_course, tmp_path, name):
    topics = list(TOPICS) if name == "a2_gain" else []
    everything = EVERY_TEXT.format(topics=topics, exercises=NAMES[name])
    whole = Path(autograder.__file__).with_name("locale")
    put_back = f"import shutil, sys; shutil.copytree({str(whole)!r}, "
    put_back += "sys._treecourse.name + '/autograder/locale', dirs_exist_ok=True);"
    set_up = handout(shared_course, name)["set-up"]
    set_up, _call, imports = set_up.rpartition('")\n')
    carried, complete = (
        run_cells([set_up + '")', between, imports, everything], tmp_path)[-1]
        for between in ("", put_back)
    )
    assert carried == complete
    assert len(re.findall("[α-ω]", carried)) > 2000 < len(re.findall("[а-я]", carried))


def test_a_package_that_marking_lacks_is_named_at_check(shared_course, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    for path in ("elsewhere/only_here.py", "mine.py"):
        (tmp_path / path).write_text("def half(): return 0.5")
    gini = (
        "def gini(y):\n    {}\n    return 1 - sum((n / len(y)) ** 2 for n in Counter(y).values())"
    )
    cells = [handout(shared_course)["set-up"], "import sys; sys.path += ['', 'elsewhere']"]
    cells += ["from only_here import half\ndef helper(): half()"]
    for line in ("helper()", "import pandas", "import mine, statistics"):
        cells.append(gini.format(line) + "\ncheck(gini); summary()")
    lacking, unpromised, own = run_cells(cells, tmp_path)[3:]
    assert "This needs only_here, which marking will lack" in lacking
    assert "gini: right" in unpromised and "This uses pandas" in unpromised
    assert "gini: right" in own and "This uses" not in own


def test_the_zip_has_the_notebook_and_packages_that_work_without_it(shared_course, tmp_path):
    shutil.unpack_archive(shared_course / "handouts" / "a2_gain.zip", tmp_path)
    copies = [tmp_path / "a2_gain", shared_course / "handouts", shared_course / "release/a2_gain"]
    assert len({(folder / "a2_gain.ipynb").read_bytes() for folder in copies}) == 1
    cells = ["from course_lib import entropy; from autograder import check; print(entropy([0, 1]))"]
    lesson = code_cells(shared_course / "handouts/lessons/02_choosing_a_split.ipynb")
    assert run_cells(cells, tmp_path / "a2_gain") == ["1.0\n"]
    assert "0.459\n" in "".join(run_cells(lesson.values(), tmp_path / "a2_gain"))


def test_a_lesson_carries_only_what_it_calls(shared_course):
    lesson = code_cells(shared_course / "handouts/lessons/01_impurity.ipynb")
    files = carried_files(lesson["set-up"])
    assert functions_in(files) & set(EXERCISES) == {"entropy", "gini"}
    assert not [path for path in files if "wisconsin" in path or "forest.py" in path]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_stand_in_loads_where_the_work_is_marked(shared_course, name, tmp_path):
    """If it did not, a wrong helper would cost its callers' points too."""
    assignment = Course.open(shared_course).assignment(name)
    for path, content in importable(assignment).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    helpers = {helper for e in assignment.exercises for helper in Keys().key(e).helpers}
    sources = [source for helper in helpers if (source := Keys().stand_in(helper))]
    run_cells(["import sys; sys.path.append('')", *sources], tmp_path)


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("import sys; sys.version_info = (3, 10, 0)", "needs Python 3.11 or newer"),
        ("import sys; sys.modules['numpy'] = None", "run %pip install numpy in a new cell"),
        ("import tempfile; tempfile.tempdir = 'absent'", "could not write its files"),
    ],
)
def test_a_set_up_that_cannot_run_says_why_in_a_sentence(shared_course, tmp_path, before, cause):
    goes_on, said = cell_results([before, handout(shared_course)["set-up"]], tmp_path)[1]
    assert not goes_on and cause in said and len(said) < 200


def test_a_set_up_needs_no_lzma_and_practice_waits_for_it(shared_course, tmp_path):
    cells = code_cells(shared_course / "handouts/lessons/01_impurity.ipynb")
    practice = next(code for code in cells.values() if "import practice" in code)
    no_lzma = "import sys; sys.modules['lzma'] = sys.modules['_lzma'] = None"
    _, early, set_up, late = run_cells([no_lzma, practice, cells["set-up"], practice], tmp_path)
    assert early.startswith("Nothing is set up yet") and set_up.startswith("The set-up is done")
    assert "Nothing is set up" not in late


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_set_up_cell_is_folded_and_small(shared_course, name):
    cells = json.loads((shared_course / "handouts" / f"{name}.ipynb").read_bytes())["cells"]
    first = next(cell for cell in cells if cell["cell_type"] == "code")
    assert first["metadata"]["jupyter"] == {"source_hidden": True}
    assert len("".join(first["source"]).encode()) < 600_000


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_it_holds_no_solution_of_this_or_a_later_assignment(shared_course, name):
    later = [other for other in ASSIGNMENTS if other >= name]
    secret = [EXERCISES[e] for other in later for e in model_answers(shared_course, other)]
    files = carried_files(handout(shared_course, name)["set-up"])
    defined = functions_in(files)
    assert "check" in defined
    assert not defined & {exercise.name for exercise in secret}
    notebook = (shared_course / "handouts" / f"{name}.ipynb").read_bytes()
    everything = b"".join([notebook, *files.values()]).decode(errors="replace")
    for exercise in secret:
        assert exercise.body().strip() not in everything, exercise.name
    assert "Model answer" not in everything and "Rubric" not in everything


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_it_holds_no_hidden_case_and_no_seed(shared_course, name):
    seed = str(Course.open(shared_course).seed)
    files = carried_files(handout(shared_course, name)["set-up"])
    notebook = (shared_course / "handouts" / f"{name}.ipynb").read_bytes()
    everything = b"".join([notebook, *files.values()])
    assert seed.encode() not in everything
    assert int(seed).to_bytes(8, "little").rstrip(b"\0") not in everything
    carried = pickle.loads(files["autograder/setting.pickle"]).keys
    assert set(model_answers(shared_course, name)) <= set(carried.names) <= set(EXERCISES)
    for exercise in model_answers(shared_course, name):
        visible = [c.args for c in Keys(int(seed)).key(exercise).cases if not c.hidden]
        assert [case.args for case in carried.key(exercise).cases] == visible
