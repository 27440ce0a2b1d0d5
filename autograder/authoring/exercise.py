"""An exercise's declaration, and the key that is made from it."""

import inspect
import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import Any

import numpy as np

from autograder.authoring import source
from autograder.authoring.parts import Certain, Contrast, Draw, Input, Kind, Mistake
from autograder.authoring.values import (
    Encoded,
    apply,
    calls_of,
    encoded,
    expectation_of,
    shortened,
    what_it_gives,
    working_of,
)
from autograder.errors import CourseError
from autograder.runtime.checking import encoding
from autograder.runtime.checking.chance import Repeatable
from autograder.runtime.checking.expectations import is_number
from autograder.runtime.checking.key import (
    ORDINARY,
    Case,
    Deferred,
    Experiment,
    Guide,
    Key,
    KnownMistake,
    Working,
)
from autograder.runtime.checking.wording import Section, Text
from autograder.runtime.language import N_
from autograder.runtime.practice import MARGIN, Answer, Problem, Table, WrongAnswer

TRIES = 140  # draws of one kind of input, before settling for fewer cases
WORKED_DRAWS = 6, 1  # of the ordinary inputs, and of each special kind
DISTINCT = 0.005  # two results on paper must differ by this much to be told apart
SAME_SEED = N_("the same seed gives the same result")
FIRST_LOOK = 1 / 4  # of the calls; the rest are made only if these leave doubt
REPEATS = 6  # enough calls that two unrelated generators all but never agree on them


