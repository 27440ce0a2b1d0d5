"""What the grader and a sandboxed process say to each other: each message is a line of JSON."""

import json
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, get_args, get_origin

MAX_DIGITS = 60  # more than any encoded whole number has


@dataclass
class RunStatement:
    """Run one top-level statement, which starts on this line of its cell. Answered by a Report."""

    source: str
    place: str = "cell"
    line: int = 1


@dataclass
class UseStandIns:
    """Put right functions in the place of some of the student's. Answered by a Report."""

    sources: dict[str, str]


@dataclass
class RunCases:
    """Call a function on cases of its key, in order. Answered by Reports on the first few."""

    name: str
    cases: list[Any]  # the arguments and the runs of each
    seconds: float  # no further case is begun after this long, nor after a stopper


@dataclass
class Reports:
    outcomes: list[Any]  # each as in a Report


@dataclass
class Locate:
    """Look for the line where a function goes wrong. Answered by a Report of a clue's fields."""

    search: str  # a pickled clues.Search, in base 64; it holds only visible cases
    seconds: float


@dataclass
class Report:
    outcome: dict[str, Any]  # the fields of a calling.Outcome


@dataclass
class ShowCell:
    """Run a cell's statements as a notebook would. Answered by Shown."""

    statements: list[str]


@dataclass
class Shown:
    text: str
    figures: list[Any]  # PNG files, in base 64
    error: str


# An instructor's test runs in a second process. The grader passes on what the two say.
# A path names a value by the way in which the test came to it, such as "model.predict()".


@dataclass
class LookUp:
    """Answered by Found."""

    names: list[str]
    plain: list[str]  # the paths at which only plain data will do


@dataclass
class Found:
    values: dict[str, Any]


@dataclass
class RunTest:
    """Answered by any number of Calls, and then by Finished."""

    prelude: list[str]
    source: str
    values: dict[str, Any]
    shared: list[str]  # the names that the test sets or deletes for the student's code too
    plain: list[str]
    sees_changes: bool  # whether a call's changes to its arguments come back


@dataclass
class Call:
    """From the test. Answered by Returned, Raised or a CallBack."""

    pickled: str  # only this way does a pickle travel: the student's process may trust the test's
    plain: bool


@dataclass
class Returned:
    value: object
    changed: list[Any]  # the place and the new value of each argument that the call changed


@dataclass
class Raised:
    ancestry: list[Any]  # the module and the name of the exception's class, and of its bases
    message: str


@dataclass
class CallBack:
    """The student's code calls a function that the test gave it. Answered by CalledBack."""

    number: int
    arguments: object


@dataclass
class CalledBack:
    pickled: str


@dataclass
class Finished:
    shown: str = ""  # what a notebook would show under the test's cell
    error: str = ""  # the type of the exception that ended it
    message: str = ""
    line: str = ""  # the test's own line that it came from
    plain: list[str] = field(default_factory=list)  # the paths that gave only plain data
    saw_changes: bool = False


Request = (
    RunStatement | UseStandIns | RunCases | ShowCell | LookUp | RunTest | Call | CalledBack | Locate
)
Reply = Report | Reports | Shown | Found | Returned | Raised | CallBack | Finished
Message = Request | Reply
TYPES = {kind.__name__: kind for kind in get_args(Message)}
PARTS: dict[str, dict[str, Any]] = {
    name: {part.name: get_origin(part.type) or part.type for part in fields(kind)}
    for name, kind in TYPES.items()
}


def to_line(message: Message) -> bytes:
    return json.dumps([type(message).__name__, vars(message)]).encode() + b"\n"


def from_line(line: bytes) -> Message:
    """ValueError unless it is a message. What a list or a dictionary holds is not checked."""
    try:
        name, content = _DECODER.decode(line.decode())
        message = TYPES[name](**content)
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("not a message") from error
    for part, expected in PARTS[name].items():
        if not isinstance(getattr(message, part), expected):
            raise ValueError(f"{name}.{part} is not a {expected.__name__}")
    return message


def _whole_number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError("a number too large to be turned into a float")
    return int(digits)


_DECODER = json.JSONDecoder(parse_int=_whole_number)


class Command(bytes, Enum):
    """What the grader can tell a zygote. Each is answered by one packet of JSON."""

    START = b"s"  # the new copy answers, so the kernel attaches its id as the grader sees it
    POLL = b"p"  # answered by [exit code, peak memory in KB], or by null while the copy runs
    STOP = b"k"
