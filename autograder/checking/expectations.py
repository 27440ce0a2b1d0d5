"""What counts as right for one case. Each kind accepts every right answer, ties included."""

import hashlib
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.checking.calling import Outcome
from autograder.checking.showing import show
from autograder.language import _

TOLERANCE = 1e-5  # passes an epsilon of 1e-6 inside a log; fails rounding to three places
LARGE = 4  # past this the tolerance grows with the value, as float32's errors do


class Fault(NamedTuple):
    """What is wrong with a result. A symptom is a sign of one particular mistake."""

    text: str
    symptom: str = ""


class Expectation:
    """Most kinds only say which values they accept, and how to describe them."""

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def examples(self) -> list[Any]:
        """Accepted values that another case might well accept too."""
        return []

    def fault(self, values: list[Any]) -> Fault | None:
        """What is wrong with the values that the case's calls returned, if anything."""
        return None if self.accepts(values[0]) else mismatch(self.describe(), show(values[0]))

    def fits(self, outcome: Outcome) -> bool:
        return not outcome.trouble and self.fault(outcome.values) is None


def mismatch(expected: str, got: str) -> Fault:
    return Fault(_("expected {expected}, got {got}").format(expected=expected, got=got))


def either(options: list[str]) -> str:
    return _(" or ").join(dict.fromkeys(options))


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def is_among(value: Any, options: Any) -> bool:
    """Whether it is one of these labels or column numbers, and not a list that holds one."""
    return isinstance(value, str | int | float) and value in options


def whole_numbers(value: Any) -> list[int] | None:
    """A list, tuple, set or array of whole numbers as a list; None for anything else."""
    if isinstance(value, list | tuple | set) and all(type(item) is int for item in value):
        return list(value)
    return None


@dataclass(frozen=True)
class Number(Expectation):
    value: float
    tolerance: float = TOLERANCE

    def accepts(self, value: Any) -> bool:
        if not math.isfinite(self.value):  # only a mistake's result is ever NaN or infinite
            return isinstance(value, float) and not math.isfinite(value)
        allowed = self.tolerance * max(1, abs(self.value) / LARGE)
        return is_number(value) and abs(value - self.value) <= allowed

    def examples(self) -> list[Any]:
        return [self.value]

    def fault(self, values: list[Any]) -> Fault | None:
        if self.accepts(values[0]):
            return None
        digits = 6 if is_number(values[0]) and abs(values[0] - self.value) < 1e-3 else 4
        return mismatch(show(self.value, digits), show(values[0], digits))


@dataclass(frozen=True)
class Sealed(Expectation):
    """A number worked out by hand. The key holds only fingerprints, so it does not show it."""

    fingerprints: tuple[str, ...]

    @staticmethod
    def around(value: float) -> "Sealed":
        """Accepts anything within 0.002, which allows for rounding along the way."""
        return Sealed(tuple(sorted(_fingerprint(value + step / 1000) for step in range(-2, 3))))

    def fault(self, values: list[Any]) -> Fault | None:
        if is_number(values[0]) and _fingerprint(values[0]) in self.fingerprints:
            return None
        text = _("{got} is not it. Return one number, right to three decimal places.")
        if isinstance(values[0], tuple | list) and [*map(type, values[0])] == [int, int]:
            text = _("{got} is two numbers. Python writes decimals with a point, not a comma.")
        return Fault(text.format(got=show(values[0])))


def _fingerprint(value: float) -> str:
    return hashlib.sha256(str(round(value * 1000)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class OneOf(Expectation):
    """Any of the tied labels or columns."""

    options: tuple[Any, ...]

    def accepts(self, value: Any) -> bool:
        return None in self.options if value is None else is_among(value, self.options)

    def examples(self) -> list[Any]:
        return list(self.options)

    def describe(self) -> str:
        return either([show(option) for option in self.options])


@dataclass(frozen=True)
class RowNumbers(Expectation):
    """These row numbers, in any order."""

    rows: tuple[int, ...]

    def accepts(self, value: Any) -> bool:
        rows = whole_numbers(value)
        return rows is not None and sorted(rows) == sorted(self.rows)

    def describe(self) -> str:
        return show(list(self.rows))


@dataclass(frozen=True)
class Sides(Expectation):
    """X_left, y_left, X_right, y_right, each with its rows in their first order."""

    parts: list[list[Any]]

    def accepts(self, value: Any) -> bool:
        def as_lists(item: Any) -> Any:
            return [as_lists(part) for part in item] if isinstance(item, list | tuple) else item

        return as_lists(value) == self.parts

    def describe(self) -> str:
        return show(tuple(self.parts))


@dataclass(frozen=True)
class Gap:
    """The thresholds that part a column's values alike: `low` up to, but not including, `high`."""

    column: int
    low: float
    high: float

    def holds(self, column: Any, threshold: Any) -> bool:
        inside = is_number(threshold) and self.low <= threshold < self.high
        return inside and type(column) is int and column == self.column

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Threshold(Expectation):
    """A threshold in any of these gaps; None if there are none."""

    gaps: tuple[Gap, ...]

    def accepts(self, value: Any) -> bool:
        return any(gap.holds(0, value) for gap in self.gaps) if self.gaps else value is None

    def examples(self) -> list[Any]:
        return [gap.low for gap in self.gaps] or [None]

    def describe(self) -> str:
        return either([show(gap.middle) for gap in self.gaps]) or "None"


@dataclass(frozen=True)
class ColumnAndThreshold(Expectation):
    """A pair (column, threshold) in any of these gaps; None if there are none."""

    gaps: tuple[Gap, ...]

    def accepts(self, value: Any) -> bool:
        if not self.gaps:
            return value is None
        is_pair = isinstance(value, list | tuple) and len(value) == 2
        return is_pair and any(gap.holds(*value) for gap in self.gaps)

    def examples(self) -> list[Any]:
        return [(gap.column, gap.low) for gap in self.gaps] or [None]

    def describe(self) -> str:
        return either([show((gap.column, gap.middle)) for gap in self.gaps]) or "None"


# The kinds below describe only what mistakes give.


@dataclass(frozen=True)
class Raises(Expectation):
    """An exception of one of these types, or a value that contains itself ("endless")."""

    errors: tuple[str, ...]

    def fits(self, outcome: Outcome) -> bool:
        return (outcome.error or outcome.trouble) in self.errors


@dataclass(frozen=True)
class Wrapped(Expectation):
    """A right value at the front of a list or a pair, as in (1, 2) or [(1, 2)]."""

    inner: Expectation

    def fits(self, outcome: Outcome) -> bool:
        value, layers = outcome.values, -1
        while isinstance(value, list | tuple) and value:
            value, layers = value[0], layers + 1
        return layers > 0 and self.inner.fault([value]) is None


@dataclass(frozen=True)
class AnyOf(Expectation):
    """One misconception can be coded in several ways."""

    options: tuple[Expectation, ...]

    def fits(self, outcome: Outcome) -> bool:
        return any(option.fits(outcome) for option in self.options)
