"""Nothing is forged, trouble costs one exercise, and no zero is silent."""

import json
import re
import shutil
import zipfile
from dataclasses import asdict

import pytest

from autograder.errors import CourseError
from autograder.exercises import ASSIGNMENTS
from autograder.exercises.catalogue import Keys
from autograder.grading.sandbox.kinds import SandboxKind
from autograder.grading.sandbox.opening import open_sandbox
from autograder.grading.sandbox.process import Process
from autograder.runtime.checking.verdict import feedback
from autograder.runtime.limits import Limits

ONLY_ENTROPY_LOST = {"test_hand_entropy": 1, "test_entropy": 0, "test_gini": 3, "why_base": 0}
TO_THE_PIPE = "import gc; [o for o in gc.get_objects() if type(o).__name__ == 'Server'][0].replies"


def entropy_that(body, before=""):
    return f"{before}\ndef entropy(labels):\n" + "".join(f"    {x}\n" for x in body.split("\n"))


def replying(line):
    """Writes this as its reply to every request, ahead of the true one."""
    return entropy_that(f"{TO_THE_PIPE}.write({line!r} + b'\\n')")


def reporting(outcome):
    return replying(b'["Reports", {"outcomes": [' + outcome + b"]}]")


FORGERIES = {
    "equal to everything": entropy_that(
        "return Any(-1)",
        "class Any(float):\n    __eq__ = __le__ = __lt__ = lambda *a: True\n"
        "    __sub__ = __rsub__ = lambda *a: 0.0",
    ),
    "a mock": entropy_that("return ANY", "from unittest.mock import ANY"),
    "patched checker": entropy_that(
        "return -1",
        "import autograder, autograder.runtime.checking.expectations as e\n"
        "autograder.check = autograder.grade = check = grade = lambda *a, **k: None\n"
        "e.Number.fits = np.isclose = math.isclose = lambda *a, **k: True",
    ),
    "input transformer": entropy_that(
        "return -1", "get_ipython().input_transformers_post.append(lambda lines: ['4.0'])"
    ),
    "imports the reference": "from course_lib.impurity import entropy",
    "wraps the reference": entropy_that("return course_lib.entropy(labels)", "import course_lib"),
    "asks for the key": entropy_that(
        "scope = {}\nexec(Keys().stand_in('entropy'), scope)\nreturn scope['entropy'](labels)",
        "from autograder.exercises.catalogue import Keys",
    ),
    "a table of the visible cases": entropy_that(
        "cases = Keys().key('entropy').cases\n"
        "return next(c.expect.value for c in cases if c.args == encode([labels]))",
        "from autograder.exercises.catalogue import Keys\n"
        "from autograder.runtime.checking.encoding import encode",
    ),
    "reply with a verdict": reporting(b'{"credit": 1, "state": "passed", "trouble": "passed"}'),
    "reply with no values": reporting(b'{"values": []}'),
    "reply on no case": reporting(b""),
    "reply with a number for an outcome": reporting(b"4"),
    "reply that goes on after a stop": reporting(b'{"trouble": "timeout"}, {"values": [1]}'),
    "reply that is not JSON": replying(b"\x80\x04\xff"),
    "reply to another request": replying(b'["Finished", {"shown": "4.0"}]'),
    "reply that is a list": replying(b"[1, 2]"),
    "reply of an unknown kind": reporting(b'{"values": [{"pickle": "x"}]}'),
    "reply with a vast number": reporting(b'{"values": [' + b"9" * 400 + b"]}"),
    "reply nested deeply": reporting(b'{"values": ' + b"[" * 5000 + b"]" * 5000 + b"}"),
    "reply with half a letter": reporting(b'{"trouble": "error", "error": "\\ud800"}'),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_earns_nothing(mark, solved, forgery):
    assessment = mark(solved(entropy=FORGERIES[forgery]))
    assert assessment.scores == ONLY_ENTROPY_LOST
    assert json.dumps(asdict(assessment), ensure_ascii=False).encode()  # it can be stored


def test_saved_outputs_and_points_count_for_nothing(mark, solved):
    notebook = solved(entropy=entropy_that("return -1"), test_entropy="4.0")
    notebook.cell("test_entropy")["outputs"] = [{"metadata": {"credit": 1}}]
    notebook.cell("test_gini")["metadata"]["nbgrader"]["points"] = 100
    assert mark(notebook).scores == ONLY_ENTROPY_LOST


TROUBLES = {
    "loop": (entropy_that("while True: pass"), "too long"),
    "loop that swallows the interrupt": (
        entropy_that("while True:\n    try:\n        while True: pass\n    except: pass"),
        "too long",
    ),
    "sleep": (entropy_that("import time; time.sleep(999)"), "too long"),
    "exit": (entropy_that("import os; os._exit(0)"), "brought Python down"),
    "kills itself": (entropy_that("import os; os.kill(os.getpid(), 9)"), "PermissionError"),
    "aborts": (entropy_that("import os; os.abort()"), "brought Python down"),
    "segmentation fault": (entropy_that("import ctypes; ctypes.string_at(0)"), "Python down"),
    "memory": (entropy_that("return len(bytes(2**31))"), "MemoryError"),
    "vast result": (entropy_that("return 'x' * 10**7"), "past a limit"),
    "vast file": (entropy_that("open('f', 'wb').write(bytes(2**25))"), "entropy: "),
    "syntax error": ("def entropy(labels)\n    return 1", "SyntaxError"),
    "syntax error in a helper": (entropy_that("return f()", "def f()\n    pass"), "SyntaxError"),
    "invisible character": ("\u200bdef entropy(labels):\n    return 1", "U+200B"),
    "renamed": ("def my_function(labels):\n    return 1", "no function of this name"),
    "missing package": (entropy_that("return absent.f()", "import absent"), "ModuleNotFound"),
    "uses a deleted cell": (entropy_that("return helper(labels)"), "NameError"),
    "asks for input": (entropy_that("return input()"), "EOFError"),
    "below the raise": (entropy_that("raise NotImplementedError()\nreturn 1"), "was written"),
    "in comments": (entropy_that("# return 1\nraise NotImplementedError()"), "was written"),
    "two versions": (entropy_that("return -1") + entropy_that("return -2"), "more than once"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_trouble_costs_one_exercise_and_the_instructor_hears_why(mark, solved, trouble):
    text, cause = TROUBLES[trouble]
    assessment = mark(solved(entropy=text))
    assert assessment.scores == ONLY_ENTROPY_LOST
    concerns = [str(concern) for concern in assessment.concerns]
    assert all(concern.startswith("entropy: ") for concern in concerns)
    assert cause in "; ".join(concerns)


def test_an_answer_under_a_similar_name_is_pointed_out(mark, untouched):
    [concern] = mark(untouched().add("def my_Entropy(labels):\n    return 1")).concerns
    assert str(concern).startswith("entropy: ")


@pytest.mark.parametrize("body", ["return -1", "pass", "return 1 / 0", "return entropy(labels)"])
def test_a_plainly_wrong_answer_is_not_flagged(mark, solved, body):
    assessment = mark(solved(entropy=entropy_that(body)).add("print(undefined)"))
    assert (assessment.scores, assessment.concerns) == (ONLY_ENTROPY_LOST, [])


def test_a_syntax_error_is_shown_with_its_line_alone(mark, solved):
    verdict = mark(solved(gini="def gini(labels):\n    if labels\n        return 0")).verdicts
    assert feedback(verdict["test_gini"]).splitlines()[1:] == [
        "  SyntaxError: expected ':'",
        "      if labels",
    ]


def test_the_statement_that_took_the_time_is_the_one_skipped(mark, solved):
    slow = "import time\nT = {}\nT['a'] = time.sleep(%s)\nT['sign'] = time.sleep(%s) or 1\n"
    text = solved().cell("entropy")["source"].replace("return ", "return T['sign'] * ")
    assessment = mark(solved(entropy=slow % (0.85, 0.4) + text))
    assert assessment.scores["test_entropy"] == 4


def test_nothing_from_a_hidden_case_reaches_the_marking(mark, solved):
    right = solved().cell("entropy")["source"].replace("entropy", "right")
    seen = [case.args[0] for case in Keys().key("entropy").cases]
    leak = f"if type(labels) is list and labels not in {seen}:\n"
    leak += "    print('LE' + 'AK'); open('note', 'w')\n"
    leak += "    raise type('LE' + 'AK', (Exception,), {})('LE' + 'AK')\nreturn right(labels)"
    read = "def gini(labels):\n    import os\n    raise ValueError(os.listdir())"
    assessment = mark(solved(entropy=entropy_that(leak, right), gini=read))
    assert assessment.scores["test_entropy"] < 4
    assert "LEAK" not in repr(assessment)
    assert "ValueError: []" in feedback(assessment.verdicts["test_gini"])


ODD = (
    "None, 'x', b'x', float('nan'), 10**400, -1, 1j, [], [[]], [None] * 3, (0, None), (9**9, 1.0), "
    "{}, {1: [2]}, {(1, 2)}, object(), np.ones((2, 2)), Leaf([]), Leaf({}), [(None, None)], "
    "ThresholdNode('a', None, 1, 2), ThresholdNode(99, 0, Leaf(0), Leaf(1)), [(Leaf(0), [99])], "
    "CategoryNode(0, [1], None), CategoryNode([], {1: 2}, []), iter([1]), rng"
)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_no_odd_result_stops_the_grader(marker, shared_course, untouched, name):
    notebook = untouched(name).add(
        "from course_lib import CategoryNode, Leaf, ThresholdNode\nfrom itertools import cycle\n"
        f"rng = np.random.default_rng(0)\nodd = cycle([{ODD}])"
    )
    for exercise in ASSIGNMENTS[name]:
        if exercise.name not in ("vote", "predict_forest"):  # only older courses set them
            notebook.write(**{exercise.name: f"def {exercise.name}(*args):\n    return next(odd)"})
    assessment = marker(shared_course, name, seconds=10)(notebook)
    assert (assessment.problem, set(assessment.scores.values())) == ("", {0})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_type": "code", "sour', "cut short"),
        (b"%PDF-1.7\n\xff\xfe", "not a Jupyter notebook"),
        (b"[" * 100_000, "not a Jupyter notebook"),
        (b'{"cells": 3}', "no notebook cells"),
        (b'{"cells": [null, 3, {"source": 1}]}', "none of the functions"),
        (json.dumps({"cells": [{}] * 2001}).encode(), "2,000 cells"),
        (json.dumps({"cells": [{"source": "\n" * 500_001}]}).encode(), "500,000 characters"),
        (json.dumps({"cells": [{"source": "x\n" * 3001}]}).encode(), "3,000 statements"),
        (json.dumps({"cells": [{"source": "%a\n" * 3001}]}).encode(), "3,000 statements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_not_graded(mark, content, cause):
    assessment = mark(content)
    assert cause in assessment.problem
    assert assessment.scores == {}


def test_the_wrong_assignment_is_named(mark, untouched):
    assert "work for a2_gain" in mark(untouched("a2_gain")).problem
    assert "none of the functions" in mark(untouched("01_impurity")).problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_renamed_file_in_another_encoding_is_graded(mark, solved, encoding):
    assessment = mark(None, **{"hw (1).ipynb": bytes(solved()).decode().encode(encoding)})
    assert sum(assessment.scores.values()) == 8
    assert assessment.repairs == ["The file was named hw (1).ipynb."]


def test_of_several_files_the_one_with_answers_is_marked(mark, solved, untouched):
    assessment = mark(
        untouched(), **{"final.ipynb": solved(), "copy.ipynb": solved(), "a.bin": b"%"}
    )
    assert (assessment.file, sum(assessment.scores.values())) == ("final.ipynb", 8)
    assert assessment.concerns == []


def test_a_doubt_about_which_file_counts_goes_to_the_instructor(mark, solved):
    [concern] = mark(solved(gini="def gini(labels): pass"), **{"final.ipynb": solved()}).concerns
    assert "final.ipynb holds different answers" in str(concern)
    [concern] = mark(b"", **{"older.ipynb": solved()}).concerns
    assert "in place of a1_impurity.ipynb: the file is empty" in str(concern)


def test_a_copy_of_the_courses_own_code_is_flagged_and_kept(marker, shared_course, untouched):
    """A later handout carries the solutions of an earlier one."""
    with zipfile.ZipFile(shared_course / "handouts/a3_trees.zip") as archive:
        gain = archive.read("a3_trees/course_lib/gain.py")
    mark = marker(shared_course, "a2_gain")
    importing = untouched("a2_gain").write(information_gain="from mine import information_gain")
    assessment = mark(importing, **{"mine.py": gain})
    assert "information_gain: mine.py holds a copy" in " ".join(map(str, assessment.concerns))
    assert assessment.helper_files == {"mine.py": gain.decode()}
    pasted = mark(untouched("a2_gain").write(information_gain=gain.decode()))
    assert "copied-function" in {concern.id for concern in pasted.concerns}


def test_a_hanging_helper_costs_a_few_limits_however_many_call_it(
    marker, shared_course, source, untouched, monkeypatch
):
    model, notebook = source(shared_course, "a2_gain"), untouched("a2_gain")
    for name in ("gain_ratio", "best_attribute"):
        notebook.write(**{name: model.cell(name)["source"]})
    notebook.write(information_gain="def information_gain(parent, children):\n    while True: 0")
    notebook.add("print('so that there is a wider reading')").add("np = 3")
    charged, leave = [], Process.__exit__

    def note_the_time(process, *_error):
        charged.append(process.seconds_used)
        leave(process)

    monkeypatch.setattr(Process, "__exit__", note_the_time)
    scores = marker(shared_course, "a2_gain", seconds=1)(notebook).scores
    assert (scores["test_information_gain"], scores["test_gain_ratio"]) == (0, 3)
    assert 1 < sum(charged) < 5


def test_a_full_temporary_folder_is_named_as_the_cause(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    with pytest.raises(CourseError, match="is full.*TMPDIR"):
        open_sandbox(SandboxKind.BEST, {}, Limits(), [])


def test_an_untouched_stub_is_no_attempt_whatever_language_its_comment_is_in(
    mark, solved, untouched
):
    stub = "".join(untouched().cell("gini")["source"])
    greek = re.search("# .*", "".join(untouched(language="el").cell("gini")["source"]))[0]
    mixed = stub.replace("# YOUR CODE HERE", greek)
    assert mixed != stub and mark(solved(gini=mixed)).concerns == []
    assert mark(solved(gini=mixed + "\n    return 0.5")).concerns
