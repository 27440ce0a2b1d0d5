"""Who handed something in, and the id that they go by in folders, pages and the gradebook."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

MAX_ID_BYTES = 100
FORBIDDEN = set("+*?[]/\\<>\"&#%:|'`")  # by nbgrader, by Windows, or in HTML
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """`id` is safe as a folder name, as an nbgrader id and in HTML. `name` is not."""

    id: str
    name: str
    system: str  # "canvas", "moodle", "blackboard", "brightspace" or "folder"
    lms_id: str  # what that system calls them; "" for a folder


def student_named(name: str) -> Student:
    """The student whom a plain subfolder or file of this name belongs to."""
    name = unicodedata.normalize("NFC", name)
    return Student(safe_id(name), name, "folder", "")


def lms_student(system: str, name: str, lms_id: str) -> Student:
    """The LMS's id is part of ours, which keeps namesakes apart."""
    name = unicodedata.normalize("NFC", name)
    stands_alone = system == "blackboard" or name in ("", lms_id)
    return Student(safe_id(lms_id if stands_alone else f"{name}_{lms_id}"), name, system, lms_id)


def feedback_name(student: Student, assignment: str) -> str:
    """Where this student's page goes in the feedback zip."""
    if student.system != "moodle":
        return f"{student.id}/{assignment}.html"
    # Moodle splits the folder's name at underscores and goes by the second part.
    name = _cleaned(student.name).replace("_", " ")
    return f"{name}_{student.lms_id}_assignsubmission_file_/{assignment}.html"


def safe_id(name: str) -> str:
    """The name itself if it is safe everywhere, and otherwise `hashed_id`."""
    is_safe = (
        0 < len(name.encode(errors="replace")) <= MAX_ID_BYTES
        and all(map(_is_allowed, name))
        and name == name.strip(". ")
        and not WINDOWS_DEVICE.fullmatch(name)
    )
    return name if is_safe else hashed_id(name)


def hashed_id(name: str) -> str:
    """What is safe of the name, and a hash of all of it."""
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()
    return f"{_cleaned(name)}-{digest[:8]}"


def letters_and_digits(text: str) -> str:
    """A form in which "A2: Gain" and "a2_gain" are equal."""
    return "".join(words(text))


def words(text: str) -> list[str]:
    """The runs of letters and digits, without case."""
    folded = unicodedata.normalize("NFKC", text.casefold())
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def _is_allowed(character: str) -> bool:
    return character.isprintable() and character not in FORBIDDEN


def _cleaned(name: str) -> str:
    kept = "".join(c if _is_allowed(c) and c != "." else "_" for c in name)
    short = kept.encode()[: MAX_ID_BYTES - len("-12345678")].decode(errors="ignore")
    return short.strip("_ ") or "student"
