"""`start`, `progress` and `init`, as a user runs them."""

import json
import re
import zipfile

import pytest


def answer(path, name, code):
    notebook = json.loads(path.read_bytes())
    (cell,) = [cell for cell in notebook["cells"] if cell["id"] == name]
    cell["source"] = code
    path.write_text(json.dumps(notebook))


def test_start_never_overwrites(treecourse, tmp_path):
    folder = tmp_path / "το μάθημά μου"
    assert "15 notebooks copied" in treecourse("start", folder, "--no-launch")
    (folder / "a1_impurity.ipynb").write_text("my work")
    (folder / "01_impurity.ipynb").unlink()
    said = treecourse("start", folder, "--no-launch", "--lang", "el")
    assert "1 notebooks copied, 14 left" in said
    assert (folder / "a1_impurity.ipynb").read_text() == "my work"


def test_progress_shows_what_passes_and_what_is_next(treecourse, tmp_path):
    treecourse("start", "--no-launch", cwd=tmp_path)
    path = tmp_path / "my-course" / "a1_impurity.ipynb"
    answer(path, "hand_entropy", "def hand_entropy():\n    return 1.299")
    answer(path, "entropy", "def entropy(labels):\n    return 1")
    answer(path, "gini", "def gini(y):\n    return float(np.mean([a != b for a in y for b in y]))")
    (tmp_path / "my-course" / "a3_trees.ipynb").write_text("{")
    before = path.read_bytes()
    said = treecourse("progress", cwd=tmp_path)
    assert "a1_impurity: 2 of 3 pass" in said and "a2_gain: 0 of 5 pass" in said
    assert "  entropy: not yet" in said and "  gini: right" in said
    assert "a3_trees.ipynb: the file is not a Jupyter notebook" in said
    assert re.search(r"Next: entropy in \S+a1_impurity.ipynb \(see lesson 1\)", said)
    assert path.read_bytes() == before


def test_progress_speaks_the_copys_language_and_sees_the_learners_modules(treecourse, tmp_path):
    for language in ("el", "ru"):
        treecourse("start", "--no-launch", "--lang", language, cwd=tmp_path)
    (tmp_path / "my-course-el/mine.py").write_text("def hand_entropy(): return 1.299")
    answer(tmp_path / "my-course-el/a1_impurity.ipynb", "hand_entropy", "from mine import *")
    said = treecourse("progress", cwd=tmp_path)
    assert "a1_impurity: περνούν 1 από 3" in said and "treecourse progress my-course-ru" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["start", "x", "--lang", "xx"], "no language 'xx'; choose from en, el, ru"),
        (["init", "x", "--lang", "xx"], "no language 'xx'"),
        (["progress"], "no assignment in"),
        (["grade", "a2_gain", "--course", "x"], "x is not a course"),
    ],
)
def test_bad_input_names_its_cause_and_makes_nothing(treecourse, tmp_path, arguments, cause):
    assert cause in treecourse(*arguments, cwd=tmp_path, status=1)
    assert not list(tmp_path.iterdir())


def test_init_leaves_another_nbgrader_course_alone(treecourse, tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("mine")
    assert "another nbgrader course" in treecourse("init", tmp_path, status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["nbgrader_config.py"]


def test_init_again_keeps_everything_and_adds_a_language(treecourse, course):
    answer(course / "source/a1_impurity/a1_impurity.ipynb", "gini", "# mine")
    kept = [*course.glob("source/*/*"), course / "gradebook.db", course / "treecourse.toml"]
    before = [path.read_bytes() for path in kept]
    treecourse("init", course, "--lang", "el")
    assert [path.read_bytes() for path in kept] == before
    for handout, language in (("a2_gain.zip", "en"), ("el/a2_gain.zip", "el")):
        notebook = zipfile.ZipFile(course / "handouts" / handout).read("a2_gain/a2_gain.ipynb")
        assert json.loads(notebook)["metadata"]["treecourse"]["language"] == language
