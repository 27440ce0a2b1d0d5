"""Reading a notebook as people really save it: its cells, and the part that each plays."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from autograder.assignment.scaffolding import without_scaffolding
from autograder.errors import CourseError
from course_lib.language import languages

MAX_CELLS = 2000
MAX_TEXT = 500_000  # characters in all the cells together, outputs and pasted images aside
MAX_LISTS = 3_000_000  # in the file's JSON; each takes memory, however short it is
READ_KEYS = {
    *("cells", "worksheets", "cell_type", "source", "input", "id", "outputs", "data", "image/png"),
    *("metadata", "treecourse", "language", "nbgrader", "grade_id", "points"),
    *("solution", "grade", "task"),
}
PASTED_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[A-Za-z0-9+/=]+")


class CellKind(StrEnum):
    CODE = "code"
    MARKDOWN = "markdown"
    RAW = "raw"


class Role(StrEnum):
    """A cell's part, by nbgrader's metadata. In a student's notebook it proves nothing."""

    GIVEN = "given"  # handed out as it is
    ANSWER = "answer"  # for a test to mark
    TEST = "test"
    WRITTEN = "written"  # an answer, in text or code, for a person to mark
    TASK = "task"  # marked by a person, with no answer cell of its own

    @property
    def is_filled_in(self) -> bool:
        return self in (Role.ANSWER, Role.WRITTEN)

    @property
    def has_points(self) -> bool:
        return self in (Role.TEST, Role.WRITTEN, Role.TASK)


@dataclass(frozen=True)
class HandedInFile:
    """A student's file, or the reason why it could not be taken."""

    name: str
    content: bytes = b""
    problem: str = ""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, as a person would count
    kind: CellKind
    source: str
    grade_id: str = ""
    id: str = ""
    role: Role = Role.GIVEN
    points: float | None = None
    figures: tuple[str, ...] = field(default=(), compare=False, repr=False)  # as saved, in base 64


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    language: str  # as the notebook states it; may be empty or unknown


def read_notebook(content: bytes) -> Notebook:
    """Metadata may be missing or of any version. CourseError says why a file cannot be read."""
    if not content.strip():
        raise CourseError("the file is empty")
    if content.count(b"[") > MAX_LISTS:
        raise CourseError("the notebook's outputs are too large to read: clear them")
    try:
        data = json.loads(content, strict=False, object_hook=_only_what_is_read)
    except (ValueError, RecursionError) as error:
        if b'"cell_type"' in content:
            if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
                text = "the notebook is not saved as UTF-8, as Jupyter saves it: save it again"
                raise CourseError(text) from None
            where = f", at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise CourseError(f"the notebook is cut short or damaged{where}") from None
        raise CourseError("the file is not a Jupyter notebook") from None
    listed = _get(data, "cells") or _get(data, "worksheets", 0, "cells")
    if not isinstance(listed, list):
        raise CourseError("the file holds no notebook cells")
    if len(listed) > MAX_CELLS:
        raise CourseError(f"the notebook has more than {MAX_CELLS:,} cells")
    cells = [read_cell(cell, number) for number, cell in enumerate(listed, start=1)]
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise CourseError(f"the notebook's cells hold more than {MAX_TEXT:,} characters")
    return Notebook(cells, _language(data, [cell.source for cell in cells]))


def _only_what_is_read(entries: dict[str, Any]) -> dict[str, Any] | None:
    """So that huge outputs are dropped as they are parsed."""
    return {key: entries[key] for key in entries if key in READ_KEYS} or None


def language_of(notebook: Mapping[str, Any]) -> str:
    """The language of a notebook that is held as JSON. English if it states none of ours."""
    stated = _language(notebook, [_source(cell) for cell in notebook["cells"]])
    return stated if stated in languages() else "en"


def _language(data: Any, sources: list[str]) -> str:
    """Its code counts first, since an editor may drop a notebook's metadata."""
    call = re.search(r"""set_language\(["'](\w+)""", "\n".join(sources))
    return call[1] if call else _text(_get(data, "metadata", "treecourse", "language"))


def read_cell(cell: Any, number: int = 0) -> Cell:
    """From a cell's JSON."""
    nbgrader = _get(cell, "metadata", "nbgrader")
    points = _get(nbgrader, "points")
    return Cell(
        number=number,
        kind=_kind(cell),
        source=_source(cell),
        grade_id=_text(_get(nbgrader, "grade_id")),
        id=_text(_get(cell, "id")),
        role=role_of(cell),
        points=points if isinstance(points, int | float) else None,
        figures=_figures(_get(cell, "outputs")),
    )


def role_of(cell: Any) -> Role:
    """From a cell's JSON."""
    nbgrader = _get(cell, "metadata", "nbgrader")
    if _get(nbgrader, "solution"):
        return Role.WRITTEN if _get(nbgrader, "grade") else Role.ANSWER
    if _get(nbgrader, "task"):
        return Role.TASK
    return Role.TEST if _get(nbgrader, "grade") else Role.GIVEN


def nbgrader_metadata(role: Role, grade_id: str, points: float | None = None) -> dict[str, Any]:
    """What nbgrader must find in a cell of this role."""
    return {
        "grade": role in (Role.TEST, Role.WRITTEN),
        "solution": role.is_filled_in,
        "locked": role is Role.TEST,
        "task": role is Role.TASK,
        "grade_id": grade_id,
        "schema_version": 3,
        **({"points": points} if role.has_points else {}),
    }


def _source(cell: Any) -> str:
    """Without pasted pictures and the carried code, which are never run and count for no limit."""
    text = _text(_get(cell, "source") or _get(cell, "input"))
    return without_scaffolding(PASTED_IMAGE.sub("", text))


def _figures(outputs: Any) -> tuple[str, ...]:
    found = (
        (_get(output, "data", "image/png") for output in outputs) if type(outputs) is list else ()
    )
    return tuple(_text(figure) for figure in found if figure)


def _kind(cell: Any) -> CellKind:
    """A cell that has lost its type is code. One of a type that Jupyter has dropped is text."""
    stated = _text(_get(cell, "cell_type")) or CellKind.CODE
    return CellKind(stated) if stated in list(CellKind) else CellKind.RAW


def _get(data: Any, *path: str | int) -> Any:
    for step in path:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            return None
    return data


def _text(value: Any) -> str:
    """Notebooks store text whole or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
