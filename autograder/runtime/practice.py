"""A sum or a question with options, as plain data; setting one, and hearing the answer."""

import math
import random
import string
import sys
import tempfile
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Self

from autograder.runtime.checking.key import Working
from autograder.runtime.checking.wording import Section, Text, wrapped
from autograder.runtime.figure import Figure
from autograder.runtime.language import _

Table = list[list[str | int | Text]]

MARGIN = 0.003  # allows for rounding each step to three places; a longer sum needs more
SPECK = 1e-9  # so that a float's last digit decides nothing


@dataclass(frozen=True)
class Answer:
    """A value, and the range of numbers that count as it."""

    value: float
    low: float
    high: float

    @classmethod
    def calculated(cls, value: float, margin: float = MARGIN) -> Self:
        """Anything within the margin counts, and so does the value rounded to two places."""
        low = min(value - margin, round(value - SPECK, 2))
        high = max(value + margin, round(value + SPECK, 2))
        return cls(value, low - SPECK, high + SPECK)

    @classmethod
    def exactly(cls, value: float) -> Self:
        return cls(value, value, value)

    @classmethod
    def threshold(cls, below: float, above: float) -> Self:
        """Any threshold that parts these two neighbouring values counts."""
        return cls((below + above) / 2, below, math.nextafter(above, below))

    def accepts(self, number: float) -> bool:
        return self.low <= number <= self.high

    def overlaps(self, other: "Answer") -> bool:
        return self.low <= other.high and other.low <= self.high

    def limits(self) -> tuple[str, str]:
        """The smallest and the largest number of three decimal places that count."""
        low, high = math.ceil(self.low * 1000) / 1000, math.floor(self.high * 1000) / 1000
        return _three_places(low), _three_places(high if self.accepts(high) else high - 0.001)

    def __str__(self) -> str:
        return _three_places(self.value + SPECK)


def _three_places(number: float) -> str:
    return f"{round(number, 3) + 0.0:.3f}".rstrip("0").removesuffix(".")


@dataclass(frozen=True)
class WrongAnswer:
    """What a known mistake gives on one problem. The texts are English, marked with `N_`."""

    name: str
    advice: str
    answer: Answer
    section: Section | None = None  # when it is not the problem's own
    values: Mapping[str, str | int | Text] = field(default_factory=dict)  # for the advice

    @property
    def text(self) -> Text:
        return Text(self.advice, **self.values)


@dataclass(frozen=True)
class Problem:
    """It reads: the `setting`, the `table` (header first), `figure` or `code`, and the `task`.

    If it has `options`, the answer is the number of the right one.
    """

    setting: Text
    table: Table
    task: Text
    answer: Answer
    working: Working
    wrong_answers: list[WrongAnswer]
    section: Section | None
    options: Mapping[int, Text] = field(default_factory=dict)
    figure: Figure | None = None
    code: str = ""

    def listing(self) -> str:
        """The code, with its lines numbered."""
        return "\n".join(f"{n}  {line}" for n, line in enumerate(self.code.splitlines(), 1))


REVIEW = "review"


class Practice:
    """A problem that has been set. Give it your number with `answer`."""

    def __init__(self, problem: Problem | None) -> None:
        self._problem = problem  # None when `practice` could not set one

    def answer(self, *given: Any) -> None:
        """Say whether this number is right, name its mistake if that is known, and show the steps.

        It may be text too: "3/8", "0,375" or "37.5%".
        """
        if self._problem is None:
            self.working()
        elif (options := self._problem.options) and (
            len(given) != 1 or read_number(given[0]) not in options
        ):
            numbers = ", ".join(map(str, options))
            print(_("Give the number of one of the options: {numbers}.").format(numbers=numbers))
        elif not given or given[0] is Ellipsis:
            print(_("Put your number in place of the dots, as in problem.answer(0.123)."))
        elif len(given) > 1:
            print(_("Give one number. Python writes decimals with a point, not a comma."))
        elif (number := read_number(given[0])) is None:
            print(_('That is not a number. Write it like 0.375, 3/8 or "37.5%".'))
        else:
            print(*map(wrapped, reply(self._problem, number)), sep="\n")

    def working(self) -> None:
        """Show the steps to the right answer."""
        if self._problem is None:
            print(_("No problem has been set yet. Choose a topic first."))
        else:
            print(*map(wrapped, self._problem.working.lines()), sep="\n")

    def _ipython_display_(self) -> None:
        """The question has been printed, so a notebook need show nothing more."""


