"""What `check` and `summary` say in a published handout, run in a real IPython shell."""

import json
import re

import pytest

from tests.alone import cell_results, code_cells
from tests.classroom import Instructor
from tests.exercises.answering import source

A1 = "a1_impurity"
RIGHT, NATS = source("entropy", (0,)), source("entropy", (0, "log2", "log"))
GAIN = source("information_gain", (0,))


def shown(course, name, folder, *cells):
    """What each of the cells shows, after the set-up."""
    set_up = code_cells(course / "release" / name / f"{name}.ipynb")["set-up"]
    return [text for _goes_on, text in cell_results([set_up, *cells], folder)[1:]]


@pytest.mark.parametrize(
    "edit", [RIGHT + "    return (", RIGHT.replace("labels)", "labels=nil)", 1)]
)
def test_an_edit_that_did_not_load_is_not_vouched_for(shared_course, tmp_path, edit):
    cells = [RIGHT, "check(entropy)", edit, "check(entropy)", "summary()", RIGHT, "check(entropy)"]
    _, before, _, after, summary, _, mended = shown(shared_course, A1, tmp_path, *cells)
    assert ": right (" in before and ": right (" in mended
    assert "Your last edit of entropy did not load" in after
    assert re.search(r"\n  entropy +0 / \d+ +not checked", summary)


def test_summary_promises_more_only_where_a_wrong_helper_is_called(shared_course, tmp_path):
    gini = source("gini_decrease", "return 0.5 - sum(gini(child) for child in children)")
    cells = [GAIN, "summary()", "def information_gain(parent, children): return 0"]
    cells += [source("gain_ratio", (0,)), gini, "summary()"]
    _, sound, *_, spoilt = shown(shared_course, "a2_gain", tmp_path, *cells)
    assert "at least" not in sound and "may earn more" not in sound
    assert "Your code earns at least" in spoilt
    assert re.findall(r"(\w+) may earn more", spoilt) == ["gain_ratio"]


def test_summary_names_a_written_answer_by_its_heading(shared_course, tmp_path):
    (summary,) = shown(shared_course, A1, tmp_path, "summary()")
    (title,) = re.findall(r"\n  (.+?) +\? / \d+ +your written answer", summary)
    handout = json.loads((shared_course / "release" / A1 / f"{A1}.ipynb").read_bytes())
    assert any(f"# {title}" in "".join(cell["source"]) for cell in handout["cells"])


def test_an_interrupt_names_the_loop_and_shows_no_traceback(shared_course, tmp_path):
    code = "def gini(labels):\n    while labels:\n        raise KeyboardInterrupt"
    _, text = shown(shared_course, A1, tmp_path, code, "check(gini)")
    assert text.splitlines() == [
        "gini: you stopped the check.",
        "  It was going round this loop.",
        "  Look at line 2:  while labels:",
    ]


def test_long_feedback_is_broken_between_words(shared_course, tmp_path):
    words = [f"well-known{n}" for n in range(12)]
    code = f"def gini(labels):\n    raise ValueError({' '.join(words)!r})"
    _, text = shown(shared_course, A1, tmp_path, code, "check(gini)")
    message = text.partition("  See lesson")[0]
    assert max(map(len, message.splitlines())) <= 88
    assert all(line.startswith("  ") for line in message.splitlines()[1:])
    assert " ".join(words) in " ".join(message.split())


def test_check_and_the_mark_keep_to_the_course_s_seconds(course, untouched, tmp_path):
    """Under the usual 10 seconds both answers would be right."""
    settings = course / "treecourse.toml"
    settings.write_text(
        re.sub(r"seconds = \d+", "seconds = 1", settings.read_text("utf-8")), "utf-8"
    )
    instructor = Instructor(course)
    instructor.run("publish")
    napping = "\n    import time\n    time.sleep({} if list(labels) == [0, 1] else 0)\n"
    answers = {
        "entropy": RIGHT.replace("\n", napping.format(0.2), 1),
        "gini": source("gini", (0,)).replace("\n", napping.format(2), 1),
    }
    *_, slow, too_slow = shown(
        course, A1, tmp_path, *answers.values(), "check(entropy)", "check(gini)"
    )
    instructor.hand_in("synthetic", untouched().write(**answers))
    instructor.run("grade")
    page = instructor.feedback("synthetic")
    assert "entropy: right (" in slow and "right (" in page
    assert "gini: stopped, because it ran for too long" in too_slow
    assert "stopped, because it ran for too long" in page
    assert (instructor.rows()["synthetic"]["entropy"], instructor.rows()["synthetic"]["gini"]) == (
        "4",
        "0",
    )


def test_the_marked_feedback_shows_the_line_too(mark, untouched):
    verdicts = mark(untouched().write(entropy=NATS)).verdicts.values()
    (pointer,) = (verdict.pointer for verdict in verdicts if verdict.exercise == "entropy")
    assert "math.log(" in str(pointer[0])
    assert "every check passes" in str(pointer[-1])
