"""What goes to a worker to mark a submission, and what comes back. Both are plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.checking.judging import Verdict
from autograder.checking.key import KeyRing
from autograder.grading.master import Master
from autograder.sandbox.limits import Limits

WRONG_ASSIGNMENT = "the wrong assignment"  # in a marking's problem


@dataclass(frozen=True)
class Syllabus:
    """What the grader is told about the course's content."""

    keys: Callable[[int | None], KeyRing]  # takes a seed
    assignments: dict[str, list[str]]  # each one's exercises, in course order
    library: dict[str, bytes]  # the files that a submission may import
    handed_out: list[bytes]  # the student's notebook in every language


@dataclass(frozen=True)
class Paper:
    """One assignment, ready to be marked anywhere."""

    master: Master
    syllabus: Syllabus
    given_files: dict[str, bytes]  # what else the instructor put beside the source notebook
    limits: Limits
    sandbox: str  # see sandbox.proof.open_sandbox
    private: list[str]
    fingerprint: str  # the master's scheme, then a digest of all else that a mark depends on


@dataclass(frozen=True)
class Upload:
    """A file that was handed in, or the reason why it could not be taken."""

    name: str
    content: bytes = b""
    problem: str = ""


@dataclass
class Marking:
    """One submission's result. With a `problem`, it is not graded."""

    problem: str = ""
    file: str = ""
    language: str = "en"
    sandbox: str = ""
    scores: dict[str, float | None] = field(default_factory=dict)  # None: for a person to mark
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # both by grade id
    answers: dict[str, str] = field(default_factory=dict)  # the text of each answer cell
    other_cells: list[str] = field(default_factory=list)  # code that the student added
    repairs: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # why a person should look

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Marking":
        verdicts = {name: Verdict.from_dict(v) for name, v in data["verdicts"].items()}
        return cls(**{**data, "verdicts": verdicts})
