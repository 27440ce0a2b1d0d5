"""`summary()`: where a student stands, and what to hand in."""

from autograder.runtime import packages
from autograder.runtime.check import misspelling, standing
from autograder.runtime.checking.calling import Namespace, is_borrowed
from autograder.runtime.checking.judge import Judge
from autograder.runtime.checking.local import local_judge
from autograder.runtime.checking.verdict import State, Verdict, evidence, headline
from autograder.runtime.checking.wording import wrapped
from autograder.runtime.language import _
from autograder.runtime.setting import IN_BROWSER, Item, ItemKind, Setting
from autograder.runtime.shell import Feedback, lesson_link

WIDEST_NAME = 32  # a longer title pushes its own row along, and no other


def show_summary(namespace: Namespace, setting: Setting) -> None:
    assignment = _assignment_in_use(namespace, setting)
    items = setting.assignments[assignment]
    exercises = _exercises(items)
    judge = local_judge(namespace, setting.keys, setting.limits)
    rows, notes, links = [], [], []
    earned, total, may_be_more = 0.0, 0.0, False
    unfinished = []
    for name, points in exercises.items():
        verdict = _verdict(name, judge, namespace, setting)
        state, credit = headline(verdict), verdict.credit
        if lacking := _lacking(name, namespace, setting):
            state, credit = lacking, 0
        elif verdict.state == State.MISSING and name not in namespace:
            state = _("not defined: run its cell")
        if verdict.state in (State.MISSING, State.NOT_STARTED):
            notes.append(misspelling(name, namespace, setting.keys))
        if verdict.state is State.MISSING:
            notes += evidence(verdict)
        if verdict.suspects:
            may_be_more = True
            text = _("{name} may earn more: it is marked with a right version of {helpers}.")
            notes.append(text.format(name=name, helpers=", ".join(verdict.suspects)))
        if verdict.state != State.PASSED:
            unfinished.append(name)
            links.append(lesson_link(verdict.section))
        if verdict.provisional:
            rows.append((name, _out_of(None, points), state))
            continue
        earned, total = earned + credit * points, total + points
        rows.append((name, _out_of(credit * points, points), state))
    for item in items:
        if item.kind is ItemKind.WRITTEN:
            state = _("your written answer, which a person will mark")
            rows.append((item.title or item.name, _out_of(None, item.points), state))
        elif item.kind is not ItemKind.EXERCISE:
            rows.append(
                (item.title or item.name, _out_of(None, item.points), _("marked after you hand in"))
            )
    print(assignment, *_aligned(rows), "", sep="\n")
    if may_be_more:
        text = _("Your code earns at least {earned:g} of {total:g} points so far.")
    else:
        text = _("Your code earns {earned:g} of {total:g} points so far.")
    if total:
        print(text.format(earned=round(earned, 2), total=total))
    print(_("That counts each cell as you last ran it."))
    for note in filter(None, notes):
        print(wrapped(note))
    if IN_BROWSER:
        _tell_the_book(all_pass=not unfinished)
    else:
        print(wrapped(_last_step(assignment, setting)))
    if any(links):
        from IPython.display import Markdown, display

        display(Markdown(" · ".join(dict.fromkeys(filter(None, links)))))


def _exercises(items: list[Item]) -> dict[str, float]:
    return {item.name: item.points for item in items if item.kind is ItemKind.EXERCISE}


def _assignment_in_use(namespace: Namespace, setting: Setting) -> str:
    """A handout knows one assignment. A learner's is the one whose functions they have defined."""

    def share_defined(assignment: str) -> float:
        asked = _exercises(setting.assignments[assignment])
        own = [name for name in asked if name in namespace and not is_borrowed(namespace, name)]
        return len(own) / max(1, len(asked))

    if not setting.assignments:
        raise Feedback(_("A lesson has no exercises. Open an assignment to check your code."))
    assignment = max(setting.assignments, key=share_defined)
    if len(setting.assignments) > 1 and not share_defined(assignment):
        raise Feedback(_("No exercise is defined yet. Run the cells above, then this one."))
    return assignment


def _verdict(name: str, judge: Judge, namespace: Namespace, setting: Setting) -> Verdict:
    if is_borrowed(namespace, name):
        return Verdict(name, State.BORROWED, 0, setting.keys.key(name).section)
    return standing(name, judge, namespace)


def _lacking(name: str, namespace: Namespace, setting: Setting) -> str:
    """The sentence about a package that this answer needs and marking will lack, if any."""
    if setting.packages:
        for package in packages.unpromised(name, namespace, setting.packages):
            if package not in setting.packages.present:
                return packages.about(package, setting.packages)
    return ""


def _out_of(earned: float | None, points: float) -> str:
    return f"{'?' if earned is None else format(round(earned, 2), 'g')} / {points:g}"


def _aligned(rows: list[tuple[str, str, str]]) -> list[str]:
    name_width = min(WIDEST_NAME, max(len(name) for name, _points, _state in rows))
    points_width = max(len(points) for _name, points, _state in rows)
    return [
        f"  {name:{name_width}}  {points:>{points_width}}  {state}" for name, points, state in rows
    ]


def _last_step(assignment: str, setting: Setting) -> str:
    if setting.packages is None:
        text = _("Save the notebook. If you are in a class, hand in {file}.")
    else:
        text = _("Save the notebook, and hand in {file}. In Colab: File > Download > .ipynb.")
    return text.format(file=f"{assignment}.ipynb")


def _tell_the_book(all_pass: bool) -> None:
    """The bar above the notebook reads this output's metadata, to tick the assignment off."""
    from IPython.display import display

    text = _("Your work is saved in this browser. For a copy to keep or hand in, press “Download”.")
    display({"text/plain": text}, raw=True, metadata={"all_exercises_pass": all_pass})
