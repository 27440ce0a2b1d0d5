"""a8_case and its lesson as people meet them: in a lone notebook, and in a class's hand-in."""

import csv
import json
import re
import zipfile

import pytest

from autograder.assignment.course import Course
from autograder.cases import exercises, verdicts
from autograder.cases.drawing import Deck, Trap
from autograder.commands import gradescope_runner
from autograder.publishing.releasing import lone_assignment
from autograder.publishing.sources import source_notebook
from autograder.runtime.checking.verdict import State, feedback
from autograder.runtime.language import _
from course_lib.language import languages, speaking
from tests.alone import code_cells, run_cells
from tests.classroom import Instructor, Sheet
from tests.marking.marked_class import share_in
from tests.stock_nbgrader import nbgrader

A8, SEED = "a8_case", 2**62 + 7
DECK = Deck(SEED, 300)

PREDICT = """
def predict_new(past, new):
    past, new = past.without(*{dropped}), new.without(*{dropped})
    model = DecisionTreeClassifier(max_depth=4, min_samples_leaf=20)
    return model.fit(past.X, past.y).predict(new.X)
"""
ESTIMATE = """
def estimate_score(past):
    said = np.zeros(len(past))
    for fold in folds(len(past), 3):
        held_out = np.isin(np.arange(len(past)), fold)
        said[held_out] = predict_new(past.take(~held_out), past.take(held_out))
    return score(past.y, said, 1)
"""


@pytest.fixture(scope="module")
def root(new_course, treecourse):
    root = new_course()
    settings = root / "treecourse.toml"
    text = re.sub(r"seed = \d+", f"seed = {SEED}", settings.read_text("utf-8"))
    settings.write_text(text, "utf-8")
    treecourse("publish", A8, "--lang", "ru", "--course", root)
    return root


@pytest.fixture(scope="module")
def leaky():
    return next(case for case in map(DECK.case, DECK.numbers) if case.traps == (Trap.LATE,))


@pytest.fixture(scope="module")
def work(root, leaky):
    def filled_in(number=leaky.number, dropped=(leaky.late,), folder=""):
        return Sheet(root / "handouts" / folder / f"{A8}.ipynb").write(
            case_number=f"def case_number():\n    return {number!r}",
            predict_new=PREDICT.format(dropped=dropped),
            estimate_score=ESTIMATE,
            diagnosis="A leak.",
        )

    return filled_in


@pytest.fixture(scope="module")
def mark(root, marker):
    return marker(root, A8, seconds=10)


def automatic(assessment):
    return [assessment.scores[f"test_{name}"] for name in ("predict_new", "estimate_score")]


def test_the_handout_is_small_and_holds_no_secret(root):
    assert (root / "handouts" / f"{A8}.ipynb").stat().st_size < 1_500_000
    with zipfile.ZipFile(root / "handouts" / f"{A8}.zip") as archive:
        carried = {name: archive.read(name) for name in archive.namelist()}
    code = {name.rpartition("/")[2] for name in carried if "/cases/" in name}
    assert code == {"__init__.py", "case_file.py", "trying.py"}
    for content in carried.values():
        assert str(SEED).encode() not in content and SEED.to_bytes(8, "little") not in content


