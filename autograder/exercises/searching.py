"""What the two searches for a cut share. To best_threshold, a table has one column."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

from autograder.authoring import (
    N_,
    AnyOf,
    Candidate,
    ColumnAndThreshold,
    Contrast,
    Expectation,
    Gap,
    Mistake,
    OneOf,
    Text,
    Threshold,
    group,
    number,
    ranking,
    written,
)
from autograder.exercises import mistakes
from autograder.exercises.inputs import Args
from autograder.exercises.scoring import GAIN, GINI_DECREASE, TIE, Score, decrease, gap_scores, top
from course_lib.textbook import gini, gini_decrease

Gaps = tuple[Gap, ...]
Search = Callable[[list, list], Gaps]  # from a table and its labels, the cuts that tie for best
Thresholds = Callable[[Sequence[float]], list[float]]  # those that are tried in one column

NOTHING_FOUND = AnyOf((OneOf((None, (None, None))), mistakes.CRASH))


def best_gaps(X: list, y: list, score: Score = GINI_DECREASE) -> Gaps:
    return top(gap_scores(X, y, score))


def best_by(score: Score) -> Search:
    return lambda X, y: best_gaps(X, y, score)


def best_among(thresholds: Thresholds, score: Score) -> Search:
    def search(X: list, y: list) -> Gaps:
        tried = [thresholds(x) for x in zip(*X)]
        scores = gap_scores(X, y, score)
        return top(
            {g: s for g, s in scores.items() if any(g.holds(g.column, t) for t in tried[g.column])}
        )

    return search


def gains_nothing(X: list, y: list) -> bool:
    """Whether there are cuts, and none of them helps."""
    scores = gap_scores(X, y).values()
    return bool(scores) and max(scores) < TIE


def midpoints(values: Sequence[float]) -> list[float]:
    return [(a + b) / 2 for a, b in pairwise(values)]


def last_that_gains(X: list, y: list, score: Score) -> Gaps:
    """Where the best so far stays at -1, or at 0."""
    scores = gap_scores(X, y, score)
    return (*list(scores)[-1:], *[gap for gap in scores if scores[gap] > TIE][-1:])


def search_mistakes(
    as_table: Callable[[list], list], answer: Callable[[Gaps], Expectation]
) -> list[Mistake]:
    """`answer` says how the exercise's result names a cut."""

    def finding(search: Search) -> Callable[[list, list], Expectation]:
        def wrong(given: list, y: list) -> Expectation:
            X = as_table(given)
            gaps = search(X, y)
            return NOTHING_FOUND if best_gaps(X, y) and not gaps else answer(gaps)

        return wrong

    return [
        mistakes.worst_split(
            finding(best_by(lambda parent, children: -GINI_DECREASE(parent, children)))
        ),
        mistakes.gives_up(finding(lambda X, y: () if gains_nothing(X, y) else best_gaps(X, y))),
        mistakes.unweighted(finding(best_by(decrease(gini, weighted=False)))),
        mistakes.entropy_for_gini(finding(best_by(GAIN))),
        *candidate_mistakes(finding, GINI_DECREASE),
        Mistake(
            N_("the score returned in place of the cut"),
            N_("That is the best decrease. Return the cut that has it."),
            lambda given, y: max(gap_scores(as_table(given), y).values(), default=None),
        ),
    ]


def candidate_mistakes(finding: Callable[[Search], Any], score: Score) -> list[Mistake]:
    """Mistakes in which cuts are tried, and in which is kept. Any score can have them."""
    return [
        Mistake(
            N_("only the mean is tried"),
            N_("That is the mean. Try a threshold in every gap between neighbouring values."),
            finding(best_among(lambda x: [fmean(x)], score)),
        ),
        Mistake(
            N_("only the median is tried"),
            N_("That is the median. Try a threshold in every gap between neighbouring values."),
            finding(best_among(lambda x: [median(x)], score)),
        ),
        Mistake(
            N_("values not sorted"),
            N_("Those thresholds lie between neighbouring rows. Sort the values first."),
            finding(best_among(midpoints, score)),
        ),
        Mistake(
            N_("the last gap is never tried"),
            N_("The cut between the two largest values is never tried. Check where the loop ends."),
            finding(best_among(lambda x: sorted(set(x))[:-2], score)),
        ),
        Mistake(
            N_("the first gap is never tried"),
            N_(
                "The cut between the two smallest values is never tried. "
                "Check where the loop starts."
            ),
            finding(best_among(lambda x: sorted(set(x))[1:], score)),
        ),
        Mistake(
            N_("the first candidate always wins"),
            N_(
                "The first cut wins every time. "
                "Do the scores differ? Is the return inside the loop?"
            ),
            finding(lambda X, y: tuple(gap_scores(X, y, score))[:1]),
        ),
        mistakes.last_candidate_wins(finding(lambda X, y: last_that_gains(X, y, score))),
    ]