class Exercise:
    """A function that the student writes. docs/authoring.md explains each argument."""

    # How many cases are drawn: of the ordinary inputs, and of each special kind.
    _visible_draws = 12, 4
    _hidden_draws = 9, 3

    def __init__(
        self,
        solution: Callable[..., Any],
        *,
        visible: Sequence[Input],
        draw: Draw,
        mistakes: Sequence[Mistake] = (),
        special: Sequence[Kind] = (),
        accept: Callable[..., Any] | None = None,
        helpers: Sequence[str] = (),
        contrasts: Sequence[Contrast] = (),
        working: Callable[..., Working | Sequence[str]] | None = None,
        section: Section | None = None,
    ) -> None:
        if not inspect.isfunction(solution) or not solution.__name__.isidentifier():
            raise CourseError("an Exercise starts with its solution: a function made by `def`")
        self.name, self.description = solution.__name__, inspect.getdoc(solution) or ""
        self.function, self.accept, self.working, self.section = solution, accept, working, section
        with self._blaming("the declaration"):
            if draw is None:
                raise CourseError("`draw` must be a function that takes rng")
            self.kinds = [Kind(ORDINARY, visible, draw), *_listed(special, Kind, "special")]
            self.mistakes = _listed(mistakes, Mistake, "mistakes")
            self.contrasts = _listed(contrasts, Contrast, "contrasts")
            self.helpers = _listed(helpers, str, "helpers")
            if len({kind.name for kind in self.kinds}) < len(self.kinds):
                raise CourseError("two kinds of input have the same name")

    def key(self, seed: int | None) -> Key:
        """The visible cases and, with a course's seed, the hidden ones."""
        cases = self._visible if seed is None else self._visible + self._hidden(seed)
        return Key(self.name, self.parameters(), self.section, cases, self.helpers, self._deferred)

    def verify(self) -> None:
        """Make all that a key can hold, so that a bad declaration raises its CourseError now."""
        key = self.key(0)
        for case in key.cases:
            with self._blaming("the solution", case.args):
                results = [apply(self.function, case.args)]
            is_random = sum(case.runs) > 1
            values = encoding.decode(encoding.encode(results))
            is_infinite = isinstance(values[0], float) and not is_number(values[0])
            if is_infinite or (not is_random and case.expect.fault(values)):
                raise CourseError(
                    f"{self.name}: its own solution is not accepted on {_shown(case.args)}. "
                    "It must give the same finite result each time, and one that `accept` allows"
                )
        for mistake in key.guide.mistakes:
            if not mistake.results:
                raise CourseError(
                    f"{self.name}: the mistake {mistake.cause.id!r} gives the right answer on "
                    "every visible input. Add one that it gets wrong"
                )

    def mistake(self, name: str) -> Mistake:
        """One of its mistakes."""
        for mistake in self.mistakes:
            if mistake.name == name:
                return mistake
        raise CourseError(f"{self.name} has no mistake called {name!r}")

    def problem(
        self, given: Input, setting: Text, table: Table, task: Text, margin: float = MARGIN
    ) -> Problem:
        """This exercise on one input, to be worked by hand, with the mistakes that paper allows.

        A mistake is left out if its number is the right one, or another mistake's.
        """
        args = self._arguments(given)
        value = encoding.encode(apply(self.function, args))
        if not is_number(value):
            raise CourseError(f"{self.name} gives {value!r} there, and not a number")
        found = []
        for mistake in self.mistakes:
            results = [] if mistake.in_code else what_it_gives(mistake.wrong, args).examples()
            found += [(mistake, float(result)) for result in results[:1] if is_number(result)]
        taken = [value, *(result for _mistake, result in found)]
        wrong_answers = [
            WrongAnswer(m.name, m.advice, Answer.calculated(result, margin), m.section)
            for m, result in found
            if sum(abs(result - other) < DISTINCT for other in taken) == 1
        ]
        answer = Answer.calculated(float(value), margin)
        return Problem(
            setting, table, task, answer, self._working_on(args), wrong_answers, self.section
        )

    def parameters(self) -> list[str]:
        """The arguments that the student's function takes."""
        return [p for p in inspect.signature(self.function).parameters if p not in self._fixed]

    def body(self) -> str:
        """The lines that go between a source notebook's solution markers."""
        lines = source.body(self.function, self._fixed)
        if self.function.__module__.startswith("course_lib"):  # its notebook imports what it needs
            return lines
        return source.preamble(self.function, self.helpers, lines) + lines

    def solution(self) -> str:
        """The whole function, without type annotations."""
        signature = inspect.signature(self.function)
        kept = [
            signature.parameters[p].replace(annotation=signature.empty) for p in self.parameters()
        ]
        return f"def {self.name}{inspect.Signature(kept)}:\n{self.body()}\n"

    def stand_in(self) -> str | None:
        """A module that defines the right function and needs only a handout's files, if one can."""
        return _stand_in(self.function)

    @cached_property
    def _fixed(self) -> dict[str, str]:
        given = max(len(args) for kind in self.kinds for args, _drawn in self._inputs[kind.name])
        with self._blaming("reading the solution's source"):
            return source.fixed_parameters(self.function, given)

    @cached_property
    def _inputs(self) -> dict[str, list[tuple[Encoded, bool]]]:
        """The visible inputs of each kind, and whether each was drawn: alike in every course."""
        found = {}
        for kind in self.kinds:
            with self._blaming(f"a visible input of {kind.name!r}"):
                chosen = [self._arguments(given) for given in kind.visible]
            drawn = islice(self._draws(kind, [], chosen), _how_many(kind.name, self._visible_draws))
            found[kind.name] = [(args, False) for args in chosen] + [(args, True) for args in drawn]
        return found

    @cached_property
    def _visible(self) -> list[Case]:
        cases = [
            replace(self._case(args, kind), drawn=drawn)
            for kind in self.kinds
            for args, drawn in self._inputs[kind.name]
        ]
        if _one_answer_fits([case for case in cases if case.kind == ORDINARY]):
            raise CourseError(
                f"{self.name}: one fixed answer is right for all the ordinary inputs. "
                "Give `visible` and `draw` inputs whose answers differ"
            )
        return cases

    def _hidden(self, seed: int) -> list[Case]:
        seen = [case.args for case in self._visible]
        cases = []
        for kind in self.kinds:
            draws, wanted = (
                self._draws(kind, [seed], seen),
                _how_many(kind.name, self._hidden_draws),
            )
            cases += [self._case(args, kind) for args in islice(draws, wanted)]
            while kind.name == ORDINARY and _one_answer_fits(cases):
                if (args := next(draws, None)) is None:
                    raise CourseError(
                        f"{self.name}: the answers of the hidden inputs cannot vary, so a table of "
                        "the visible answers would pass. `draw` must use rng to make many "
                        "different inputs, with different answers"
                    )
                cases.append(self._case(args, kind))
        return [replace(case, hidden=True, drawn=True) for case in cases]

    def _draws(self, kind: Kind, seed: list[int], seen: list[Encoded]) -> Iterator[Encoded]:
        """New inputs of one kind, until the tries run out."""
        if kind.draw is None:
            return
        rng = np.random.default_rng(
            [zlib.crc32(f"{self.name} {kind.name}".encode()), len(seed), *seed]
        )
        known = set(map(repr, seen))
        for _try in range(TRIES):
            with self._blaming(f"`draw` of {kind.name!r}"):
                args = self._arguments(kind.draw(rng))
            if repr(args) not in known:
                known.add(repr(args))
                yield args

    def _arguments(self, given: Input) -> Encoded:
        args = encoded(given)
        try:
            self._signature.bind(*args)
        except TypeError:
            raise CourseError(
                f"{given!r} does not fit {self.name}({', '.join(self._signature.parameters)}). "
                "A tuple holds the arguments; anything else is the only argument"
            ) from None
        return args

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def _case(self, args: Encoded, kind: Kind) -> Case:
        with self._blaming("`accept`" if self.accept else "the solution", args):
            return Case(args, kind.name, expectation_of(apply(self.accept or self.function, args)))

    @cached_property
    def _deferred(self) -> Deferred:
        return Deferred(self._guide)

    def _guide(self) -> Guide:
        twins: dict[str, Case] = {}  # contrasts often change an input in the same way
        return Guide(
            [self._known_mistake(mistake) for mistake in self.mistakes],
            [self._experiment(contrast, twins) for contrast in self.contrasts],
            {n: self._working_on(args) for n, args in self._worked.items() if self.working},
            {n: calls_of(self.function, args) for n, args in self._worked.items()},
        )

    @cached_property
    def _worked(self) -> dict[int, Encoded]:
        """The cases that get a working. A notebook must stay small, so few drawn ones do."""
        drawn: Counter[str] = Counter()
        worked = {}
        for number, case in enumerate(self._visible):
            drawn[case.kind] += case.drawn
            if drawn[case.kind] <= _how_many(case.kind, WORKED_DRAWS):
                worked[number] = case.args
        return worked

    def _working_on(self, args: Encoded) -> Working:
        with self._blaming("`working`", args):
            return working_of(apply(self.working, args) if self.working else [])

    def _known_mistake(self, mistake: Mistake) -> KnownMistake:
        results, part = {}, f"the mistake {mistake.name!r}"
        with self._blaming(part):
            signature = inspect.signature(mistake.wrong)
        for number, case in enumerate(self._visible):
            with self._blaming(part, case.args):
                signature.bind(*case.args)
                result = what_it_gives(mistake.wrong, case.args)
            if not case.expect.covers(result):
                results[number] = shortened(result)
        return KnownMistake(mistake.cause, results)

    def _experiment(self, contrast: Contrast, made: dict[str, Case]) -> Experiment:
        kinds = {kind.name: kind for kind in self.kinds}
        twins: dict[int, Case | None] = {}
        for number, case in enumerate(self._visible):
            with self._blaming(f"the contrast {contrast.name!r}", case.args):
                if not apply(contrast.applies, case.args):
                    continue
                changed = apply(contrast.change, case.args) if contrast.change else None
                twins[number] = None
                if changed is not None:
                    args = self._arguments(changed)
                    if repr(args) not in made:
                        made[repr(args)] = self._case(args, kinds[case.kind])
                    twins[number] = made[repr(args)]
        return Experiment(contrast.cause, twins)

    @contextmanager
    def _blaming(self, part: str, args: Encoded | None = None) -> Iterator[None]:
        """Any exception becomes a CourseError that names this part of the declaration."""
        try:
            yield
        except Exception as error:
            where = part if args is None else f"{part}, on {_shown(args)}"
            cause = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
            raise CourseError(f"{self.name}: {where}: {cause}") from error


