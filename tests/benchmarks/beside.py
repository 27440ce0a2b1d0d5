"""Time `init` and `grade` beside those of another commit, and print a Markdown table.

Run it as `python -m tests.benchmarks.beside COMMIT`, in a clone on an idle Linux machine. The two
versions take turns, so that a slow spell of the machine falls on both. Each makes its own course,
and grades its own handouts with its own model solutions in them. With --wrong, each exercise has
an even chance of holding a learner's wrong answer instead, the same one for both versions.
"""

import argparse
import compileall
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from statistics import median

from tests.benchmarks.grading import (
    CLASS,
    answer_cells,
    course_with,
    require_results,
    right_submissions,
    run,
)

ROOT = Path(__file__).parents[2]
PACKAGES = {"autograder": "autograder", "course_lib": "course_lib", "course_notebooks": "notebooks"}
LEARNERS = ROOT / "tests/exercises/learners/tuning.toml"


def half_wrong(submissions):
    answers = tomllib.loads(LEARNERS.read_text(encoding="utf-8"))["answer"]
    for student, content in submissions:
        notebook = json.loads(content)
        for name, cell in answer_cells(notebook):
            rng = random.Random(f"{student} {name}")
            wrong = [a["code"] for a in answers if a["exercise"] == name and not a["right"]]
            if wrong and rng.random() < 0.5:
                cell["source"] = rng.choice(wrong)
        yield student, json.dumps(notebook).encode()


class Version:
    """A copy of the packages, compiled as installing them does."""

    def __init__(self, checkout, folder):
        self.packages, self.course = folder / "packages", folder / "course"
        for name, source in PACKAGES.items():
            litter = shutil.ignore_patterns("__pycache__")
            shutil.copytree(checkout / source, self.packages / name, ignore=litter)
        compileall.compile_dir(self.packages, quiet=1)
        self.command = ["env", f"PYTHONPATH={self.packages}", sys.executable, "-m", "autograder"]

    def first_init(self, cores):
        shutil.rmtree(self.packages / "autograder/__pycache__/remembered", ignore_errors=True)
        return self.init(cores)

    def init(self, cores):
        shutil.rmtree(self.course, ignore_errors=True)
        return run([[*self.command, "init", self.course.name]], self.course.parent, cores).seconds

    def grade(self, assignment, cores, wrong):
        submissions = right_submissions(self.course, assignment, CLASS)
        submissions = half_wrong(submissions) if wrong else submissions
        with course_with(self.course, assignment, submissions) as course:
            timing = run([[*self.command, "grade", assignment]], course, cores)
            require_results(course, assignment, CLASS, full_marks=not wrong)
        return timing.seconds

    def assignments(self):
        return {path.name for path in self.course.glob("source/*")}


def compare(label, versions, turns, method, *arguments):
    """Print a row. A ratio is taken within each turn."""
    pairs = [[method(version, *arguments) for version in versions] for _ in range(turns)]
    theirs, ours = map(median, zip(*pairs))
    ratios = [new / old for old, new in pairs]
    print(
        f"| {label} | {theirs:.1f} s | {ours:.1f} s | {median(ratios):.2f} "
        f"| {min(ratios):.2f} to {max(ratios):.2f} |",
        flush=True,
    )


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("assignments", nargs="*", help="default: all that both have, but the case")
    parser.add_argument("--turns", type=int, default=5, help="default: 5")
    parser.add_argument("--cores", type=int, default=2, help="default: 2")
    parser.add_argument("--wrong", action="store_true", help="half of the answers are wrong")
    parser.add_argument("--no-init", action="store_true", help="time only the grading")
    options = parser.parse_args(arguments)
    cores = sorted(os.sched_getaffinity(0))[: options.cores]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = ["git", "archive", "--output", folder / "checkout.tar", options.commit]
        subprocess.run(archive, cwd=ROOT, check=True)
        shutil.unpack_archive(folder / "checkout.tar", folder / "checkout")
        theirs, ours = Version(folder / "checkout", folder / "old"), Version(ROOT, folder / "new")
        print(f"| Cores: {len(cores)} | {options.commit} | This version | Ratio | Range |")
        print("|---|---|---|---|---|", flush=True)
        both = [theirs, ours], options.turns
        for version in (theirs, ours):
            version.init(cores)
        if not options.no_init:
            compare("`init`, the first after installing", *both, Version.first_init, cores)
            compare("`init`, later", *both, Version.init, cores)
        shared = sorted(theirs.assignments() & ours.assignments() - {"a8_case"})
        for assignment in options.assignments or shared:
            compare(f"`grade {assignment}`", *both, Version.grade, assignment, cores, options.wrong)


if __name__ == "__main__":
    main(sys.argv[1:])