def test_the_instructor_gets_the_numbers_and_the_traps(root, leaky):
    numbers = (root / "cases" / "numbers.txt").read_text().split()
    with (root / "cases" / "traps.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["case"]: row for row in csv.DictReader(file)}
    assert list(rows) == numbers and len(numbers) == 300
    assert rows[str(leaky.number)]["traps"] == f"late column: {leaky.late}"
    assert all(row["question 1"] != row["question 2"] for row in rows.values())


def test_before_the_hand_in_a_right_and_a_wrong_method_look_the_same(work, leaky, tmp_path):
    cells = code_cells(work().data)
    wrong = [PREDICT.format(dropped=()), cells["test_predict_new"], cells["summary"]]
    bad_number = ["def case_number():\n    return 528", cells["test_case_number"], "open_case(5)"]
    shown = run_cells([*cells.values(), *wrong, *bad_number], tmp_path)
    right = dict(zip(cells, shown))
    assert "it runs" in right["test_predict_new"] and "it runs" in right["test_estimate_score"]
    assert shown[-5:-3] == [right["test_predict_new"], right["summary"]]
    assert "? / 8" in right["summary"] and "trap" not in "".join(shown)
    assert "There is no case 528" in shown[-2] and "There is no case 5." in shown[-1]


def test_an_untouched_handout_runs_without_a_traceback(root, tmp_path):
    cells = code_cells(root / "handouts" / f"{A8}.ipynb")
    shown = dict(zip(cells, run_cells(cells.values(), tmp_path)))
    assert shown["summary"].count("not started") == 3


def test_a_learners_lone_notebook_judges_at_once(tmp_path):
    cells = code_cells(lone_assignment(A8, "en"))
    cells |= {name: exercises.solution(name).replace(": Dataset", "") for name in exercises.NAMES}
    cells.pop("summary")
    shown = dict(zip(cells, run_cells(cells.values(), tmp_path)))
    assert "trap" not in shown["test_case_number"]
    assert "You expected 0.8" in shown["test_estimate_score"]
    assert "`medicines` is filled in after the outcome" in shown["test_estimate_score"]


def test_an_answer_may_rest_on_the_table_that_the_notebook_opened(work, leaky, mark):
    choice = f"FAIR = [name for name in past.feature_names if name != {leaky.late!r}]"
    predict = PREDICT.replace("without(*{dropped})", "select(*FAIR)")
    assessment = mark(work().add(choice, "predict_new").write(predict_new=predict))
    assert automatic(assessment) == [4, 8] and not assessment.concerns


def test_a_students_trial_fits_are_not_run(work, mark):
    assessment = mark(work(dropped=()).add("import time\ntime.sleep(60)", "predict_new"))
    assert automatic(assessment)[1] == 0
    assert not [repair for repair in assessment.repairs if "timeout" in repair]


def test_a_model_that_cannot_take_the_empty_column_is_told_why(work, leaky, mark):
    strict = PREDICT.format(dropped=()).replace("(new.X)", "(np.asarray_chkfinite(new.X))")
    verdict = mark(work().write(predict_new=strict)).verdicts["test_predict_new"]
    assert (verdict.error, verdict.diagnosis) == ("ValueError", [Trap.LATE])


def test_a_slow_estimate_keeps_the_points_of_the_predictions(root, work, marker):
    slow = "def estimate_score(past):\n    while True:\n        pass"
    assessment = marker(root, A8, seconds=1)(work().write(estimate_score=slow))
    verdict = assessment.verdicts["test_estimate_score"]
    assert automatic(assessment) == [4, 0] and verdict.state is State.TIMEOUT
    assert "fewer folds" in feedback(verdict) and assessment.concerns


@pytest.mark.parametrize("number", [528, None, "mine", 1e400])
def test_a_wrong_number_is_flagged(work, mark, number):
    sheet = work().write(case_number=f"inf = 1e400\ndef case_number():\n    return {number!r}")
    assessment = mark(sheet)
    assert automatic(assessment) == [0, 0] and "no-case" in [c.id for c in assessment.concerns]


def test_a_missing_number_is_flagged_and_one_in_quotes_counts(work, leaky, mark):
    assert "no-case" in [c.id for c in mark(work().delete("case_number")).concerns]
    assert automatic(mark(work(number=f" {leaky.number}"))) == [4, 8]


def test_a_class_is_marked_and_each_is_told_in_their_language(root, work, leaky):
    work().save(root / "submitted" / "ann" / A8 / f"{A8}.ipynb")
    work(dropped=(), folder="ru").save(root / "submitted" / "boris" / A8 / f"{A8}.ipynb")
    Instructor(root).run("grade", assignment=A8)
    ann, boris = (
        (root / "feedback" / name / A8 / f"{A8}.html").read_text("utf-8")
        for name in ("ann", "boris")
    )
    assert "You expected 0." in ann and "Your folds had" not in ann
    assert "Вы ожидали 0.9" in boris and "You expected" not in boris and leaky.late in boris
    report = (root / "reports" / f"{A8}.html").read_text("utf-8")
    assert "late column" in report and f"Case {leaky.number} was also handed in" in report
    assert re.search(r"late column</td><td[^>]*>2</td><td[^>]*>1<", report)  # had it; missed it
    Instructor(root).run("marking", assignment=A8)
    piles = share_in(root / "marking" / A8 / "instructor.html")["piles"]
    (card,) = piles[0]["cards"]
    assert card["notes"][0] == f"Case {leaky.number}." and leaky.late in card["notes"][1]
    reasons = [reason for card in piles[1]["cards"] for reason in card["reasons"]]
    assert sum("was also handed in" in reason for reason in reasons) == 2


def test_stock_nbgrader_gives_the_same_marks(root, work):
    work().save(root / "submitted" / "cem" / A8 / f"{A8}.ipynb")
    nbgrader(root, "autograde", A8, "--student", "cem")
    with Instructor(root).gradebook() as gradebook:
        assert gradebook.find_submission(A8, "cem").score == 12


def test_gradescope_keeps_the_traps_back_until_marks_are_published(root, work, mark):
    results = gradescope_runner._results(Course.open(root).assignment(A8), mark(work()))
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert [test["name"] for test in shown] == ["case_number"] and "trap" not in json.dumps(shown)


def test_a_seed_that_could_be_guessed_is_refused(course, treecourse):
    settings = course / "treecourse.toml"
    settings.write_text(re.sub(r"seed = \d+", "seed = 2030", settings.read_text("utf-8")), "utf-8")
    assert "so short" in treecourse("publish", A8, "--course", course, status=1)


def test_the_lesson_runs_alone_and_shows_what_it_says(root, tmp_path):
    lesson = root / "handouts" / "lessons" / "11c_the_case.ipynb"
    said = "".join(run_cells(code_cells(lesson).values(), tmp_path))
    first, second, coins, honest = map(float, re.findall(r"[Ww]e expect (\d\.\d+)", said))
    assert first == 0.99 and 0.85 < second < first and coins > 0.75 and abs(honest - 0.5) < 0.07
    shares = re.findall(r"earns (\d+)%", said)
    assert shares == ["0", "0", "100", "100", "0", "0"]
    assert "leans on `medicines`" in said and "same `patient_id` are both" in said


@pytest.mark.parametrize("language", languages())
def test_feedback_points_to_headings_that_the_lesson_has(language):
    text = "\n".join(cell.source for cell in source_notebook("11c_the_case", language).cells)
    sections = [verdicts.THE_JOB, verdicts.WHEN, verdicts.SHUFFLE, verdicts.WHOM, verdicts.COST]
    with speaking(language):
        assert all(f"## {_(section.title)}\n" in text for section in sections)