def search_contrasts(
    as_table: Callable[[list], list], as_given: Callable[[list], list]
) -> list[Contrast]:
    def values(given: list) -> list[float]:
        return [value for row in as_table(given) for value in row]

    def columns(given: list) -> list[tuple]:
        return list(zip(*as_table(given)))

    def each(change: Callable[[float], Any]) -> Callable[[list, list], Args]:
        return lambda given, y: (as_given([[change(v) for v in row] for row in as_table(given)]), y)

    return [
        Contrast(
            N_("fails when nothing is gained"),
            N_("It fails when the best gain is 0. A choice must be made there too."),
            lambda given, y: gains_nothing(as_table(given), y),
            small=True,
        ),
        Contrast(
            N_("fails on a constant column"),
            N_("It fails when a column has only one value. Such a column has no threshold."),
            lambda given, y: any(len(set(x)) == 1 for x in columns(given)),
            small=True,
        ),
        Contrast(
            N_("fails on repeated values"),
            N_("It fails when a value is repeated. Cut only between different values."),
            lambda given, y: any(len(set(x)) < len(x) for x in columns(given)),
            small=True,
        ),
        Contrast(
            N_("works only for whole numbers"),
            N_("It fails when the values have fractions. Look for //, int() or round()."),
            lambda given, y: any(value % 1 for value in values(given)),
            each(lambda value: round(value * 4096)),
            small=True,
        ),
        Contrast(
            N_("works only for values above 0"),
            N_("It fails when values are 0 or below. Is 0 taken for None, or for the least value?"),
            lambda given, y: min(values(given)) <= 0,
            each(lambda value: value + 100),
            small=True,
        ),
    ]


class ScoredCut(NamedTuple):
    """One way to part the rows at a threshold."""

    gap: Gap
    left: list
    right: list
    decrease: float


def cuts_of(x: Sequence[float], y: list, column: int) -> list[ScoredCut]:
    """A cut in each gap between the column's values."""
    cuts = []
    in_order = by_value(x, y)
    for low, high in pairwise(sorted(set(x))):
        left = [label for value, label in in_order if value <= low]
        right = [label for value, label in in_order if value > low]
        decrease = gini_decrease(y, [left, right])
        cuts.append(ScoredCut(Gap(column, low, high), left, right, decrease))
    return cuts


def by_value(x: Sequence[float], y: list) -> list[tuple[float, Any]]:
    return sorted(zip(x, y), key=lambda pair: pair[0])


def cut_step(cut: ScoredCut, name: str) -> Text:
    return Text(
        N_("{question}: Gini decrease {decrease}, children {children}"),
        question=f"{name} <= {_threshold_in(cut.gap)}",
        decrease=number(cut.decrease),
        children=f"{group(cut.left)} {group(cut.right)}",
    )


def _threshold_in(gap: Gap) -> str:
    """The middle, unless the gap is so narrow that rounding would leave it."""
    middle = number(gap.middle)
    return middle if gap.low <= float(middle) < gap.high else written(gap.low)


def outside_of(x: Sequence[float], column: int) -> list[Gap]:
    """The thresholds that send every row the same way."""
    return [Gap(column, -math.inf, min(x)), Gap(column, max(x), math.inf)]


def cut_ranking(
    cuts: list[ScoredCut],
    outside: list[Gap],
    name_of: Callable[[Gap], str],
    answer_kind: type[Threshold] | type[ColumnAndThreshold],
) -> tuple[Text | Candidate, ...]:
    scored = [
        (cut.decrease, Candidate(cut_step(cut, name_of(cut.gap)), answer_kind((cut.gap,))))
        for cut in cuts
    ]
    no_cut = Text(N_("a threshold that leaves one side empty is not a cut"))
    return (
        *ranking(N_("The cuts, the largest decrease first:"), scored),
        Candidate(no_cut, answer_kind(tuple(outside)), folded=True),
    )
