"""What feedback is made of. All of it is kept in English, and translated when it is shown."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.runtime.checking.encoding import RECORD_FIELDS, decode
from autograder.runtime.language import N_, _
from course_lib.tree import CategoryNode, Leaf, ThresholdNode

LONGEST = 400  # characters of one value
ONE_LINE = 80  # characters, for a call's arguments to share a line
TALLEST, WIDEST = 11, 70  # lines in a picture, and characters in a line
OUTPUT_WIDTH = 88  # characters; JupyterLab breaks a line that does not fit, even inside a word


@dataclass(frozen=True, init=False)
class Text:
    """A sentence or a formula, and what goes in its placeholders. `str` words it.

    For example, Text(N_("The mean is {mean}."), mean="2.5"). Without values, braces are plain.
    """

    template: str
    values: Mapping[str, "str | int | Text"]

    def __init__(self, template: str, /, **values: "str | int | Text") -> None:
        vars(self).update(template=template, values=values)

    def __str__(self) -> str:
        translated = self.template and _(self.template)
        return translated.format_map(self.values) if self.values else translated


def verbatim(text: str) -> Text:
    """Text that is never translated, such as code, or what a student's function printed."""
    return Text("{text}", text=text)


def joined(parts: Sequence[str | Text], separator: Text) -> str | Text:
    if len(parts) < 2:
        return parts[0] if parts else ""
    values = {f"part{place}": part for place, part in enumerate(parts)}
    return Text("{between}".join(f"{{{name}}}" for name in values), between=separator, **values)


def either(options: Iterable[str | Text]) -> str | Text:
    return joined(list({repr(option): option for option in options}.values()), Text(N_(" or ")))


def wrapped(text: str) -> str:
    """With long lines broken between words. The rest of an indented line is indented further."""
    lines = []
    for line in text.splitlines():
        indent = line.removesuffix(line.lstrip())
        wrapper = textwrap.TextWrapper(
            OUTPUT_WIDTH,
            subsequent_indent=f"{indent}  " if indent else "",
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines.append(wrapper.fill(line))
    return "\n".join(lines)


def heading_anchor(heading: str) -> str:
    """What follows the # in a link to this heading, in a notebook and in the book."""
    return heading.replace(" ", "-")


@dataclass(frozen=True, init=False)
class Section:
    """A heading in a lesson, as in Section(2, "Information gain") or Section("7b", ...)."""

    lesson: str
    title: str

    def __init__(self, lesson: int | str, title: str) -> None:
        vars(self).update(lesson=str(lesson), title=title)

    @property
    def anchor(self) -> str:
        """In the language in use."""
        return heading_anchor(_(self.title))

    def is_in(self, notebook: str) -> bool:
        """Whether a file of this name is its lesson: 07b_why_forests_work is lesson 7b."""
        number, underscore, _rest = notebook.partition("_")
        return bool(underscore) and number.lstrip("0") == self.lesson.lstrip("0")


@dataclass(frozen=True)
class Cause:
    """Why an answer is wrong."""

    id: str  # a few fixed words, which `Feedback.diagnosis` lists and the class report counts
    advice: str  # for the student
    section: Section | None = None  # when it is not the exercise's own
    small: bool = False  # if it explains every failure, the answer keeps half
    conclusive: bool = False  # seeing it on one case proves it
    values: Mapping[str, str | int | Text] = field(default_factory=dict, hash=False)

    @property
    def text(self) -> Text:
        return Text(self.advice, **self.values)

    def within(self, sentence: str) -> "Cause":
        """The same cause, with its advice put in the place of `{advice}` in this sentence."""
        return replace(self, advice=sentence, values={"advice": self.text})


def show(value: Any, digits: int = 4) -> str:
    """Like repr, with short floats and records, and never very long."""
    text = _show(value, digits)
    return text if len(text) <= LONGEST else text[:LONGEST] + " ..."


def _show(value: Any, digits: int) -> str:
    def each(parts: Any) -> str:
        return ", ".join(_show(part, digits) for part in parts)

    if isinstance(value, float):
        return repr(round(value, digits) + 0.0)
    if isinstance(value, list):
        return f"[{each(value)}]"
    if isinstance(value, tuple):
        return f"({each(value)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_show(v, digits)}" for k, v in value.items()) + "}"
    if fields := RECORD_FIELDS.get(type(value)):
        return f"{type(value).__name__}({each(getattr(value, name) for name in fields)})"
    return repr(value)


def as_assignments(names: list[str], args: list[Any]) -> list[str]:
    """Encoded arguments, written so that they can be pasted into a cell."""
    lines: list[str] = []
    for name, arg in zip(names, args):
        assignment = f"{name} = {_as_code(arg)}"
        if lines and len(f"{lines[-1]}; {assignment}") <= ONE_LINE:
            assignment = f"{lines.pop()}; {assignment}"
        lines.append(assignment)
    return lines


def _as_code(arg: Any) -> str:
    if isinstance(arg, list):
        return f"[{', '.join(map(_as_code, arg))}]"
    if isinstance(arg, dict) and "rng" in arg:
        return f"np.random.default_rng({arg['rng'][0]})"
    text = show(decode(arg), digits=12)
    return f"np.array({text})" if isinstance(arg, dict) and "array" in arg else text


def look_at(number: int, code: str, helper: str = "") -> Text:
    """Points to a line of the student's. `helper` is its function, if that is another one."""
    if helper:
        text = N_("Look at line {line}, in {helper}:  {code}")
        return Text(text, line=number, helper=helper, code=code)
    return Text(N_("Look at line {line}:  {code}"), line=number, code=code)


def picture(value: Any) -> list[str]:
    """A tree of one question or more, as an outline, however wrong. No lines for anything else."""
    lines = _outline(value)
    return lines if len(lines) <= TALLEST else [*lines[: TALLEST - 1], "..."]


def _outline(node: Any) -> list[str]:
    lines = []
    for answer, child in _branches(node):
        if below := _outline(child):
            lines += [answer[:WIDEST], *(f"|   {line}" for line in below)]
        else:
            end = child.prediction if isinstance(child, Leaf) else child
            lines.append(f"{answer} -> {_short(end)}"[:WIDEST])
    return lines


def _branches(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, ThresholdNode):
        place, threshold = f"row[{node.column}]", _short(node.threshold)
        return [(f"{place} <= {threshold}", node.left), (f"{place} > {threshold}", node.right)]
    if isinstance(node, CategoryNode) and isinstance(node.branches, dict):
        return [(f"row[{node.column}] = {value}", below) for value, below in node.branches.items()]
    return []


def _short(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
