"""How an exercise is declared, and how its key is made from the declaration."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.checking import wire
from autograder.checking.chance import Repeatable
from autograder.checking.expectations import AnyOf, Expectation, Number, Raises, Sealed
from autograder.checking.key import Case, Key, Mistake, Section
from autograder.exercises import solutions

Args = tuple[Any, ...]
Rng = np.random.Generator
HIDDEN_PER_GROUP = 5


@dataclass
class Group:
    """A kind of input, worth an equal share of the points. No constant answer may pass it."""

    name: str
    visible: list[Args]
    draw: Callable[[Rng], Args]  # makes one hidden case
    calls: int = 1  # a random function is called many times with one generator
    repeatable: bool = False  # and then once more, with a new generator of the same seed


@dataclass
class Slip:
    """A known mistake. `result` takes a case's arguments; random functions give a `symptom`."""

    name: str
    advice: str
    result: Callable[..., Expectation | float] | None = None
    symptom: str = ""
    section: Section | None = None  # when it is not the exercise's own

    def on(self, args: Args) -> Expectation:
        assert self.result is not None
        try:
            result = self.result(*args)
        except ZeroDivisionError:  # plain floats raise; NumPy's give NaN or infinity
            return AnyOf((Raises(("ZeroDivisionError",)), Number(math.nan)))
        return result if isinstance(result, Expectation) else Number(float(result))


@dataclass
class Exercise:
    """A function that the student writes. Its model solution is `course_lib.textbook`'s."""

    name: str
    section: Section
    expect: Callable[..., Expectation]  # takes a case's arguments
    groups: list[Group]
    slips: list[Slip]
    helpers: list[str] = field(default_factory=list)

    def inputs(self, seed: int | None) -> list[tuple[Args, Group, bool]]:
        """Each case's arguments and group, and whether it is hidden."""
        found = [(args, group, False) for group in self.groups for args in group.visible]
        if seed is not None:
            rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
            for group in self.groups:
                count = HIDDEN_PER_GROUP if group.calls == 1 else 1
                found += [(group.draw(rng), group, True) for _case in range(count)]
        return found

    def key(self, seed: int | None) -> Key:
        inputs = self.inputs(seed)
        cases = []
        for args, group, hidden in inputs:
            expect, runs = self.expect(*args), [group.calls]
            if group.repeatable:
                expect, runs = Repeatable(expect), [group.calls, 1]
            cases.append(Case(wire.encode(list(args)), group.name, expect, hidden, tuple(runs)))
        mistakes = [
            Mistake(
                slip.name,
                slip.advice,
                slip.section or self.section,
                () if slip.symptom else tuple(slip.on(args) for args, _group, _hidden in inputs),
                slip.symptom,
            )
            for slip in self.slips
        ]
        return Key(self.name, self.parameters(), self.section, cases, mistakes, self.helpers)

    def parameters(self) -> list[str]:
        return solutions.parameters(self.name)

    def body(self) -> str:
        """The lines that go between a source notebook's solution markers."""
        return solutions.body(self.name)

    def solution(self) -> str:
        return solutions.model_solution(self.name)


class ByHand(Exercise):
    """A number that the student works out on paper, and returns from a function of no arguments.

    It is `right(*args)`. Each slip is asked what it gives for the same arguments.
    """

    def __init__(
        self, name: str, like: Exercise, right: Callable[..., float], args: Args, slips: int
    ) -> None:
        self.value = right(*args)
        sealed = []
        for slip in like.slips[:slips]:
            wrong = slip.on(args)
            assert isinstance(wrong, Number)
            result = _always(Sealed.around(wrong.value))
            sealed.append(Slip(slip.name, slip.advice, result, section=slip.section))
        super().__init__(name, like.section, _always(Sealed.around(self.value)), [], sealed)

    def inputs(self, seed: int | None) -> list[tuple[Args, Group, bool]]:
        return [((), Group(self.name, [()], lambda rng: ()), False)]

    def parameters(self) -> list[str]:
        return []

    def body(self) -> str:
        return f"    return {self.value:.3f}"

    def solution(self) -> str:
        return f"def {self.name}():\n{self.body()}\n"


def _always(expectation: Expectation) -> Callable[[], Expectation]:
    return lambda: expectation


def pick(rng: Rng, options: Sequence[Any], n: int) -> list[Any]:
    """n draws with uneven chances, since balanced nodes hide mistakes."""
    chances = rng.dirichlet(np.full(len(options), 3.0))
    return [options[i] for i in rng.choice(len(options), size=n, p=chances)]


def mixed(rng: Rng, options: Sequence[Any], extra: int) -> list[Any]:
    """Every option at least once, and up to `extra` more, shuffled."""
    labels = [*options, *pick(rng, options, int(rng.integers(1, extra + 1)))]
    return [labels[i] for i in rng.permutation(len(labels))]


def some(rng: Rng, options: Sequence[Any], n: int) -> list[Any]:
    """n different options."""
    return [options[i] for i in rng.permutation(len(options))[:n]]


def words(rng: Rng, n: int) -> list[str]:
    """n different text labels."""
    return some(rng, ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"], n)


def numbers(rng: Rng, n: int) -> list[int]:
    """n different whole-number labels, not always 0, 1, 2."""
    return some(rng, range(-3, 12), n)


def cut_up(rng: Rng, labels: list[Any], n_children: int) -> Args:
    """A parent, and children of unequal sizes."""
    cuts = [0, *sorted(some(rng, range(1, len(labels)), n_children - 1)), len(labels)]
    return some(rng, labels, len(labels)), [labels[a:b] for a, b in zip(cuts, cuts[1:])]


def as_arrays(parent: list[Any], children: list[list[Any]]) -> Args:
    return np.array(parent), [np.array(child) for child in children]
