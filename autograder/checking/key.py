"""An answer key: inputs, the results to accept, and the results that known mistakes give."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from autograder.checking.expectations import Expectation


@dataclass(frozen=True)
class Case:
    """One input. Credit comes by `group`: all the cases of a group must pass."""

    args: list[Any]  # encoded for the wire
    group: str
    expect: Expectation
    hidden: bool = False
    runs: tuple[int, ...] = (1,)  # see calling.call


@dataclass(frozen=True)
class Section:
    """A heading in a lesson."""

    lesson: int
    title: str


@dataclass(frozen=True)
class Mistake:
    """A misconception, and how to know it: by its result on each case, or by a symptom."""

    name: str  # for the instructor's report
    advice: str  # for the student
    section: Section
    results: tuple[Expectation, ...] = ()
    symptom: str = ""
    alongside: tuple[str, ...] = ()  # symptoms and exceptions that it may cause on other cases


@dataclass(frozen=True)
class Key:
    """Everything needed to judge one exercise. Visible cases come first."""

    name: str
    parameters: list[str]
    section: Section
    cases: list[Case]
    mistakes: list[Mistake] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)  # earlier exercises that an answer may call


class KeyRing(Protocol):
    """Where keys come from: the reference when it is installed, or a handout's copy."""

    names: list[str]  # in course order

    def key(self, name: str) -> Key:
        """The key of one exercise."""

    def stand_in(self, name: str) -> str | None:
        """Source code that defines a right function of this name, if it may be had."""

    def solution(self, name: str) -> str | None:
        """The model solution as a student would write it, if it may be had."""