class RandomExercise(Exercise):
    """Each case calls the function many times with one generator, `calls` times at most."""

    _visible_draws = 2, 0
    _hidden_draws = 2, 0

    def __init__(self, solution: Callable[..., Any], *, calls: int, **declaration: Any) -> None:
        super().__init__(solution, **declaration)
        self.calls = calls

    def _case(self, args: Encoded, kind: Kind) -> Case:
        if kind.name == SAME_SEED:
            return Case(args, kind.name, Repeatable(), runs=(REPEATS, REPEATS))
        case = super()._case(args, kind)
        if isinstance(kind, Certain):
            return case
        return replace(case, runs=(math.ceil(FIRST_LOOK * self.calls),), closer_look=(self.calls,))

    def _known_mistake(self, mistake: Mistake) -> KnownMistake:
        """A wrong formula repeats itself as well as the right one does."""
        results = super()._known_mistake(mistake).results
        kept = {n: result for n, result in results.items() if self._visible[n].kind != SAME_SEED}
        return KnownMistake(mistake.cause, kept)


def _listed(parts: Any, kind: type, name: str) -> list[Any]:
    if not isinstance(parts, list | tuple) or not all(isinstance(part, kind) for part in parts):
        raise CourseError(f"`{name}` must be a list of {kind.__name__}")
    return list(parts)


def _how_many(kind: str, counts: tuple[int, int]) -> int:
    ordinary, special = counts
    return ordinary if kind == ORDINARY else special


def _one_answer_fits(cases: list[Case]) -> bool:
    if not cases:
        return True
    answers = cases[0].expect.examples()
    return any(all(case.expect.fault([answer]) is None for case in cases) for answer in answers)


def _shown(args: Encoded) -> str:
    return ", ".join(map(repr, encoding.decode(args)))[:200]


@cache
def _stand_in(function: Callable[..., Any]) -> str | None:
    try:
        return source.module_of([function])
    except (source.NotPortable, OSError):
        return None