def practice(
    topic: Any, seed: Any, problems: Mapping[str, Sequence[Problem]], lesson: Any = None
) -> Practice:
    """Print the topic's problem that has this seed, counting from 1, or one taken at random.

    The topic "review" is a mix of all the topics up to this lesson.
    """
    name = topic_name(str(topic))
    if name not in (*problems, REVIEW):
        text = _('Choose one of these topics, as in practice("gain"): {topics}.')
        print(wrapped(text.format(topics=", ".join([*problems, REVIEW]))))
        return Practice(None)
    topics = _topics_up_to(lesson, problems) if name == REVIEW else [name]
    if not topics:
        print(_('Give the number of a lesson, as in practice("review", lesson=4).'))
        return Practice(None)
    if seed is None:
        # Not random.randint: a learner's own random.seed() would bring the same problem each time.
        seed = random.SystemRandom().randint(1, sum(len(problems[each]) for each in topics))
    if not isinstance(seed, Integral):
        print(_('The seed is a whole number, as in practice("gain", seed=7).'))
        return Practice(None)
    turn, place = divmod(int(seed) - 1, len(topics))  # a review meets every topic in each turn
    of_topic = problems[random.Random(turn).sample(topics, len(topics))[place]]
    problem = of_topic[turn % len(of_topic)]
    _ask(problem)
    limit = "" if lesson is None or name != REVIEW else f", lesson={lesson!r}"
    again = _("This is problem = {call}.\nReply with problem.answer(your number).")
    print(wrapped(again.format(call=f'practice("{name}", seed={seed}{limit})')))
    return Practice(problem)


def topic_name(text: str) -> str:
    """Both "Gain ratio" and "gain-ratio" are gain_ratio."""
    return "_".join(text.lower().replace("-", " ").split())


def _topics_up_to(lesson: Any, problems: Mapping[str, Sequence[Problem]]) -> list[str]:
    if lesson is None:
        return list(problems)
    last = _place_of(str(lesson))
    sections = {topic: listed[0].section for topic, listed in problems.items()}
    return [topic for topic, at in sections.items() if at and _place_of(at.lesson) <= last]


def _place_of(lesson: str) -> tuple[float, str]:
    """Lesson 7b comes after 7, and before 10. What is no lesson's number comes before them all."""
    name = lesson.strip().lower()
    digits = name.rstrip(string.ascii_lowercase)
    return read_number(digits) or 0, name.removeprefix(digits)


def _ask(problem: Problem) -> None:
    print(wrapped(str(problem.setting)), end="\n\n")
    cells = [[str(cell) for cell in row] for row in problem.table]
    widths = [max(map(len, column)) for column in zip(*cells)]
    table = "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    for shown in filter(None, [table, problem.listing()]):
        print(textwrap.indent(shown, "    "), end="\n\n")
    if problem.figure:
        _show(problem.figure)
    print(wrapped(str(problem.task)))
    for number, option in problem.options.items():
        print(wrapped(f"    ({number}) {option}"))


def _show(figure: Figure) -> None:
    """A terminal cannot show a figure, so there it is saved."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and "text/html" in shell.display_formatter.active_types:
        sys.modules["IPython.display"].display(figure)
    else:
        with tempfile.NamedTemporaryFile(prefix="practice-", suffix=".svg", delete=False) as file:
            file.write(figure.svg().encode())
        print(_("Open the figure in a browser: {path}").format(path=file.name), end="\n\n")


def reply(problem: Problem, number: float) -> list[str]:
    working = [f"  {line}" for line in problem.working.lines(number)]
    given = f"{number:g}"
    if problem.answer.accepts(number):
        return [_("Right: {given}.").format(given=given), *working]
    verdict = _("Not right: you gave {given}, and the answer is {right}.")
    lines = [verdict.format(given=given, right=problem.answer)]
    section = problem.section
    for wrong in problem.wrong_answers:
        if wrong.answer.accepts(number):
            lines.append(str(wrong.text))
            section = wrong.section or section
            break
    else:
        lines.append(_("Find the first line where your steps differ from these."))
    if section is None:
        return [*lines, *working]
    reading = _('See lesson {lesson}, "{title}".')
    return [*lines, *working, reading.format(lesson=section.lesson, title=_(section.title))]


def read_number(given: Any) -> float | None:
    """A number of any type, or text with a decimal, a fraction or a percentage."""
    try:
        text = str(given).strip().replace(",", ".")
        numerator, slash, denominator = text.removesuffix("%").partition("/")
        number = float(numerator) / float(denominator) if slash else float(numerator)
    except (ValueError, ZeroDivisionError):
        return None
    if text.endswith("%"):
        number /= 100
    return number if math.isfinite(number) else None
