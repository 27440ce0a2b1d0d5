"""`treecourse progress`: the learner's own code, on the visible cases."""

import json
from dataclasses import replace
from pathlib import Path

from autograder.checking.wording import headline
from autograder.commands.shared import LEARNERS_FOLDER, say, syllabus
from autograder.errors import CourseError
from autograder.exercises import ASSIGNMENTS
from autograder.files import whole_library
from autograder.grading.marking import mark
from autograder.grading.master import Item, Master
from autograder.grading.notebooks import read_notebook
from autograder.grading.paper import Paper, Upload
from autograder.sandbox.limits import Limits

LIMITS = Limits(seconds=4)


def run(folder: Path | None) -> None:
    usual = [Path(), LEARNERS_FOLDER, *sorted(Path().glob(f"{LEARNERS_FOLDER}-*"))]
    places = [folder] if folder else usual
    folder = next(
        (p for p in places if any((p / f"{a}.ipynb").exists() for a in ASSIGNMENTS)), None
    )
    if folder is None:
        where = " or ".join(str(place.resolve()) for place in places)
        raise CourseError(f"no assignment in {where}. `treecourse start` makes your copy")
    to_do = []
    for name in ASSIGNMENTS:
        path = folder / f"{name}.ipynb"
        if not path.exists():
            print(f"{name}: not in this folder")
            continue
        marking = mark(_paper(name), [Upload(path.name, path.read_bytes())])
        verdicts = marking.verdicts.values()
        unfinished = [verdict for verdict in verdicts if verdict.state != "passed"]
        count = f"{len(verdicts) - len(unfinished)} of {len(verdicts)} pass"
        say(marking.problem or f"{name}: {count}")
        if any(verdict.state != "not_started" for verdict in verdicts):
            for verdict in verdicts:
                print(f"  {verdict.exercise}: {headline(verdict)}")
        to_do += [f"{v.exercise} in {path} (see lesson {v.section.lesson})" for v in unfinished]
        to_do += [f"mend {path}"] * bool(marking.problem)
    print(f"\nNext: {to_do[0]}" if to_do else "\nEverything here passes.")


def _paper(name: str) -> Paper:
    content = replace(syllabus(name), library=whole_library())
    items = [Item("exercise", e, f"test_{e}", 1, 0) for e in content.assignments[name]]
    blank = content.handed_out[0]
    master = Master(name, json.loads(blank), read_notebook(blank), items, [])
    return Paper(master, content, {}, LIMITS, "none", [], "")
