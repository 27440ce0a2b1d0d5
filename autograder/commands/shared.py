"""What several commands need."""

from pathlib import Path

import course_notebooks

from autograder.errors import CourseError
from autograder.exercises import ASSIGNMENTS, Keys
from autograder.grading.paper import Syllabus
from autograder.publishing.handouts import handout_library

LEARNERS_FOLDER = Path("my-course")


def syllabus(assignment: str) -> Syllabus:
    """The course's content, in the form that the grader takes."""
    if assignment not in ASSIGNMENTS:
        raise CourseError(f"no assignment {assignment!r}; choose from {', '.join(ASSIGNMENTS)}")
    names = {name: [exercise.name for exercise in listed] for name, listed in ASSIGNMENTS.items()}
    editions = sorted(Path(course_notebooks.__file__).parent.glob(f"*/{assignment}.ipynb"))
    return Syllabus(Keys, names, handout_library(assignment), [p.read_bytes() for p in editions])


def say(line: str) -> None:
    """Print a line that may hold students' text, which must not steer the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line))
